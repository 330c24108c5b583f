//! Reads and changes of many bodies or joints at once. Each change takes a value for each id, and makes all its changes or none.

use std::ops::RangeInclusive;

use super::{Backend, World};
use crate::model::validate::{self, LOAD, POSITION, RATE};
use crate::model::{BodyId, BodyKind, BodyState, JointId, RawState, Result};

fn check_length(name: &'static str, ids: usize, values: usize) -> Result<()> {
    if ids == values { Ok(()) } else { Err(validate::invalid(name, format!("has {values} values for {ids} ids"))) }
}

impl World {
    fn check_column<T: Into<f64> + std::fmt::Display + Copy>(
        &self,
        name: &'static str,
        ids: &[BodyId],
        values: &[[T; 3]],
        range: RangeInclusive<f64>,
    ) -> Result<()> {
        check_length(name, ids.len(), values.len())?;
        ids.iter().try_for_each(|&id| self.definition(id).map(drop))?;
        values.iter().try_for_each(|&value| validate::vector(name, value, range.clone()))
    }

    fn check_velocities(&self, name: &'static str, ids: &[BodyId], values: &[[f32; 3]]) -> Result<()> {
        self.check_column(name, ids, values, RATE)?;
        match ids.iter().find(|&&id| self.definition(id).is_ok_and(|body| body.kind == BodyKind::Static)) {
            Some(id) => {
                Err(validate::invalid("kind", format!("must be dynamic or kinematic for {id} to have a velocity")))
            }
            None => Ok(()),
        }
    }

    fn check_poses<T>(&self, ids: &[BodyId], positions: &[[T; 3]], rotations: &[[f32; 4]]) -> Result<()>
    where
        T: Into<f64> + std::fmt::Display + Copy,
    {
        self.check_column("position", ids, positions, POSITION)?;
        check_length("rotation", ids.len(), rotations.len())?;
        rotations.iter().try_for_each(|&rotation| validate::rotation(rotation))
    }

