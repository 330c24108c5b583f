//! The panel, the keys on show, and messages.

use std::cell::RefCell;
use std::time::Duration;

use egui::{Align2, Color32, Response, RichText, Slider, SliderClamping, Ui};

use super::Source;
use super::controls::{Controls, KEYS};
use super::limits::{most_bodies, parse_up_to};
use super::moment::Command;
use super::readouts::{WIDTH, colour, colours, figures, table};
use super::tweaks::{Tweaks, Values};
use crate::Settings;
use crate::platform::waiting::IN_BROWSER;
use crate::scene::BuiltIn;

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
    values: Option<Values>,
    /// Whether Tab has just gone past its first or last control.
    pub is_left: bool,
}

/// Whether a slider's value is still on its way. A change is sent only after that, as it may touch every body.
fn is_held(slider: &Response) -> bool {
    slider.dragged() || (slider.has_focus() && slider.ctx.text_edit_focused())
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
        self.contents(ui, controls);
        // egui takes the focus round and round. It is let out where it comes to this.
        let id = egui::Id::unique("end");
        if ui.interact(egui::Rect::ZERO, id, egui::Sense::focusable_noninteractive()).has_focus() {
            ui.memory_mut(|memory| memory.surrender_focus(id));
            self.is_left = true;
        }
    }

    fn contents(&mut self, ui: &Ui, controls: &mut Controls) {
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
                if !has_stopped && ui.button("Dismiss").clicked() {
                    controls.simulation.send(Command::Complain(None));
                }
            });
        }
        if !controls.shows_panel {
            return;
        }
        floating(ui, "panel", Align2::LEFT_TOP, |ui| {
            ui.set_width(WIDTH + 4.0);
            egui::ScrollArea::vertical().min_scrolled_height(room.y - 36.0).max_height(room.y - 36.0).show(ui, |ui| {
                self.scene(ui, controls);
                ui.separator();
                self.physics(ui, controls);
                ui.separator();
                colours(ui, controls);
                ui.separator();
                figures(ui, &controls.moment, controls.is_paused, self.frame_time);
                ui.label(RichText::new(&self.adapter).weak().small());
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
            .height(ui.ctx().content_rect().height() - 70.0)
            .selected_text(RichText::new(present.name()).heading())
            .show_ui(ui, |ui| {
                for source in
                    self.file.iter().cloned().chain(BuiltIn::all().iter().map(|&scene| Source::BuiltIn(scene, None)))
                {
                    let item = ui.selectable_label(source.name() == present.name(), source.name());
                    if item.gained_focus() {
                        item.scroll_to_me(None);
                    }
                    if item.clicked() {
                        chosen = Some(source);
                        ui.close();
                    }
                }
            });
        if let Source::BuiltIn(scene, _) = present {
            ui.label(scene.description());
            chosen = self.size(ui, controls).map(|bodies| Source::BuiltIn(scene, Some(bodies))).or(chosen);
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

    /// Gives a new number of bodies. One that is typed may lie beyond the slider's end.
    fn size(&mut self, ui: &mut Ui, controls: &Controls) -> Option<usize> {
        let (size, most, mistake) = (controls.moment.size?, self.most_bodies, RefCell::new(None));
        let end = if self.is_software || controls.moment.is_reference { 100_000 } else { most.min(1_000_000) };
        let parse = |text: &str| {
            parse_up_to(text, most).map(|bodies| bodies as f64).map_err(|error| mistake.replace(Some(error))).ok()
        };
        let slider = Slider::new(self.bodies.get_or_insert(size), 10..=end.max(size)).logarithmic(true).text("bodies");
        let slider = ui.add(slider.clamping(SliderClamping::Never).update_while_editing(false).custom_parser(parse));
        if let Some(mistake) = mistake.take() {
            controls.simulation.send(Command::Complain(Some(mistake.to_string())));
        }
        self.bodies.take_if(|_| !is_held(&slider)).filter(|&bodies| bodies != size)
    }

    fn physics(&mut self, ui: &mut Ui, controls: &Controls) {
        let (present, own) = (controls.moment.values, controls.moment.own_values);
        let Values { gravity, friction, restitution, substeps: [least, most] } = self.values.get_or_insert(present);
        let mut add = |slider: Slider<'_>, text: &str| ui.add(slider.clamping(SliderClamping::Edits).text(text));
        // Each reaches beyond the scene's own value.
        let sliders = [
            add(Slider::new(gravity, 0.0..=(2.0 * own.gravity).max(30.0)), "gravity, m/s²"),
            add(Slider::new(friction, 0.0..=(1.5 * own.friction).max(1.5)), "friction"),
            add(Slider::new(restitution, 0.0..=1.0), "restitution"),
            add(Slider::new(least, 1..=own.substeps[0].max(16)), "substeps")
                .on_hover_text("The least that an island gets in a step"),
            add(Slider::new(most, 1..=Settings::MAX_SUBSTEPS).logarithmic(true), "max substeps")
                .on_hover_text("The most, which bounds a step's cost"),
        ];
        if let Some(values) = self.values.take_if(|_| !sliders.iter().any(is_held)).filter(|&values| values != present)
        {
            controls.simulation.send(Command::Tweak(Tweaks::between(present, values)));
        }
        if controls.moment.tweaks != Tweaks::default() && ui.button("Reset with the scene's own values").clicked() {
            controls.simulation.send(Command::Restore);
        }
    }
}
