//! What acts along a joint's coordinates.
//!
//! A joint has up to three: the one that its kind names; a ball's twist, or a wheel's steering; and a wheel's
//! suspension. A hinge or a slider has one, and its second drive is the passive one on that: its friction, its own spring and its
//! armature.

use bytemuck::{Pod, Zeroable};

use super::{JointDefinition, JointKind};
use crate::model::tuning::{NO_LIMIT, STEERING_LAG, UNCAPPED};

/// It is also a record of the GPU's, so it has only `f32`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drive {
    pub limits: [f32; 2],
    /// Speed and greatest force. With no force, it is the speed at which the damper gives nothing.
    pub motor: [f32; 2],
    /// Stiffness and damping.
    pub spring: [f32; 2],
    /// Where the spring gives nothing.
    pub goal: f32,
    /// The most that the spring and the damper give together.
    pub cap: f32,
}

impl Drive {
    fn within(limits: Option<[f32; 2]>) -> Self {
        let [lower, upper] = limits.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
        let limits = [lower.max(-NO_LIMIT as f32), upper.min(NO_LIMIT as f32)];
        Self { limits, cap: UNCAPPED as f32, ..Self::default() }
    }
}

impl JointDefinition {
    /// `None` for a coordinate that is left free, or that the joint does not have.
    pub(crate) fn drives(&self) -> [Option<Drive>; 3] {
        let held = Drive::within(Some([0.0; 2]));
        let [turn, suspension] = match self.kind {
            JointKind::Wheel => [
                Some(self.steering.map_or(held, |[goal, max_torque]| {
                    // So stiff that only its cap and its lag show.
                    let stiffness = (1e4 * max_torque).min(1e20);
                    let spring = [stiffness, stiffness * STEERING_LAG as f32];
                    Drive { spring, goal, cap: max_torque.min(0.1 * UNCAPPED as f32), ..Drive::within(None) }
                })),
                Some(self.suspension.map_or(held, |[spring, travel]| Drive { spring, ..Drive::within(Some(travel)) })),
            ],
            JointKind::Hinge | JointKind::Slider => [self.passive_drive(), None],
            _ => [self.twist_limits.map(|limits| Drive::within(Some(limits))), None],
        };
        [self.main_drive(), turn, suspension]
    }

    fn passive_drive(&self) -> Option<Drive> {
        let ([stiffness, damping, goal], friction) = (self.passive_spring(), self.friction());
        let drive = Drive { motor: [0.0, friction], spring: [stiffness, damping], goal, ..Drive::within(None) };
        (stiffness + damping + friction + self.armature() > 0.0).then_some(drive)
    }

    /// There is one beside any passive drive.
    fn main_drive(&self) -> Option<Drive> {
        let [speed, strength] = self.motor.unwrap_or_default().map(|value| value.min(UNCAPPED as f32));
        let is_driven =
            strength > 0.0 || self.spring != [0.0; 2] || self.force() != 0.0 || self.passive_drive().is_some();
        let is_rod = self.kind == JointKind::Distance && !is_driven;
        let limits = self.limits.or(is_rod.then_some([0.0; 2]));
        // A swing has no lower end.
        let is_open = |lower: f32| self.kind == JointKind::Ball && lower <= 0.0;
        let limits = limits.map(|[lower, upper]| [if is_open(lower) { f32::NEG_INFINITY } else { lower }, upper]);
        let plain = Drive { spring: self.spring, ..Drive::within(limits) };
        (is_driven || limits.is_some()).then_some(match self.target {
            Some(goal) => Drive { goal, motor: [speed, 0.0], cap: self.motor.map_or(plain.cap, |_| strength), ..plain },
            None if strength > 0.0 => Drive { motor: [speed, strength], ..plain },
            None => plain,
        })
    }

    /// Whether anything acts along its first coordinate.
    pub(crate) fn is_driven(&self) -> bool {
        self.main_drive().is_some()
    }

    /// Whether a motor turns it, which however slow is not to be stopped by sleep.
    pub(crate) fn is_motorised(&self) -> bool {
        self.main_drive().is_some_and(|drive| drive.motor[0] != 0.0 && drive.motor[1] + drive.spring[1] > 0.0)
    }

    pub(crate) fn is_breakable(&self) -> bool {
        self.break_force.into_iter().chain(self.break_torque).any(|strength| strength < UNCAPPED as f32)
    }
}