    /// Something of each body's state, in the order of `ids`. With many bodies it is far faster than a [`Snapshot`](crate::Snapshot), as
    /// the result is the only copy on the host. It waits for the GPU.
    ///
    /// ```
    /// # use jostle::*;
    /// # let mut world = World::reference(Settings::default())?;
    /// let ball = world.insert(BodyDefinition::dynamic(Shape::sphere(0.1)).with_position([0.0, 2.0, 0.0]))?;
    /// assert_eq!(world.read_column(&[ball], |state| state.position[1])?, [2.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn read_column<T>(&mut self, ids: &[BodyId], pick: impl Fn(&BodyState) -> T) -> Result<Vec<T>> {
        ids.iter().try_for_each(|&id| self.definition(id).map(drop))?;
        let slots = || ids.iter().map(|id| id.slot);
        let span = slots().min().unwrap_or(0)..slots().max().map_or(0, |last| last + 1);
        if ids.is_empty() || 64 * ids.len() < span.len() {
            let states = self.answer(|world| world.request_states_of(ids.iter().copied()))?;
            return ids.iter().map(|&id| states.get(id).map(&pick)).collect();
        }
        let principal = |id: BodyId| self.bodies.get(id.slot, id.generation)?.shape.principal_pose();
        let column = |state: &dyn Fn(u32) -> RawState| {
            ids.iter().map(|&id| pick(&state(id.slot).public(principal(id)))).collect()
        };
        let column = match &mut self.backend {
            Backend::Gpu(world) => world.with_states(span, column)?,
            Backend::Cpu(world) => column(&|slot| world.state(slot)),
        };
        self.wait().map(|()| column)
    }

    /// [`set_pose`](Self::set_pose) for each body.
    pub fn set_poses(&mut self, ids: &[BodyId], positions: &[[f32; 3]], rotations: &[[f32; 4]]) -> Result<()> {
        self.check_poses(ids, positions, rotations)?;
        (ids.iter().zip(positions).zip(rotations)).try_for_each(|((&id, &at), &turned)| self.set_pose(id, at, turned))
    }

    /// [`set_precise_pose`](Self::set_precise_pose) for each body.
    pub fn set_precise_poses(&mut self, ids: &[BodyId], positions: &[[f64; 3]], rotations: &[[f32; 4]]) -> Result<()> {
        self.check_poses(ids, positions, rotations)?;
        (ids.iter().zip(positions).zip(rotations))
            .try_for_each(|((&id, &at), &turned)| self.set_precise_pose(id, at, turned))
    }

    /// [`set_precise_target`](Self::set_precise_target) for each body.
    pub fn set_precise_targets(
        &mut self,
        ids: &[BodyId],
        positions: &[[f64; 3]],
        rotations: &[[f32; 4]],
    ) -> Result<()> {
        self.check_poses(ids, positions, rotations)?;
        if let Some(id) = ids.iter().find(|&&id| self.definition(id).is_ok_and(|body| body.kind != BodyKind::Kinematic))
        {
            return Err(validate::invalid("kind", format!("must be kinematic for {id} to have a target")));
        }
        (ids.iter().zip(positions).zip(rotations))
            .try_for_each(|((&id, &at), &turned)| self.set_precise_target(id, at, turned))
    }

    /// [`set_linear_velocity`](Self::set_linear_velocity) for each body.
    pub fn set_linear_velocities(&mut self, ids: &[BodyId], velocities: &[[f32; 3]]) -> Result<()> {
        self.check_velocities("linear_velocity", ids, velocities)?;
        ids.iter().zip(velocities).try_for_each(|(&id, &velocity)| self.set_linear_velocity(id, velocity))
    }

    /// [`set_angular_velocity`](Self::set_angular_velocity) for each body.
    pub fn set_angular_velocities(&mut self, ids: &[BodyId], velocities: &[[f32; 3]]) -> Result<()> {
        self.check_velocities("angular_velocity", ids, velocities)?;
        ids.iter().zip(velocities).try_for_each(|(&id, &velocity)| self.set_angular_velocity(id, velocity))
    }

    /// [`apply_force`](Self::apply_force) for each body.
    pub fn apply_forces(&mut self, ids: &[BodyId], forces: &[[f32; 3]]) -> Result<()> {
        self.check_column("force", ids, forces, LOAD)?;
        ids.iter().zip(forces).try_for_each(|(&id, &force)| self.apply_force(id, force))
    }

    /// [`apply_torque`](Self::apply_torque) for each body.
    pub fn apply_torques(&mut self, ids: &[BodyId], torques: &[[f32; 3]]) -> Result<()> {
        self.check_column("torque", ids, torques, LOAD)?;
        ids.iter().zip(torques).try_for_each(|(&id, &torque)| self.apply_torque(id, torque))
    }

    /// [`apply_force_at`](Self::apply_force_at) for each body.
    pub fn apply_forces_at(&mut self, ids: &[BodyId], forces: &[[f32; 3]], points: &[[f32; 3]]) -> Result<()> {
        self.check_column("force", ids, forces, LOAD)?;
        self.check_column("point", ids, points, POSITION)?;
        (ids.iter().zip(forces).zip(points))
            .try_for_each(|((&id, &force), &point)| self.apply_force_at(id, force, point))
    }

    /// [`apply_impulse`](Self::apply_impulse) for each body.
    pub fn apply_impulses(&mut self, ids: &[BodyId], impulses: &[[f32; 3]]) -> Result<()> {
        self.check_column("impulse", ids, impulses, LOAD)?;
        ids.iter().zip(impulses).try_for_each(|(&id, &impulse)| self.apply_impulse(id, impulse))
    }

    /// [`apply_impulse_at`](Self::apply_impulse_at) for each body.
    pub fn apply_impulses_at(&mut self, ids: &[BodyId], impulses: &[[f32; 3]], points: &[[f32; 3]]) -> Result<()> {
        self.check_column("impulse", ids, impulses, LOAD)?;
        self.check_column("point", ids, points, POSITION)?;
        (ids.iter().zip(impulses).zip(points))
            .try_for_each(|((&id, &impulse), &point)| self.apply_impulse_at(id, impulse, point))
    }

    /// [`apply_angular_impulse`](Self::apply_angular_impulse) for each body.
    pub fn apply_angular_impulses(&mut self, ids: &[BodyId], impulses: &[[f32; 3]]) -> Result<()> {
        self.check_column("impulse", ids, impulses, LOAD)?;
        ids.iter().zip(impulses).try_for_each(|(&id, &impulse)| self.apply_angular_impulse(id, impulse))
    }

    /// [`set_joint_target`](Self::set_joint_target) for each joint.
    pub fn set_joint_targets(&mut self, ids: &[JointId], targets: &[f32]) -> Result<()> {
        check_length("target", ids.len(), targets.len())?;
        let pairs = || ids.iter().copied().zip(targets.iter().copied());
        pairs().try_for_each(|(id, target)| self.joint_definition(id)?.clone().with_target(target).validate())?;
        pairs().try_for_each(|(id, target)| self.set_joint_target(id, target))
    }
}
