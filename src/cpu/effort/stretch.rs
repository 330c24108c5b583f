//! Notes how far their loads pull iterative joints apart, as a contact's overlap is noted.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::joints::frame::Joint;
use crate::cpu::joints::give::Give;
use crate::cpu::joints::prepare::JointConstraint;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::Softness;

/// After the last substep. A gap counts as a share of the joint's span, and a turn in radians.
pub fn measure(
    constraint: &JointConstraint,
    joint: &Joint,
    bodies: &[Body],
    motions: &mut [Motion],
    softness: &Softness,
) {
    let limits = constraint.drive_rows.iter().map(|(_, number, row)| constraint.directions[*number] * row.impulses.x);
    let held = limits.fold(constraint.locked_impulse(), |sum, part| sum + part);
    let give = Give::new(held, constraint.bodies.map(|slot| &motions[slot]), constraint.arms, softness);
    let dynamic = constraint.bodies.into_iter().enumerate().filter(|&(_, slot)| bodies[slot].is_dynamic());
    let reach =
        |(side, slot): (usize, usize)| DVec3::from(joint.state.anchors[1 - side]).length().max(bodies[slot].size());
    let span = dynamic.clone().map(|end| 2.0 * reach(end)).fold(joint.state.length, f64::max);
    let [explained, present] =
        [give.explained.unwrap_or_default(), constraint.errors].map(|[gap, turn]| turn.max(gap / span));
    for (_, slot) in dynamic.take(1) {
        let stretch = &mut motions[slot].strain.stretch;
        *stretch = [stretch[0].max(explained), stretch[1].max(present)];
    }
}
