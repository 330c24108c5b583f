//! What a body asks of the next step, from how it has fared.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::narrowphase::conservative_advancement::swing;
use crate::cpu::solver::bearing::Bearing;
use crate::cpu::solver::bodies::Motion;
use crate::model::effort::{Need, rung_above, substeps_on};
use crate::model::softness::Softness;
use crate::model::tuning::{BUCKLING, EFFORT_MARGIN, LOAD_RISE, MOST_TURN, OVERLAP_AIM, PLUMB};
use crate::model::{Settings, Shape};

/// The substeps at which the stack that it is in would not buckle, as a multiple of those that it has. Only one whose load
/// leans asks for more. `down` is in its own axes.
fn for_height(body: &Body, gravity: f64, down: DVec3, bearing: &Bearing, load: f64, substep: f64) -> f64 {
    let half = body.half_extents();
    let half_width = DVec3::select(down.abs().cmpgt(DVec3::splat(0.5)), DVec3::INFINITY, half).min_element();
    let storeys = (0.5 * bearing.upright / substep).min(2.0 * load) / (body.definition.mass() * gravity);
    let slenderness = storeys.powi(3) * gravity * 0.5 * half.dot(down.abs()) / (half_width * half_width);
    let need = substep * (slenderness / BUCKLING).sqrt();
    let leans = bearing.bending.length() > 10.0 * PLUMB * half_width * bearing.upright;
    if leans { need } else { need.min(EFFORT_MARGIN.recip()) }
}

/// The collision steps in which a body that touches something turns little. One with a joint is turned in every substep.
fn for_turning(body: &Body, motion: &Motion, time_step: f64) -> u32 {
    let turn = swing(body, motion.velocity.angular * time_step).length();
    let count = if motion.contacts == 0 || motion.rotation.is_some() { 1.0 } else { (turn / MOST_TURN).clamp(1.0, 16.0) };
    (count.ceil() as u32).next_power_of_two()
}

/// After each of its collision steps, whose `settings` these are, and before it is moved.
pub fn ask(body: &Body, motion: &Motion, bearing: &Bearing, settings: &Settings, is_first: bool) -> Need {
    let (substep, strain, mark) = (Softness::new(settings).substep, motion.strain, body.need.mark);
    let (gravity, down) = (motion.gravity.length(), body.rotation.inverse() * motion.gravity.normalize_or_zero());
    let force = bearing.strongest / substep;
    let load = force.min(LOAD_RISE * body.need.load.max(body.definition.mass() * gravity));
    let is_in_stack = bearing.sideways < PLUMB * bearing.upright
        && !matches!(body.shape(), Shape::Sphere { .. })
        && down.abs().max_element() > 1.0 - 0.1 * PLUMB;

    // A load that has just come may be a blow's.
    let mut overlap = strain.lasting * if force > 0.0 { (2.0 * load / force).min(1.0) } else { 1.0 };
    let aim = OVERLAP_AIM * f64::from(settings.allowed_overlap()) * if is_in_stack { OVERLAP_AIM } else { 1.0 };
    let band = EFFORT_MARGIN * EFFORT_MARGIN;
    if strain.depth < band * mark && mark < band * strain.depth {
        let is_jammed = OVERLAP_AIM * overlap > aim && band * overlap > mark;
        overlap = if is_jammed { 0.0 } else { overlap.min(aim) };
    }
    let mark = if overlap > aim { strain.depth } else { mark * f64::from(strain.depth > aim) };
    // Overlap goes with the square of the substep.
    let mut factor = (overlap.max(strain.foreseen) / aim).sqrt();
    if is_in_stack {
        factor = factor.max(for_height(body, gravity, down, bearing, load, substep));
    }
    let factor = (EFFORT_MARGIN * factor).clamp(0.5, if factor > 1.0 { 4.0 } else { 1.0 });
    let wanted = ((factor * f64::from(body.effort.all_substeps()) - 1e-3).ceil() as u32).min(Settings::MAX_SUBSTEPS);
    let whole = settings.time_step() * f64::from(body.effort.collision_steps);
    Need {
        collision_steps: body.need.collision_steps.max(for_turning(body, motion, whole)),
        substeps: substeps_on(rung_above(wanted)).max(if is_first { 0 } else { body.need.substeps }),
        load,
        drive: bearing.net.length() / substep,
        mark,
    }
}
