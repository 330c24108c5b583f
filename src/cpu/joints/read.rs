//! How a joint stands, and what it carries.

use crate::cpu::CpuWorld;
use crate::cpu::common::spatial::Twist;
use crate::model::{JointKind, JointReading};

impl CpuWorld {
    pub fn joint_reading(&self, slot: u32) -> JointReading {
        let Some(joint) = &self.joints[slot as usize] else { return JointReading::default() };
        let ([first, second], state) = (joint.slots().map(|slot| &self.bodies[slot]), &joint.state);
        let frame =
            joint.frame([first.rotation, second.rotation], first.position - second.position, &self.space.periods);
        let rows = joint.coordinates().map(|number| frame.directions[number]);
        let locked = Twist { linear: state.force.into(), angular: state.torque.into() };
        let axial = if joint.definition.kind == JointKind::Fixed { Default::default() } else { state.axial };
        let load = rows.iter().zip(axial).fold(locked, |sum, (&row, loads)| sum + row * loads.iter().sum());
        let whole = f64::from(!state.is_broken);
        let rates = [joint.speed(&frame, &self.bodies), whole * (axial[0][1] + axial[0][2])];
        let is_wheel = joint.definition.kind == JointKind::Wheel;
        JointReading::new(is_wheel, frame.coordinates, rates, [whole * load.linear, whole * load.angular])
    }
}
