//! Moving and pushing bodies while the world runs. Each change wakes the body, and none waits for the GPU.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::model::validate::{self, LOAD, POSITION, RATE};
use crate::model::{Blast, BodyId, BodyKind, Edit, Pose, Push, Result};

fn checked(name: &'static str, vector: impl Into<[f32; 3]>, range: RangeInclusive<f64>) -> Result<DVec3> {
    let vector = vector.into();
    validate::vector(name, vector, range).map(|()| Vec3::from(vector).as_dvec3())
}

impl World {
    fn checked_pose(&self, id: BodyId, position: [f64; 3], rotation: [f32; 4]) -> Result<Pose> {
        validate::vector("position", position, POSITION)?;
        validate::rotation(rotation)?;
        let rotation = Quat::from_array(rotation).as_dquat().normalize();
        Ok(self.definition(id)?.solver_pose(Pose { position: position.into(), rotation }))
    }

    /// Puts a body's origin at `position` (m) and turns it to `rotation`, at once and through anything. It keeps its
    /// velocities.
    pub fn set_pose(&mut self, id: BodyId, position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>) -> Result<()> {
        self.set_precise_pose(id, position.into().map(f64::from), rotation)
    }

    /// As [`set_pose`](Self::set_pose), for places far from the origin, where `f32` is too coarse.
    pub fn set_precise_pose(
        &mut self,
        id: BodyId,
        position: impl Into<[f64; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<()> {
        let (mut pose, periods) = (self.checked_pose(id, position.into(), rotation.into())?, self.settings.periods());
        if periods.repeat(&self.definition(id)?.shape) {
            pose.position = periods.wrapped(pose.position);
        }
        self.edit(id, &Edit::Place(pose))
    }

    /// Sets the velocity of a dynamic or kinematic body's centre of mass, m/s.
    pub fn set_linear_velocity(&mut self, id: BodyId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.set_velocity(id, &Edit::LinearVelocity(checked("linear_velocity", velocity, RATE)?))
    }

    /// Sets the spin of a dynamic or kinematic body, rad/s in world axes.
    pub fn set_angular_velocity(&mut self, id: BodyId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.set_velocity(id, &Edit::AngularVelocity(checked("angular_velocity", velocity, RATE)?))
    }

    fn set_velocity(&mut self, id: BodyId, edit: &Edit) -> Result<()> {
        if self.definition(id)?.kind == BodyKind::Static {
            return Err(validate::invalid("kind", "must be dynamic or kinematic for a body to have a velocity"));
        }
        if self.orders.arrived.contains(&id) {
            self.edit(id, &Edit::Stop)?;
        }
        self.forget_target(id);
        self.edit(id, edit)
    }

    /// Moves a kinematic body smoothly during the next step, so that it ends with its origin at `position` (m) and
    /// turned to `rotation`. It pushes what is in its way, and stops there unless it gets another target.
    pub fn set_target(
        &mut self,
        id: BodyId,
        position: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<()> {
        self.set_precise_target(id, position.into().map(f64::from), rotation)
    }

    /// As [`set_target`](Self::set_target), for places far from the origin, where `f32` is too coarse.
    pub fn set_precise_target(
        &mut self,
        id: BodyId,
        position: impl Into<[f64; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<()> {
        let pose = self.checked_pose(id, position.into(), rotation.into())?;
        if self.definition(id)?.kind != BodyKind::Kinematic {
            return Err(validate::invalid("kind", "must be kinematic for a body to have a target"));
        }
        self.orders.arrived.remove(&id);
        self.orders.aiming.insert(id);
        self.edit(id, &Edit::Target(pose, self.settings.time_step()))
    }

    /// Adds an impulse through the centre of mass, N s. Impulses and forces do nothing to a body that is not dynamic.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<[f32; 3]>) -> Result<()> {
        self.edit(id, &Edit::Impulse { linear: checked("impulse", impulse, LOAD)?, point: None, angular: DVec3::ZERO })
    }

    /// Adds an impulse (N s) at a point in world space (m), which also turns the body.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<[f32; 3]>,
        point: impl Into<[f32; 3]>,
    ) -> Result<()> {
        let (linear, point) = (checked("impulse", impulse, LOAD)?, Some(checked("point", point, POSITION)?));
        self.edit(id, &Edit::Impulse { linear, point, angular: DVec3::ZERO })
    }

    /// Adds an angular impulse, N m s in world axes.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: impl Into<[f32; 3]>) -> Result<()> {
        self.edit(id, &Edit::Impulse { linear: DVec3::ZERO, point: None, angular: checked("impulse", impulse, LOAD)? })
    }

    fn push(&mut self, id: BodyId, push: Push) -> Result<()> {
        self.definition(id)?;
        if !self.orders.pushes.contains_key(&id.slot) {
            self.edit(id, &Edit::Wake)?;
        }
        self.orders.pushes.entry(id.slot).or_default().add(push);
        Ok(())
    }

    /// Adds a force through the centre of mass (N) that lasts for the whole of the next step.
    pub fn apply_force(&mut self, id: BodyId, force: impl Into<[f32; 3]>) -> Result<()> {
        self.push(id, Push { force: checked("force", force, LOAD)?, ..Push::default() })
    }

    /// Adds a force (N) at a point in world space (m) that lasts for the whole of the next step.
    pub fn apply_force_at(&mut self, id: BodyId, force: impl Into<[f32; 3]>, point: impl Into<[f32; 3]>) -> Result<()> {
        let (levered, point) = (checked("force", force, LOAD)?, checked("point", point, POSITION)?);
        self.push(id, Push { levered, point, ..Push::default() })
    }

    /// Adds a torque (N m, in world axes) that lasts for the whole of the next step.
    pub fn apply_torque(&mut self, id: BodyId, torque: impl Into<[f32; 3]>) -> Result<()> {
        self.push(id, Push { torque: checked("torque", torque, LOAD)?, ..Push::default() })
    }

    /// Sets off a blast. Nothing shields a body from it.
    pub fn apply_blast(&mut self, blast: Blast) -> Result<()> {
        validate::vector("centre", blast.centre.into(), POSITION)?;
        validate::number("radius", blast.radius, 1e-6..=1e9)?;
        validate::number("speed", blast.speed, RATE)?;
        self.backend.blast(Some(&blast));
        Ok(())
    }

    /// Wakes a body, and all that sleep with it.
    pub fn wake(&mut self, id: BodyId) -> Result<()> {
        self.edit(id, &Edit::Wake)
    }
}
