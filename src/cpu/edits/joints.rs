//! Changes to joints between steps.

use super::bodies::wake_body;
use crate::cpu::CpuWorld;
use crate::cpu::joints::frame::Joint;
use crate::model::{EditedJoint, JointEdit, status};

impl CpuWorld {
    pub fn edit_joint(&mut self, (slot, definition): EditedJoint<'_>, edit: &JointEdit) {
        self.joints.resize(self.joints.len().max(slot as usize + 1), None);
        let joint = &mut self.joints[slot as usize];
        let had_armature = joint.as_ref().is_some_and(|joint| joint.definition.armature() > 0.0);
        let has_new_armature = matches!((edit, had_armature), (JointEdit::Insert, _) | (JointEdit::Tune, false));
        if has_new_armature && definition.armature() > 0.0 {
            self.bodies[definition.bodies[1].slot as usize].marks |= status::LAUNCHED;
        }
        match edit {
            &JointEdit::Place { coordinate, speed, .. } => {
                return self.place(slot as usize, [coordinate, speed].map(f64::from));
            }
            JointEdit::Insert => *joint = Some(Joint::new(definition, &self.bodies)),
            JointEdit::Restore(state) => {
                return *joint = Some(Joint { definition: definition.clone(), state: **state, is_creeping: false });
            }
            JointEdit::Remove => *joint = None,
            JointEdit::Reshape(poses) => joint.iter_mut().for_each(|Joint { state, .. }| {
                for (side, pose) in poses.iter().enumerate() {
                    state.anchors[side] = pose.point(state.anchors[side].into()).into();
                    state.axes[side] = (pose.rotation * glam::DQuat::from_array(state.axes[side])).into();
                }
            }),
            JointEdit::Tune | JointEdit::Force => joint.iter_mut().for_each(|joint| {
                joint.definition = definition.clone();
                // A drive that is taken away leaves no load.
                let undriven = joint.state.axial.iter_mut().zip(definition.drives()).filter(|part| part.1.is_none());
                undriven.for_each(|(loads, _)| *loads = [0.0; 3]);
            }),
        }
        definition.bodies.iter().for_each(|id| wake_body(&mut self.bodies[id.slot as usize]));
    }
}
