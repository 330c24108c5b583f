//! The panel, the keys on show, and messages.

use std::time::Duration;

use egui::{Align2, Color32, RichText, Slider, Ui, vec2};

use super::Source;
use super::controls::{Controls, KEYS};
use super::player::{Command, Figures, Moment, Tweaks};
use super::source::most_bodies;
use super::style::{COLOURS, Colouring, top_speed};
use crate::Settings;
use crate::platform::waiting::IN_BROWSER;
use crate::scene::BuiltIn;

const WIDTH: f32 = 236.0;

#[derive(Debug, Default)]
pub struct Panel {
    adapter: String,
    is_software: bool,
    most_bodies: usize,
    pub frame_time: Duration,
    /// What was last done, such as saving a screenshot.
    pub notice: Option<String>,
    /// The last file that was played, which stays in the list of scenes.
    file: Option<Source>,
    /// While their sliders are held: the number of bodies, and the other values.
    bodies: Option<usize>,
    values: Option<(f32, f32, f32, [u32; 2])>,
}

fn colour(index: usize) -> Color32 {
    let [red, green, blue] = COLOURS[index];
    Color32::from_rgb(red, green, blue)
}

fn floating(ui: &Ui, name: &str, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::popup(ui.style())
        .fill(Color32::from_rgba_unmultiplied(22, 26, 33, 232))
        .inner_margin(9)
        .shadow(egui::Shadow::NONE);
    let area = egui::Area::new(egui::Id::unique(name)).anchor(anchor, -8.0 * anchor.to_sign()).fade_in(false);
    area.show(ui.ctx(), |ui| frame.show(ui, contents));
}

impl Panel {
    pub fn new(gpu: &crate::Gpu) -> Self {
        let adapter = gpu.info();
        Self {
            adapter: adapter.to_string(),
            is_software: adapter.is_software,
            most_bodies: most_bodies(gpu),
            ..Self::default()
        }
    }

    pub fn show(&mut self, ui: &Ui, controls: &mut Controls) {
        let room = ui.ctx().content_rect().size();
        if controls.moment.source.file().is_some() {
            self.file = Some(controls.moment.source.clone());
        }
        // A page shows it as text, which can be copied.
        if let Some((problem, has_stopped)) = controls.moment.problem.as_ref().filter(|_| !IN_BROWSER) {
            floating(ui, "problem", Align2::RIGHT_BOTTOM, |ui| {
                ui.set_max_width((room.x - WIDTH - 80.0).clamp(200.0, 640.0));
                ui.label(RichText::new(problem).color(Color32::from_rgb(255, 150, 140)).size(15.0));
                ui.label(if *has_stopped {
                    "The scene has stopped. R resets it."
                } else {
                    "The last good scene stays."
                });
            });
        }
        if !controls.shows_panel {
            return;
        }
        floating(ui, "panel", Align2::LEFT_TOP, |ui| {
            ui.set_width(WIDTH);
            egui::ScrollArea::vertical().min_scrolled_height(room.y - 36.0).max_height(room.y - 36.0).show(ui, |ui| {
                self.scene(ui, controls);
                ui.separator();
                self.physics(ui, controls);
                ui.separator();
                colours(ui, controls);
                ui.separator();
                self.figures(ui, &controls.moment, controls.is_paused);
            });
        });
        if room.x > 3.0 * WIDTH {
            floating(ui, "keys", Align2::RIGHT_TOP, |ui| {
                let driving = controls.moment.travel.map(|_| ("I, J, K, L", "drive"));
                table(
                    ui,
                    "keys",
                    KEYS.into_iter()
                        .chain(driving)
                        .map(|(key, action)| (RichText::new(key).strong(), action.to_owned())),
                );
            });
        }
    }

