//! Changing what a body is while it runs.

use super::World;
use crate::model::{BodyDefinition, BodyId, BodyKind, Change, Edit, Edited, JointEdit, Pose, Result, validate};

impl World {
    /// Changes a body's definition while it runs: its shape, material, mass, inertia, centre of mass, locks, damping,
    /// surface velocity, collision groups, colour, look, tag, or what is reported of it. The motion and the world cannot
    /// change, and the kind has [a call of its own](Self::set_kind). The body wakes, unless all that changes is how it
    /// looks, its tag or what is reported.
    ///
    /// With another shape, its origin and its joints stay where they are, and its wall map ends.
    ///
    /// A position or a rotation puts the body at the pose that the definition then has, and a velocity is taken up, at
    /// once and in each later [reset](Self::reset).
    ///
    /// ```
    /// # use jostle::*;
    /// # let mut world = World::reference(Settings::default())?;
    /// let belt = world.insert(BodyDefinition::fixed(Shape::cuboid([5.0, 0.1, 1.0])))?;
    /// world.modify(belt, |belt| belt.with_surface_velocity([0.5, 0.0, 0.0]))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn modify(&mut self, id: BodyId, change: impl FnOnce(BodyDefinition) -> BodyDefinition) -> Result<()> {
        let old = self.definition(id)?.clone();
        let mut new = old.clone();
        new.given.0 = Some([false; 3]);
        let mut new = change(new);
        let [pose, linear_velocity, angular_velocity] = new.given.0.take().unwrap_or_default();
        let fixed =
            [("kind", old.kind == new.kind), ("world", old.world == new.world), ("motion", old.motion == new.motion)];
        if let Some((name, _)) = fixed.into_iter().find(|(_, is_same)| !is_same) {
            return Err(validate::invalid(name, "cannot change: remove the body and insert another"));
        }
        // Zero is all that a static body can be given, and it has that.
        let is_asked =
            |is_given: bool, [was, is]: [[f32; 3]; 2]| was != is || (is_given && new.kind != BodyKind::Static);
        let changes = [
            (pose || (old.position, old.rotation) != (new.position, new.rotation))
                .then_some(Change::Pose(new.position, new.rotation)),
            is_asked(linear_velocity, [old.linear_velocity, new.linear_velocity])
                .then_some(Change::LinearVelocity(new.linear_velocity)),
            is_asked(angular_velocity, [old.angular_velocity, new.angular_velocity])
                .then_some(Change::AngularVelocity(new.angular_velocity)),
        ];
        changes.iter().flatten().try_for_each(|change| change.validate(id, &new))?;
        self.redefine(id, old, new)?;
        self.change_batch(changes.into_iter().flatten().map(|change| (id, change)))
    }

    /// Makes a body [`factor` times as large](BodyDefinition::scaled), about its origin and at the same density.
    pub fn scale(&mut self, id: BodyId, factor: f32) -> Result<()> {
        let old = self.definition(id)?.clone();
        let new = old.scaled(factor)?;
        self.redefine(id, old, new)
    }

    /// Makes a body dynamic, kinematic or static from now on. It keeps its pose, its joints and, unless it becomes
    /// static, its velocities. A joint with no dynamic body does nothing until it has one again. A motion ends.
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<()> {
        let old = self.definition(id)?.clone();
        if old.kind == kind {
            return Ok(());
        }
        self.redefine(
            id,
            old.clone(),
            BodyDefinition { kind, motion: None, ..old.clone() }.with_shape(old.shape().clone()),
        )?;
        self.movers.remove(&id);
        self.forget_target(id);
        if kind == BodyKind::Static { self.edit(id, &Edit::Stop) } else { Ok(()) }
    }

    fn redefine(&mut self, id: BodyId, old: BodyDefinition, mut new: BodyDefinition) -> Result<()> {
        new.validate()?;
        self.settings.periods().admit(&new)?;
        let is_reshaped = new.shape != old.shape;
        if is_reshaped {
            if self.characters.contains_key(&id) {
                return Err(validate::invalid("shape", "of a character cannot change"));
            }
            self.settings.periods().add_images(&mut new)?;
            self.backend.on_gpu(|world| world.reserve(0, [&new.shape].into_iter()))?;
            self.forget_wall_map(id);
        } else {
            // An equal shape may still be another copy, which the GPU does not have.
            new.shape = old.shape.clone();
        }
        if is_reshaped || (old.colour(), old.look()) != (new.colour(), new.look()) {
            self.bodies.revise();
        }
        self.backend.count(Edited { id, definition: &new }, 1);
        self.backend.count(Edited { id, definition: &old }, -1);
        let shift = old.solver_pose(Pose::default()).inverse().of(&new.solver_pose(Pose::default()));
        let edit = match () {
            () if is_reshaped => Edit::Reshape(shift),
            () if new.moves_as(&old) => Edit::Watch,
            () => Edit::Redefine,
        };
        self.bodies.replace(id.slot, new);
        self.edit(id, &edit)?;
        for joint in self.joints_of(id).filter(|_| is_reshaped).collect::<Vec<_>>() {
            let poses = self
                .joint_definition(joint)?
                .bodies
                .map(|body| if body == id { shift.inverse() } else { Pose::default() });
            self.edit_joint(joint, &JointEdit::Reshape(poses))?;
        }
        Ok(())
    }
}
