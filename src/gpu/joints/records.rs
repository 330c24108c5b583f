//! Between the model's joints and the GPU's records.

use glam::Vec3;

use crate::gpu::layout::constants::*;
use crate::gpu::layout::records;
use crate::gpu::layout::records::Joint;
use crate::gpu::memory::convert::{narrow, split};
use crate::model::{JointDefinition, JointEdit, JointKind, JointReading, JointState};

fn widened(vector: [f32; 3]) -> [f64; 3] {
    vector.map(f64::from)
}

impl Joint {
    pub fn state(self) -> JointState {
        JointState {
            anchors: [self.second_anchor, self.first_anchor].map(widened),
            axes: [self.second_axes, self.first_axes].map(|axes| axes.map(f64::from)),
            length: self.length.into(),
            angle: self.angle.into(),
            force: widened(self.force),
            torque: widened(self.torque),
            axial: self.axial.map(widened),
            tension: self.tension.into(),
            rate: self.rate.into(),
            is_broken: self.is_broken != 0,
        }
    }

    fn with_state(self, state: &JointState) -> Self {
        let ([second_anchor, first_anchor], [second_axes, first_axes]) =
            (state.anchors.map(narrow), state.axes.map(narrow));
        Self {
            first_anchor,
            length: state.length as f32,
            second_anchor,
            angle: state.angle as f32,
            first_axes,
            second_axes,
            force: narrow(state.force),
            tension: state.tension as f32,
            rate: state.rate as f32,
            torque: narrow(state.torque),
            is_broken: state.is_broken.into(),
            axial: state.axial.map(narrow),
            ..self
        }
    }
}

impl records::JointEdit {
    pub fn new(slot: u32, definition: &JointDefinition, edit: &JointEdit) -> Self {
        if matches!(edit, JointEdit::Force) {
            let joint = Joint { plain_force: definition.force(), ..Joint::default() };
            return Self { joint, slot, operation: EDIT_FORCE, ..Self::default() };
        }
        let kind = match definition.kind {
            JointKind::Ball => JOINT_BALL,
            JointKind::Hinge => JOINT_HINGE,
            JointKind::Slider => JOINT_SLIDER,
            JointKind::Fixed => JOINT_FIXED,
            JointKind::Distance => JOINT_DISTANCE,
            JointKind::Wheel => JOINT_WHEEL,
        };
        let [second, first] = definition.anchors_at_zero();
        let ((first_ticks, first_anchor), (second_ticks, second_anchor)) = (split(first), split(second));
        let drives = definition.drives();
        let driven: u32 = (0..).zip(drives).map(|(coordinate, drive)| u32::from(drive.is_some()) << coordinate).sum();
        let strengths = [definition.break_force, definition.break_torque];
        let is_breakable = definition.is_breakable();
        let mut joint = Joint {
            slots: [definition.bodies[1].slot, definition.bodies[0].slot],
            kind,
            generation: definition.generation,
            first_anchor,
            length: first.distance(second) as f32,
            second_anchor,
            first_axes: definition.axes().as_quat().into(),
            drives: drives.map(Option::unwrap_or_default),
            traits: driven + if is_breakable { JOINT_BREAKABLE } else { 0 },
            strengths: strengths.map(|strength| strength.filter(|_| is_breakable).unwrap_or(f32::MAX).min(f32::MAX)),
            angle: definition.starting_angle(),
            plain_force: definition.force(),
            armature: definition.armature(),
            ..Joint::default()
        };
        if let Some((leaders, offset)) = definition.coupling() {
            // As `joints/couple.wesl` reads them.
            let mut words = [[0.0; 4]; 2];
            for (number, &(leader, ratio)) in leaders.iter().enumerate() {
                (words[0][number], words[1][number]) = (leader.slot as f32, ratio);
            }
            (joint.drives[2], joint.offset) = (bytemuck::cast(words), offset);
        }
        let (operation, joint) = match edit {
            JointEdit::Insert => (EDIT_INSERT, joint),
            JointEdit::Remove => (EDIT_REMOVE, Joint { kind: 0, ..joint }),
            JointEdit::Tune | JointEdit::Force => (EDIT_REDEFINE, joint),
            JointEdit::Reshape([second, first]) => {
                let [first_anchor, second_anchor] = [first, second].map(|pose| narrow(pose.position.into()));
                let [first_axes, second_axes] = [first, second].map(|pose| narrow(pose.rotation.into()));
                (EDIT_RESHAPE, Joint { first_anchor, second_anchor, first_axes, second_axes, ..joint })
            }
            &JointEdit::Place { coordinate, speed, .. } => {
                (EDIT_PLACE, Joint { angle: coordinate, rate: speed, ..joint })
            }
            JointEdit::Restore(state) => (EDIT_RESTORE, joint.with_state(state)),
        };
        Self { joint, first_ticks, slot, second_ticks, operation }
    }
}

impl records::JointReading {
    pub fn public(self) -> JointReading {
        let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        let (rates, loads) = ([self.speed, self.effort].map(f64::from), [self.force, self.torque].map(wide));
        JointReading::new(self.kind == JOINT_WHEEL, wide(self.coordinates), rates, loads)
    }
}