    fn scene(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let (present, mut is_reference) = (controls.moment.source.clone(), controls.moment.is_reference);
        let mut chosen = None;
        egui::ComboBox::from_id_salt("scene")
            .width(WIDTH - 8.0)
            .height(500.0)
            .selected_text(RichText::new(present.name()).heading())
            .show_ui(ui, |ui| {
                for source in
                    self.file.iter().cloned().chain(BuiltIn::all().iter().map(|&scene| Source::BuiltIn(scene, None)))
                {
                    if ui.selectable_label(source.name() == present.name(), source.name()).clicked() {
                        chosen = Some(source);
                    }
                }
            });
        if let Source::BuiltIn(scene, asked) = present {
            ui.label(scene.description());
            if let Some(usual) = asked.or(scene.bodies_to_watch(self.is_software || is_reference)) {
                let most = if self.is_software || is_reference { 100_000 } else { self.most_bodies.min(1_000_000) };
                let bodies = self.bodies.get_or_insert(usual);
                let slider = ui.add(Slider::new(bodies, 10..=most.max(usual)).logarithmic(true).text("bodies"));
                if !slider.dragged() && !slider.has_focus() {
                    chosen = self
                        .bodies
                        .take()
                        .filter(|&bodies| bodies != usual)
                        .map(|bodies| Source::BuiltIn(scene, Some(bodies)))
                        .or(chosen);
                }
            }
        }
        ui.horizontal(|ui| {
            let buttons = [
                (' ', "Pause", controls.is_paused),
                ('n', "Step", false),
                ('s', "Slow", controls.is_slow),
                ('r', "Reset", false),
                ('f', "Fit", false),
            ];
            for (letter, label, is_on) in buttons {
                if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                    controls.act(letter);
                }
            }
        });
        // The reference would hold up a page's one thread.
        if !IN_BROWSER {
            ui.horizontal(|ui| {
                if ui.radio_value(&mut is_reference, false, "GPU").changed()
                    | ui.radio_value(&mut is_reference, true, "CPU reference").changed()
                {
                    chosen = Some(present.clone());
                }
            });
        }
        chosen.into_iter().for_each(|source| controls.simulation.send(Command::Load(source, is_reference)));
        if let Some(notice) = self
            .notice
            .as_deref()
            .filter(|_| !controls.moment.is_loading)
            .or(controls.moment.is_loading.then_some("Loading..."))
        {
            ui.label(RichText::new(notice).color(colour(3)));
        }
    }

    /// A change is sent when its slider is let go, as it may touch every body.
    fn physics(&mut self, ui: &mut Ui, controls: &Controls) {
        let own = controls.moment.values;
        let values = self.values.get_or_insert(own);
        let edits = egui::SliderClamping::Edits;
        let sliders = [
            ui.add(Slider::new(&mut values.0, 0.0..=30.0).clamping(edits).text("gravity, m/s²")),
            ui.add(Slider::new(&mut values.1, 0.0..=1.5).clamping(edits).text("friction")),
            ui.add(Slider::new(&mut values.2, 0.0..=1.0).clamping(edits).text("restitution")),
            ui.add(Slider::new(&mut values.3[0], 1..=16).clamping(edits).text("substeps"))
                .on_hover_text("The least that an island gets in a step"),
            ui.add(Slider::new(&mut values.3[1], 1..=Settings::MAX_SUBSTEPS).logarithmic(true).text("max substeps"))
                .on_hover_text("The most, which bounds a step's cost"),
        ];
        if let Some(values) = self
            .values
            .take_if(|_| !sliders.iter().any(|slider| slider.dragged() || slider.has_focus()))
            .filter(|&values| values != own)
        {
            let changed = |new: f32, old: f32| (new != old).then_some(new);
            let (gravity, friction, restitution) =
                (changed(values.0, own.0), changed(values.1, own.1), changed(values.2, own.2));
            controls.simulation.send(Command::Tweak(Tweaks {
                gravity,
                friction,
                restitution,
                substeps: (values.3 != own.3).then_some(values.3),
            }));
        }
    }

    fn figures(&self, ui: &mut Ui, Moment { figures, time, .. }: &Moment, is_paused: bool) {
        let milliseconds = |seconds: f64| format!("{:.2} ms", 1e3 * seconds);
        let rows = [
            (
                "time",
                if is_paused { format!("{time:.2} s") } else { format!("{time:.2} s, {:.2} × real", figures.pace) },
            ),
            ("bodies", format!("{}, {} awake", figures.bodies, figures.awake)),
            ("contacts", figures.contacts.touching.to_string()),
            ("deepest overlap", format!("{:.2} mm", 1e3 * figures.contacts.deepest_overlap)),
            ("most substeps", figures.report.substeps.to_string()),
            ("GPU memory", format!("{:.1} MB", figures.gpu_bytes as f64 / 1e6)),
            ("frame", milliseconds(self.frame_time.as_secs_f64())),
            ("step", milliseconds(figures.profiled_time.as_secs_f64())),
        ];
        let stages = stages_of(figures)
            .into_iter()
            .map(|(stage, seconds)| (RichText::new(format!("    {stage}")).weak(), milliseconds(seconds)));
        plot_energy(ui, figures);
        table(ui, "figures", rows.into_iter().map(|(name, value)| (RichText::new(name), value)).chain(stages));
        if figures.is_too_soft {
            ui.label(RichText::new("Contacts were too soft: raise max substeps").color(colour(3)));
        }
        ui.label(RichText::new(&self.adapter).weak().small());
    }
}

