//! Moving and pushing bodies while the world runs. Each change wakes the body, and none waits for the GPU.

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::model::validate::{POSITION, RATE};
use crate::model::{Blast, BodyId, Change, Edit, Edited, Pose, Push, Result, validate};

fn widened(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

impl World {
    /// Makes changes in order: all of them or, if one is invalid, none.
    ///
    /// ```
    /// # use jostle::*;
    /// # let mut world = World::reference(Settings::default())?;
    /// let balls = world.insert_batch(vec![BodyDefinition::dynamic(Shape::sphere(0.1)); 3])?;
    /// world.change_batch(balls.iter().map(|&ball| (ball, Change::Impulse([0.0, 2.0, 0.0]))))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn change_batch(&mut self, changes: impl IntoIterator<Item = (BodyId, Change)>) -> Result<()> {
        let changes: Vec<_> = changes.into_iter().collect();
        changes.iter().try_for_each(|&(id, change)| change.validate(id, self.definition(id)?))?;
        changes.into_iter().try_for_each(|(id, change)| self.make(id, change))
    }

    fn change(&mut self, id: BodyId, change: Change) -> Result<()> {
        change.validate(id, self.definition(id)?)?;
        self.make(id, change)
    }

    /// Of a change that is valid.
    fn make(&mut self, id: BodyId, change: Change) -> Result<()> {
        let impulse = |linear, point: Option<_>, angular| Edit::Impulse {
            linear: widened(linear),
            point: point.map(widened),
            angular: widened(angular),
        };
        match change {
            Change::Pose(position, rotation) => {
                let (mut pose, periods) = (self.solver_pose(id, position, rotation)?, self.settings.periods());
                if periods.repeat(&self.definition(id)?.shape) {
                    pose.position = periods.wrapped(pose.position);
                }
                self.edit(id, &Edit::Place(pose))
            }
            Change::Target(position, rotation) => {
                self.inputs.arrived.remove(&id);
                self.inputs.aiming.insert(id);
                self.edit(id, &Edit::Target(self.solver_pose(id, position, rotation)?, self.settings.time_step(), 1))
            }
            Change::LinearVelocity(velocity) => self.set_velocity(id, &Edit::LinearVelocity(widened(velocity))),
            Change::AngularVelocity(velocity) => self.set_velocity(id, &Edit::AngularVelocity(widened(velocity))),
            Change::Impulse(linear) => self.edit(id, &impulse(linear, None, [0.0; 3])),
            Change::ImpulseAt(linear, point) => self.edit(id, &impulse(linear, Some(point), [0.0; 3])),
            Change::AngularImpulse(angular) => self.edit(id, &impulse([0.0; 3], None, angular)),
            Change::Force(force) => self.push(id, Push { force: widened(force), ..Push::default() }),
            Change::ForceAt(force, point) => {
                self.push(id, Push { levered: widened(force), point: widened(point), ..Push::default() })
            }
            Change::Torque(torque) => self.push(id, Push { torque: widened(torque), ..Push::default() }),
        }
    }

    fn solver_pose(&self, id: BodyId, position: [f64; 3], rotation: [f32; 4]) -> Result<Pose> {
        let rotation = Quat::from_array(rotation).as_dquat().normalize();
        Ok(self.definition(id)?.solver_pose(Pose { position: position.into(), rotation }))
    }

    fn set_velocity(&mut self, id: BodyId, edit: &Edit) -> Result<()> {
        if self.inputs.arrived.contains(&id) {
            self.edit(id, &Edit::Stop)?;
        }
        self.forget_target(id);
        self.edit(id, edit)
    }

    /// As after a target, the body stops once the step is over.
    pub(crate) fn set_velocity_for_a_step(&mut self, id: BodyId, velocity: [f32; 3]) -> Result<()> {
        self.set_linear_velocity(id, velocity).map(|()| _ = self.inputs.aiming.insert(id))
    }

    fn push(&mut self, id: BodyId, push: Push) -> Result<()> {
        if self.settings.sleep() && !self.inputs.pushes.contains_key(&id.slot) {
            self.edit(id, &Edit::Wake)?;
        }
        self.inputs.pushes.entry(id.slot).or_default().add(push);
        Ok(())
    }

    /// Pushes wake nothing while sleep is off.
    pub(super) fn wake_pushed(&mut self) {
        for &slot in self.inputs.pushes.keys() {
            if let Some(&(generation, Some(ref definition))) = self.bodies.entry(slot) {
                self.backend.edit(Edited { id: BodyId { slot, generation }, definition }, &Edit::Wake);
            }
        }
    }

    /// [`Change::Pose`] for one body. The position may be in `f32`, or in `f64` for places far from the origin.
    pub fn set_pose<S: Into<f64>>(
        &mut self,
        id: BodyId,
        position: impl Into<[S; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<()> {
        self.change(id, Change::Pose(position.into().map(Into::into), rotation.into()))
    }

    /// [`Change::Target`] for one body. The position may be in `f32`, or in `f64` for places far from the origin.
    pub fn set_target<S: Into<f64>>(
        &mut self,
        id: BodyId,
        position: impl Into<[S; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<()> {
        self.change(id, Change::Target(position.into().map(Into::into), rotation.into()))
    }

    /// [`Change::LinearVelocity`] for one body.
    pub fn set_linear_velocity(&mut self, id: BodyId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::LinearVelocity(velocity.into()))
    }

    /// [`Change::AngularVelocity`] for one body.
    pub fn set_angular_velocity(&mut self, id: BodyId, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::AngularVelocity(velocity.into()))
    }

    /// [`Change::Impulse`] for one body.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::Impulse(impulse.into()))
    }

    /// [`Change::ImpulseAt`] for one body.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<[f32; 3]>,
        point: impl Into<[f32; 3]>,
    ) -> Result<()> {
        self.change(id, Change::ImpulseAt(impulse.into(), point.into()))
    }

    /// [`Change::AngularImpulse`] for one body.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::AngularImpulse(impulse.into()))
    }

    /// [`Change::Force`] for one body.
    pub fn apply_force(&mut self, id: BodyId, force: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::Force(force.into()))
    }

    /// [`Change::ForceAt`] for one body.
    pub fn apply_force_at(&mut self, id: BodyId, force: impl Into<[f32; 3]>, point: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::ForceAt(force.into(), point.into()))
    }

    /// [`Change::Torque`] for one body.
    pub fn apply_torque(&mut self, id: BodyId, torque: impl Into<[f32; 3]>) -> Result<()> {
        self.change(id, Change::Torque(torque.into()))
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
