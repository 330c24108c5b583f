//! From controls to the forces and targets of joints.

use super::Robots;
use crate::scene::Actuator;
use crate::{JointDefinition, Result, World};

fn clamped(value: f32, range: Option<[f32; 2]>) -> f32 {
    range.map_or(value, |[lower, upper]| value.max(lower).min(upper))
}

/// On its joint, from one that is no servo.
fn force_of(motor: &Actuator, control: f32) -> f32 {
    motor.gear * clamped(motor.gain * clamped(control, motor.control_range), motor.force_range)
}

/// What a joint's actuators give, as the terms of a function of its coordinate and its speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Actuation {
    force: f32,
    spring: [f32; 2],
    target: f32,
    motor: [f32; 2],
}

impl Actuation {
    pub fn of(joint: &JointDefinition) -> Self {
        let plain = Self { force: joint.force(), spring: [0.0; 2], target: 0.0, motor: [0.0, f32::INFINITY] };
        let servo =
            |target| Self { spring: joint.spring(), target, motor: joint.motor().unwrap_or(plain.motor), ..plain };
        joint.target().map_or(plain, servo)
    }

    /// N m or N.
    pub fn at(&self, coordinate: f32, speed: f32) -> f32 {
        let Self { force, spring: [stiffness, damping], target, motor: [wanted, cap] } = *self;
        clamped(force + stiffness * (target - coordinate) + damping * (wanted - speed), Some([-cap, cap]))
    }
}

impl Robots {
    /// Gives each actuator of these rows a control, which holds until it is changed. It does not wait for the GPU.
    pub fn set_controls(&self, world: &mut World, rows: &[usize], controls: &[f32]) -> Result<()> {
        let (mut forces, mut servos) = (Vec::with_capacity(controls.len()), Vec::new());
        for (row, controls) in self.split("controls", rows, controls, self.actuators[0].len())? {
            for (driven, indices) in &self.plan.drives {
                let id = self.plan.joint(&self.layouts[row], *driven);
                let own = indices.iter().map(|&index| (&self.actuators[row][index], controls[index]));
                // By the file's gains, as a servo whose own are now zero has yet to let go.
                if indices.iter().any(|&index| self.layouts[row].actuators[index].is_servo()) {
                    let joint = Actuator::drive(own, world.joint_definition(id)?.clone());
                    joint.validate()?;
                    servos.push((id, joint));
                } else {
                    forces.push((id, own.map(|(motor, control)| force_of(motor, control)).sum()));
                }
            }
        }
        world.set_joint_forces(forces)?;
        servos.into_iter().try_for_each(|(id, joint)| world.modify_joint(id, |_| joint))
    }
}