/// With their seconds, which add up to the step's.
fn stages_of(figures: &Figures) -> Vec<(&'static str, f64)> {
    let mut stages = crate::KernelTime::sums(&figures.report.kernel_times, |time| time.stage);
    let rest = figures.profiled_time.as_secs_f64() - stages.iter().map(|stage| stage.1).sum::<f64>();
    stages.extend((!stages.is_empty()).then_some(("host and waiting", rest.max(0.0))));
    stages
}

fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (RichText, String)>) {
    egui::Grid::new(name).min_row_height(0.0).spacing([12.0, 1.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn colours(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Colour");
        for one in controls.colourings() {
            if ui.selectable_label(controls.style.colouring == one, format!("{one:?}")).clicked() {
                controls.colour_by(one);
            }
        }
    });
    let (stops, [low, high]) = match controls.style.colouring {
        Colouring::Body => (0..0, [String::new(), String::new()]),
        Colouring::Speed => {
            (0..5, ["0".into(), format!("{:.2} m/s", top_speed(controls.moment.drawable.instances.typical_size))])
        }
        Colouring::Sleep => (5..7, ["asleep".into(), "awake".into()]),
        Colouring::Load => (0..5, ["its weight".into(), "256 times that".into()]),
        Colouring::Effort => {
            let least = controls.moment.values.3[0];
            (0..5, [format!("{least} substeps"), (64 * least).to_string()])
        }
        of_walls => {
            let top = controls.moment.drawable.wall_colours.as_ref().map_or(0.0, |colours| colours.top);
            (0..5, ["0".into(), format!("{top:.2e} {}", of_walls.wall_unit().unwrap_or_default())])
        }
    };
    if !stops.is_empty() {
        let (bar, _) = ui.allocate_exact_size(vec2(WIDTH - 8.0, 24.0), egui::Sense::hover());
        for slice in 0..48 {
            let place = slice as f32 / 47.0 * (stops.len() - 1) as f32;
            let (stop, share) = if stops.len() == 2 { (5, place.round()) } else { (place as usize, place.fract()) };
            let piece = egui::Rect::from_min_size(
                bar.min + vec2(bar.width() * slice as f32 / 48.0, 0.0),
                vec2(bar.width() / 48.0 + 0.5, 9.0),
            );
            ui.painter().rect_filled(piece, 0, colour(stop).lerp_to_gamma(colour(stop + 1), share));
        }
        for (anchor, text) in [(Align2::LEFT_BOTTOM, low), (Align2::RIGHT_BOTTOM, high)] {
            ui.painter().text(
                anchor.pos_in_rect(&bar),
                anchor,
                text,
                egui::FontId::proportional(11.0),
                ui.visuals().text_color(),
            );
        }
    }
    if ui.checkbox(&mut controls.style.shows_contacts.clone(), "Contact points and normals").clicked() {
        controls.act('o');
    }
}

/// Kinetic energy, and the total above its least.
fn plot_energy(ui: &mut Ui, figures: &Figures) {
    let (area, _) = ui.allocate_exact_size(vec2(WIDTH - 8.0, 64.0), egui::Sense::hover());
    ui.painter().rect_filled(area, 3, Color32::from_black_alpha(110));
    let floor = figures.energies.iter().map(|[_, potential]| *potential).fold(f32::INFINITY, f32::min);
    let series =
        |share: f32| figures.energies.iter().map(move |[kinetic, potential]| kinetic + share * (potential - floor));
    let top = series(1.0).fold(1e-12, f32::max);
    let latest = figures.energies.back().map_or(0.0, |[kinetic, _]| *kinetic);
    for (share, tint, anchor, label) in [
        (1.0, colour(1), Align2::RIGHT_TOP, "with potential".into()),
        (0.0, colour(6), Align2::LEFT_TOP, format!("kinetic {latest:.2e} J")),
    ] {
        let point = |(index, energy): (usize, f32)| {
            area.lerp_inside(vec2(index as f32 / figures.energies.len().max(120) as f32, 0.97 - 0.72 * energy / top))
        };
        ui.painter().line(series(share).enumerate().map(point).collect(), (1.5, tint));
        ui.painter().text(anchor.pos_in_rect(&area.shrink(3.0)), anchor, label, egui::FontId::proportional(11.0), tint);
    }
}
