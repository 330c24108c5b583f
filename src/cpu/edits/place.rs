//! Forward kinematics.

use glam::{DQuat, DVec3};

use crate::cpu::CpuWorld;
use crate::cpu::common::spatial::Twist;
use crate::model::{Edit, Edited, JointKind, JointState, Pose};

impl CpuWorld {
    /// Puts the body that a joint moves where a coordinate says, and gives it the velocity of a rate.
    pub(super) fn place(&mut self, slot: usize, asked: [f64; 2]) {
        let Some(joint) = &mut self.joints[slot] else { return };
        let ([moved, carrier], JointState { anchors, axes, length, rate, is_broken, .. }) =
            (joint.slots(), joint.state);
        let [shift, turn] =
            if joint.definition.kind == JointKind::Slider { [asked, [0.0; 2]] } else { [[0.0; 2], asked] };
        joint.state = JointState { anchors, axes, length, rate, is_broken, angle: turn[0], ..JointState::default() };

        let [outer, inner] =
            [0, 1].map(|side| Pose { position: anchors[side].into(), rotation: DQuat::from_array(axes[side]) });
        let carrier = &self.bodies[carrier];
        let frame = carrier.pose_from(DVec3::ZERO).of(&outer);
        let pivot = frame.of(&Pose { position: DVec3::X * shift[0], rotation: DQuat::from_rotation_x(turn[0]) });
        let (pose, axis) = (pivot.of(&inner.inverse()), frame.rotation * DVec3::X);
        let relative = Twist { linear: axis * shift[1], angular: axis * turn[1] };
        let velocity =
            (carrier.velocity.at(pivot.position - carrier.position) + relative).at(pose.position - pivot.position);
        let body = &mut self.bodies[moved];
        body.velocity = velocity;
        let (id, definition) = (body.id, body.definition.clone());
        self.edit(Edited { id, definition: &definition }, &Edit::Place(pose));
    }
}
