//! The parts of the panel that tell: the figures, the plot and the colours' legend.

use std::time::Duration;

use egui::{Align2, Color32, RichText, Ui, vec2};

use super::controls::Controls;
use super::figures::Figures;
use super::moment::Moment;
use super::style::{COLOURS, Colouring, top_speed};

/// The panel's, points.
pub const WIDTH: f32 = 236.0;

pub fn colour(index: usize) -> Color32 {
    let [red, green, blue] = COLOURS[index];
    Color32::from_rgb(red, green, blue)
}

pub fn figures(ui: &mut Ui, Moment { figures, time, .. }: &Moment, is_paused: bool, frame_time: Duration) {
    let milliseconds = |seconds: f64| format!("{:.2} ms", 1e3 * seconds);
    let rows = [
        ("time", if is_paused { format!("{time:.2} s") } else { format!("{time:.2} s, {:.2} × real", figures.pace) }),
        ("bodies", format!("{}, {} awake", figures.bodies, figures.awake)),
        ("contacts", figures.contacts.touching.to_string()),
        ("deepest overlap", format!("{:.2} mm", 1e3 * figures.contacts.deepest_overlap)),
        ("most substeps", figures.report.substeps.to_string()),
        ("GPU memory", format!("{:.1} MB", figures.gpu_bytes as f64 / 1e6)),
        ("frame", milliseconds(frame_time.as_secs_f64())),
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
}

/// With their seconds, which add up to the step's.
fn stages_of(figures: &Figures) -> Vec<(&'static str, f64)> {
    let mut stages = crate::KernelTime::sums(&figures.report.kernel_times, |time| time.stage);
    let rest = figures.profiled_time.as_secs_f64() - stages.iter().map(|stage| stage.1).sum::<f64>();
    stages.extend((!stages.is_empty()).then_some(("host and waiting", rest.max(0.0))));
    stages
}

pub fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (RichText, String)>) {
    egui::Grid::new(name).min_row_height(0.0).spacing([12.0, 1.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

pub fn colours(ui: &mut Ui, controls: &mut Controls) {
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
            let least = controls.moment.values.substeps[0];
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
