//! Keeps a joint's loads at the end of a substep, or breaks it.

use super::frame::Joint;
use super::prepare::JointConstraint;

impl JointConstraint {
    /// Ends the substep: keeps the loads, or breaks the joint and gives the force and the torque that did so.
    pub fn settle(&self, joint: &mut Joint, substep: f64) -> Option<[f64; 2]> {
        let (whole, locked, state) =
            (self.impulse() * substep.recip(), self.locked_impulse() * substep.recip(), &mut joint.state);
        let loads = [whole.linear.length(), whole.angular.length()];
        let strengths = [joint.definition.break_force, joint.definition.break_torque];
        state.is_broken = strengths.iter().zip(loads).any(|(most, load)| most.is_some_and(|most| load > most.into()));
        if (loads[0] + loads[1]).is_finite() {
            (state.force, state.torque) = (locked.linear.into(), locked.angular.into());
            (state.angle, state.tension) = (self.angle, loads[0]);
            self.drive_rows.iter().for_each(|(coordinate, _, drive_row)| {
                state.axial[*coordinate] = (drive_row.impulses / substep).into()
            });
        }
        state.is_broken.then_some(loads)
    }
}
