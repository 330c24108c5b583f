//! Joints come and go.

use super::World;
use crate::model::{BodyId, BodyKind, Error, JointDefinition, JointEdit, JointId, Result, validate};

impl World {
    /// The most joints in any world. A device's buffers may hold fewer: 524,288 at WebGPU's default limits.
    pub const MAX_JOINTS: usize = 1 << 24;

    /// Joins two bodies as they stand after every step and change so far. It does not wait for the GPU.
    pub fn insert_joint(&mut self, definition: JointDefinition) -> Result<JointId> {
        self.check_joint(&definition)?;
        if definition.bodies.iter().all(|&id| self.definition(id).is_ok_and(|body| body.kind != BodyKind::Dynamic)) {
            return Err(validate::invalid("bodies", "must include a dynamic one"));
        }
        self.check_coupling(&definition, None)?;
        let end = self.joints.end_after(1);
        validate::number("joints", end as f64, 0.0..=Self::MAX_JOINTS as f64)?;
        self.backend.on_gpu(|world| world.reserve_joints(end))?;
        let (slot, generation, definition) = self.joints.insert(definition);
        definition.generation = generation;
        let id = JointId { slot, generation };
        self.attached.extend(definition.bodies.map(|body| (body.slot, id)));
        let definition = definition.clone();
        self.count_joint(id, &definition, 1);
        self.anchor_joint(id).map(|()| id)
    }

    pub(super) fn check_joint(&self, definition: &JointDefinition) -> Result<()> {
        definition.validate()?;
        let [first, second] = [self.definition(definition.bodies[0])?, self.definition(definition.bodies[1])?];
        if first.world != second.world {
            return Err(validate::invalid("bodies", "must be in the same world"));
        }
        Ok(())
    }

    pub(super) fn anchor_joint(&mut self, id: JointId) -> Result<()> {
        self.event_log.mend(id, self.steps());
        self.edit_joint(id, &JointEdit::Insert)
    }

    pub(super) fn edit_joint(&mut self, id: JointId, edit: &JointEdit) -> Result<()> {
        let definition = self.joints.get(id.slot, id.generation).ok_or(Error::UnknownJoint(id))?;
        self.backend.edit_joint((id.slot, definition), edit);
        Ok(())
    }

    /// Takes a joint out, whole or broken, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.joint_definition(id)?;
        self.discharge_joint(id, true);
        Ok(())
    }

    /// Takes a joint out of the host's books, and with `edits` out of the back end too.
    pub(super) fn discharge_joint(&mut self, id: JointId, edits: bool) {
        let Some(definition) = &self.joints.remove(id.slot, id.generation) else { return };
        if edits {
            self.backend.edit_joint((id.slot, definition), &JointEdit::Remove);
        }
        self.count_joint(id, definition, -1);
        self.release_followers(id);
        definition.bodies.iter().for_each(|body| _ = self.attached.remove(&(body.slot, id)));
        self.event_log.joints.remove(&id);
    }

    /// Changes a joint while it runs, and wakes its bodies. Its kind, its bodies, its anchors, its axes and its zero
    /// cannot change.
    pub fn modify_joint(&mut self, id: JointId, change: impl FnOnce(JointDefinition) -> JointDefinition) -> Result<()> {
        let old = self.joint_definition(id)?.clone();
        let new = JointDefinition { generation: id.generation, ..change(old.clone()) };
        new.validate()?;
        if (new.kind, new.bodies, new.anchors, new.axis, new.up, new.coordinate())
            != (old.kind, old.bodies, old.anchors, old.axis, old.up, old.coordinate())
        {
            return Err(validate::invalid(
                "joint",
                "cannot change its kind, its bodies, its anchors, its axes or its zero",
            ));
        }
        if new.leaders() != old.leaders() {
            self.check_coupling(&new, Some(id))?;
        }
        self.count_joint(id, &old, -1);
        self.count_joint(id, &new, 1);
        self.joints.replace(id.slot, new);
        self.edit_joint(id, &JointEdit::Tune)
    }

    /// Gives a [servo](JointDefinition::with_target) a new target, rad or m. It may change in every step.
    pub fn set_joint_target(&mut self, id: JointId, target: f32) -> Result<()> {
        self.modify_joint(id, |joint| joint.with_target(target))
    }

    /// [`set_joint_target`](Self::set_joint_target) for many joints: all of them or, if one is invalid, none.
    pub fn set_joint_targets(&mut self, targets: impl IntoIterator<Item = (JointId, f32)>) -> Result<()> {
        let targets: Vec<_> = targets.into_iter().collect();
        targets
            .iter()
            .try_for_each(|&(id, target)| self.joint_definition(id)?.clone().with_target(target).validate())?;
        targets.into_iter().try_for_each(|(id, target)| self.set_joint_target(id, target))
    }

    /// Gives hinges and sliders new [plain](JointDefinition::with_force) torques or forces, N m or N: all of them or, if one is
    /// invalid, none.
    pub fn set_joint_forces(&mut self, forces: impl IntoIterator<Item = (JointId, f32)>) -> Result<()> {
        let forces: Vec<_> = forces.into_iter().collect();
        forces
            .iter()
            .try_for_each(|&(id, force)| self.joint_definition(id)?.check_along("force", force, validate::LOAD))?;
        for (id, force) in forces {
            let old = self.joint_definition(id)?;
            let new = old.clone().with_force(force);
            let edit = if old.is_driven() == new.is_driven() { JointEdit::Force } else { JointEdit::Tune };
            self.joints.replace(id.slot, new);
            self.edit_joint(id, &edit)?;
        }
        Ok(())
    }

    /// The first joint that has this [name](JointDefinition::with_name).
    pub fn joint_named(&self, name: &str) -> Option<JointId> {
        self.joints().find(|(_, joint)| joint.name() == Some(name)).map(|(id, _)| id)
    }

    /// What a joint was made from.
    pub fn joint_definition(&self, id: JointId) -> Result<&JointDefinition> {
        self.joints.get(id.slot, id.generation).ok_or(Error::UnknownJoint(id))
    }

    /// Every joint, whole or broken, and its definition.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &JointDefinition)> {
        self.joints.iter().map(|(slot, generation, definition)| (JointId { slot, generation }, definition))
    }

    /// The joints of one body; none if it is not in the world.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = JointId> {
        let range = (body.slot, JointId::from_bits(0))..=(body.slot, JointId::from_bits(u64::MAX));
        self.attached.range(range).filter(move |_| self.contains(body)).map(|entry| entry.1)
    }
}
