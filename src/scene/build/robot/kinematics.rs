//! Where a robot's links are, and how they move, for given coordinates and speeds.

use glam::{DQuat, DVec3};

use crate::model::Pose;
use crate::scene::format::robot::description::{Description, Freedom};

/// A frame in world space.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub pose: Pose,
    /// Of its origin, m/s.
    linear: DVec3,
    /// rad/s.
    pub angular: DVec3,
}

impl Motion {
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.linear + self.angular.cross(point - self.pose.position)
    }

    /// A frame that moves with it, and is at `pose` in world space.
    fn carrying(&self, pose: Pose) -> Self {
        Self { pose, linear: self.velocity_at(pose.position), ..*self }
    }
}

pub struct Motions {
    pub links: Vec<Motion>,
    /// By joint: its link's frame, moved by that link's joints up to this one.
    pub joints: Vec<Motion>,
}

impl Motions {
    pub fn new(robot: &Description, origin: Pose, coordinates: &[f64], speeds: &[f64]) -> Self {
        let (mut links, mut joints) = (vec![Motion { pose: origin, ..Motion::default() }], Vec::new());
        let moved = |mut own: Motion, index: usize| {
            let joint = &robot.joints[index];
            let (anchor, axis) = (own.pose.point(joint.anchor), own.pose.rotation * joint.axis);
            let (travel, Pose { position, rotation }) = (coordinates[index] - joint.zero, own.pose);
            match joint.freedom {
                Freedom::Slider => {
                    own = own.carrying(Pose { position: position + axis * travel, rotation });
                    own.linear += axis * speeds[index];
                }
                Freedom::Hinge | Freedom::Tendon => {
                    let turn = DQuat::from_axis_angle(axis, travel);
                    own =
                        own.carrying(Pose { position: anchor + turn * (position - anchor), rotation: turn * rotation });
                    own.linear += axis.cross(own.pose.position - anchor) * speeds[index];
                    own.angular += axis * speeds[index];
                }
                Freedom::Free | Freedom::Ball => {}
            }
            own
        };
        for (index, link) in robot.links.iter().enumerate().skip(1) {
            let parent = links[link.parent];
            let mut own = parent.carrying(parent.pose.of(&link.pose));
            while robot
                .joints
                .get(joints.len())
                .is_some_and(|next| next.link == index && next.freedom != Freedom::Tendon)
            {
                own = moved(own, joints.len());
                joints.push(own);
            }
            links.push(own);
        }
        // A tendon turns its own carrier, and no link.
        joints.extend((joints.len()..robot.joints.len()).map(|index| moved(links[robot.joints[index].link], index)));
        Self { links, joints }
    }
}
