//! What a body asks of the next step, from how it has fared.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::narrowphase::conservative_advancement::swing;
use crate::cpu::solver::bearing::Bearing;
use crate::cpu::solver::bodies::Motion;
use crate::model::effort::{Need, rung_above, substeps_on};
use crate::model::softness::Softness;
use crate::model::tuning::{BUCKLING, EFFORT_MARGIN, LOAD_RISE, MOST_SWING_PARTS, MOST_TURN, OVERLAP_AIM, PLUMB, SKIN};
use crate::model::{Settings, Shape};

/// The inverse of the longest substep at which a stack of so many would not buckle, 1/s.
pub fn rate_for_stack(storeys: f64, gravity: f64, half_height: f64, half_width: f64) -> f64 {
    (storeys.powi(3) * gravity * 0.5 * half_height / (half_width * half_width * BUCKLING)).sqrt()
}

/// The longest substep at which the stack that it is in would not buckle, s, and whether its load leans. `down` is in its
/// own axes.
fn buckling(body: &Body, gravity: f64, down: DVec3, bearing: &Bearing, substep: f64) -> (f64, bool) {
    let half = body.half_extents();
    let half_width = DVec3::select(down.abs().cmpgt(DVec3::splat(0.5)), DVec3::INFINITY, half).min_element();
    let storeys = 0.5 * bearing.upright / (substep * body.definition.mass() * gravity);
    let leans = bearing.sideways < PLUMB * bearing.upright
        && bearing.bending.length() > 2.0 * PLUMB * half_width * bearing.upright;
    (rate_for_stack(storeys, gravity, half.dot(down.abs()), half_width).recip(), leans)
}

/// The collision steps in which a body that touches something turns little, and so do the phases of its swings. It swings
/// if it is in tension as a chain's ring is, or rocks on a dome: `stiffness` is its load times their arms, N m. And one that moves among several
/// contacts swings in gravity, and would catch on planes that it should fall past. One with a joint is turned in every
/// substep.
fn for_turning(body: &Body, motion: &Motion, stiffness: f64, time_step: f64) -> u32 {
    let rattles = motion.contacts > 2 && motion.velocity.linear.length() * time_step > SKIN * body.size();
    let taut = stiffness * body.definition.inverse_inertia().max_element();
    let phase = time_step * taut.max(f64::from(rattles) * motion.gravity.length() / body.size()).sqrt();
    let turn = swing(body, motion.velocity.angular * time_step).length().max(phase);
    let count = if motion.contacts == 0 || motion.rotation.is_some() {
        1.0
    } else {
        (turn / MOST_TURN).clamp(1.0, MOST_SWING_PARTS)
    };
    (count.ceil() as u32).next_power_of_two()
}

/// After each of its collision steps, and before it is moved. The settings are those of the step, and of that.
pub fn ask(body: &Body, motion: &Motion, bearing: &Bearing, [step, settings]: [&Settings; 2], is_first: bool) -> Need {
    let (substep, strain) = (Softness::new(settings).substep, motion.strain);
    let (gravity, down) = (motion.gravity.length(), body.rotation.inverse() * motion.gravity.normalize_or_zero());
    let force = bearing.strongest / substep;
    let load = force.min(LOAD_RISE * body.need.load.max(body.definition.mass() * gravity));
    let is_upright = !matches!(body.shape(), Shape::Sphere { .. })
        && motion.rotation.is_none()
        && down.abs().max_element() > 1.0 - 0.1 * PLUMB;
    let loose = OVERLAP_AIM * f64::from(settings.allowed_overlap());
    // Overlaps add up in a stack. And one that is too deep already comes out only if its load leaves room.
    let aim = loose * if is_upright || strain.depth > loose { OVERLAP_AIM } else { 1.0 };

    // A load that has just come may be a blow's, and counts for only as much of it as has lasted.
    let lasted = if force > 0.0 { (2.0 * load / force).clamp(OVERLAP_AIM, 1.0) } else { 1.0 };
    let rises = lasted * strain.lasting > loose;
    // Overlap goes with the square of the substep.
    let held = (lasted * strain.explained / aim).sqrt().min(1.0);
    let mut factor = held.max((f64::from(rises) * strain.lasting / aim).sqrt()).max((strain.foreseen / loose).sqrt());
    let mut is_tall = !is_first && body.need.causes & Need::TALL != 0;
    // A stack that is exactly balanced stands until something else disturbs it.
    if is_upright && lasted == 1.0 && force > 2.0 * body.definition.mass() * gravity && bearing.is_in_stack {
        let (longest, leans) = buckling(body, gravity, down, bearing, substep);
        // A load that grows with the effort is that of a frame round the stack, and no sign of its height.
        let most = if force > load { 1.0 } else { f64::INFINITY };
        let height = (f64::from(leans || body.need.substeps > step.substeps()) * substep / longest).min(most);
        is_tall |= height > factor.max(0.5);
        factor = factor.max(height);
    }
    let had = f64::from(body.effort.all_substeps());
    let wanted = (EFFORT_MARGIN * factor).min(if factor > 1.0 { f64::INFINITY } else { 1.0 }) * had;
    let kept = if is_first { 0.75 * had.min(body.need.substeps.into()) } else { body.need.substeps.into() };
    let wanted = ((wanted.max(kept) - 1e-3).ceil() as u32).min(Settings::MAX_SUBSTEPS);
    let hooks = if matches!(body.shape(), Shape::Compound(_)) { bearing.hooks } else { 0.0 };
    let may_rock = !matches!(body.shape(), Shape::Sphere { .. }) && motion.contacts <= 2;
    let lever = hooks + if may_rock && bearing.dome > body.measures.outer { bearing.dome } else { 0.0 };
    let is_sunk = rises || (body.need.causes & Need::SUNK != 0 && strain.depth > loose);
    Need {
        collision_steps: body.need.collision_steps.max(for_turning(body, motion, load * lever, step.time_step())),
        substeps: substeps_on(rung_above(wanted)),
        load,
        // A joint may carry what no contact does.
        drive: (bearing.net.length() / substep).max(f64::from(motion.joints > 0) * body.definition.mass() * gravity),
        causes: u8::from(is_sunk) * Need::SUNK + u8::from(is_tall) * Need::TALL,
    }
}
