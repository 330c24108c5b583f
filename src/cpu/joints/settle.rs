//! Keeps a joint's loads at the end of a substep, or breaks it.

use super::frame::Joint;
use super::prepare::JointConstraint;
use crate::cpu::body::Body;
use crate::model::tuning::ARRIVED;

impl JointConstraint {
    /// Ends the substep: keeps the loads, or breaks the joint and gives the force and the torque that did so.
    pub fn settle(&self, joint: &mut Joint, bodies: &[Body], substep: f64) -> Option<[f64; 2]> {
        let (drives, [one, other]) = (joint.definition.drives(), self.bodies.map(|slot| bodies[slot].size()));
        joint.is_creeping = self.drive_rows.iter().any(|(coordinate, direction, drive_row)| {
            let unit = if *direction < 3 { one.min(other) } else { 1.0 };
            drives[*coordinate].is_some_and(|drive| drive_row.creep(&drive) > ARRIVED * unit)
        });
        let (whole, locked, state) =
            (self.impulse() * substep.recip(), self.locked_impulse() * substep.recip(), &mut joint.state);
        let loads = [whole.linear.length(), whole.angular.length()];
        let strengths = [joint.definition.break_force, joint.definition.break_torque];
        state.is_broken = strengths.iter().zip(loads).any(|(most, load)| most.is_some_and(|most| load > most.into()));
        if (loads[0] + loads[1]).is_finite() {
            (state.force, state.torque) = (locked.linear.into(), locked.angular.into());
            (state.angle, state.tension) = (self.angle, loads[0]);
            if joint.definition.armature() > 0.0 {
                state.rate = self.drive_rows[1].2.rate();
            }
            self.drive_rows.iter().for_each(|(coordinate, _, drive_row)| {
                state.axial[*coordinate] = (drive_row.impulses / substep).into()
            });
            if joint.definition.is_axial() {
                state.axial[2][0] = self.coupled_push / substep;
            }
        }
        state.is_broken.then_some(loads)
    }
}
