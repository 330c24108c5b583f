//! Notes how far their loads pull iterative joints apart, as a contact's overlap is noted.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::frame::Joint;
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
    // Springs and motors are meant to give way.
    let limits = constraint.drive_rows.iter().map(|(_, number, row)| constraint.directions[*number] * row.impulses.x);
    let held = limits.fold(constraint.locked_impulse(), |sum, part| sum + part);
    let (mut gap, mut span) = (Twist::default(), joint.state.length);
    for (side, slot) in constraint.bodies.into_iter().enumerate().filter(|&(_, slot)| bodies[slot].is_dynamic()) {
        let (motion, arm) = (&motions[slot], constraint.arms[side]);
        gap +=
            motion.mobility(held.levered(arm)).at(arm) * (motion.parts(true) * softness.compliance / softness.recovery);
        span = span.max(2.0 * DVec3::from(joint.state.anchors[1 - side]).length().max(bodies[slot].size()));
    }
    let share =
        (gap.linear.dot(held.linear.normalize_or_zero()) / span).max(gap.angular.dot(held.angular.normalize_or_zero()));
    let [first, second] = constraint.bodies;
    let strain = &mut motions[if bodies[first].is_dynamic() { first } else { second }].strain;
    strain.stretch = strain.stretch.max(share);
}
