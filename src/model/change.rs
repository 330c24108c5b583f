//! The ways to move and to push a body while the world runs.

use super::validate::{LOAD, POSITION, RATE};
use super::{BodyDefinition, BodyId, BodyKind, Result, validate};

/// One change to one body, for [`World::change_batch`](crate::World::change_batch). Vectors are in world axes.
///
/// Each wakes the body. Impulses and forces do nothing else to a body that is not dynamic. One that has a motion
/// takes no pose, target or velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Puts its origin at a position (m) and turns it to a rotation, at once and through anything. It keeps its
    /// velocities.
    Pose([f64; 3], [f32; 4]),
    /// Moves a kinematic body smoothly to such a pose during the next step. It pushes what is in its way, and stops
    /// there unless it gets another target.
    Target([f64; 3], [f32; 4]),
    /// Sets the velocity of a dynamic or kinematic body's centre of mass, m/s.
    LinearVelocity([f32; 3]),
    /// Sets the spin of a dynamic or kinematic body, rad/s.
    AngularVelocity([f32; 3]),
    /// Adds an impulse through the centre of mass, N s.
    Impulse([f32; 3]),
    /// Adds an impulse (N s) at a point (m), which also turns the body.
    ImpulseAt([f32; 3], [f32; 3]),
    /// Adds an angular impulse, N m s.
    AngularImpulse([f32; 3]),
    /// Adds a force through the centre of mass (N) that lasts for the whole of the next step.
    Force([f32; 3]),
    /// Adds such a force (N) at a point (m).
    ForceAt([f32; 3], [f32; 3]),
    /// Adds a torque (N m) that lasts for the whole of the next step.
    Torque([f32; 3]),
}

impl Change {
    pub(crate) fn validate(&self, id: BodyId, body: &BodyDefinition) -> Result<()> {
        let at = |point: [f32; 3]| validate::vector("point", point, POSITION);
        match *self {
            Self::Pose(position, rotation) | Self::Target(position, rotation) => {
                validate::vector("position", position, POSITION).and_then(|()| validate::rotation(rotation))
            }
            Self::LinearVelocity(velocity) => validate::vector("linear_velocity", velocity, RATE),
            Self::AngularVelocity(velocity) => validate::vector("angular_velocity", velocity, RATE),
            Self::Impulse(impulse) | Self::AngularImpulse(impulse) => validate::vector("impulse", impulse, LOAD),
            Self::ImpulseAt(impulse, point) => validate::vector("impulse", impulse, LOAD).and_then(|()| at(point)),
            Self::Force(force) => validate::vector("force", force, LOAD),
            Self::ForceAt(force, point) => validate::vector("force", force, LOAD).and_then(|()| at(point)),
            Self::Torque(torque) => validate::vector("torque", torque, LOAD),
        }?;
        match (self, body.kind) {
            (Self::Pose(..) | Self::Target(..) | Self::LinearVelocity(_) | Self::AngularVelocity(_), _)
                if body.motion.is_some() =>
            {
                Err(validate::invalid(
                    "motion",
                    format!("decides where {id} goes, so it takes no pose, target or velocity"),
                ))
            }
            (Self::Target(..), BodyKind::Dynamic | BodyKind::Static) => {
                Err(validate::invalid("kind", format!("must be kinematic for {id} to have a target")))
            }
            (Self::LinearVelocity(_) | Self::AngularVelocity(_), BodyKind::Static) => {
                Err(validate::invalid("kind", format!("must be dynamic or kinematic for {id} to have a velocity")))
            }
            _ => Ok(()),
        }
    }
}
