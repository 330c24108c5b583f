//! Joints, and how they stand. Each locks some of six directions, and up to three of the rest are its coordinates.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::model::{JointDefinition, JointKind, JointState, Periods, Pose, status};

/// How a joint stands. Its bodies are in the order of `Joint::slots`.
pub struct Frame {
    /// Along the joint's own three axes, and then about them. The third is its axis.
    pub directions: [Twist; 6],
    /// From each centre of mass to the body's own anchor.
    pub arms: [DVec3; 2],
    /// From the second anchor to the first, and the turn by which the locked directions are out.
    pub error: Twist,
    pub coordinates: DVec3,
    /// The turn about the first axis that changes a ball joint's twist by a radian.
    pub twist_lever: f64,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub definition: JointDefinition,
    pub state: JointState,
    /// In the last substep: whether a damper still held a spring back. For a weld, whether it is still far from its load.
    pub is_creeping: bool,
}

impl Joint {
    pub fn new(definition: &JointDefinition, bodies: &[Body]) -> Self {
        let anchors = definition.anchors_at_zero();
        let angles = [0.0, f64::from(definition.starting_angle())];
        let local = [0, 1].map(|side| {
            let body = &bodies[definition.bodies[side].slot as usize];
            let rotation = definition.axes() * DQuat::from_rotation_x(angles[side]);
            let pose = Pose { position: body.shortest(anchors[side] - body.position), rotation };
            body.pose_from(body.position).inverse().of(&pose)
        });
        let state = JointState {
            anchors: local.map(|pose| pose.position.into()),
            axes: local.map(|pose| pose.rotation.into()),
            length: anchors[0].distance(anchors[1]),
            angle: angles[1],
            ..JointState::default()
        };
        Self { definition: definition.clone(), state, is_creeping: false }
    }

    /// The body that the coordinate moves comes first, as a contact's normal points to its first.
    pub fn slots(&self) -> [usize; 2] {
        [1, 0].map(|side| self.definition.bodies[side].slot as usize)
    }

    /// The numbers of the directions that it locks.
    pub fn locks(&self) -> &'static [usize] {
        match self.definition.kind {
            JointKind::Ball => &[0, 1, 2],
            JointKind::Hinge => &[0, 1, 2, 3, 4],
            JointKind::Slider => &[0, 1, 3, 4, 5],
            JointKind::Fixed => &[0, 1, 2, 3, 4, 5],
            JointKind::Distance => &[],
            JointKind::Wheel => &[1, 2, 4],
        }
    }

    /// The numbers of its coordinates' directions.
    pub fn coordinates(&self) -> [usize; 3] {
        let main = if matches!(self.definition.kind, JointKind::Slider | JointKind::Distance) { 2 } else { 5 };
        if self.definition.is_axial() { [main; 3] } else { [main, 3, 0] }
    }

    /// The rate of its first coordinate, by its bodies' velocities.
    pub fn speed(&self, frame: &Frame, bodies: &[Body]) -> f64 {
        let [first, second] = self.slots().map(|slot| bodies[slot].velocity);
        frame.directions[self.coordinates()[0]]
            .dot(first.at(frame.arms[0]) - second.at(frame.arms[1] + frame.error.linear))
    }

    /// Its armature takes up the velocity of a body that has been given one.
    pub fn take_up_launch(&mut self, bodies: &[Body]) {
        let [first, second] = self.slots().map(|slot| &bodies[slot]);
        if self.definition.armature() > 0.0 && (first.marks | second.marks) & (status::PLACED | status::LAUNCHED) != 0 {
            let frame =
                self.frame([first.rotation, second.rotation], first.position - second.position, &first.space.periods);
            self.state.rate = self.speed(&frame, bodies);
        }
    }

    /// `between` leads from the second centre of mass to the first.
    pub fn frame(&self, rotations: [DQuat; 2], between: DVec3, periods: &Periods) -> Frame {
        let arms = [0, 1].map(|side| rotations[side] * DVec3::from(self.state.anchors[1 - side]));
        let bases = [0, 1].map(|side| rotations[side] * DQuat::from_array(self.state.axes[1 - side]));
        let ([first_axis, second_axis], [spoke, up]) =
            [DVec3::X, DVec3::Y].map(|way| bases.map(|basis| basis * way)).into();
        let (apart, swing) = (periods.shortest(between + arms[0] - arms[1]), second_axis.cross(first_axis));
        let turned = bases[1].inverse() * bases[0];
        let turned = if turned.w < 0.0 { -turned } else { turned };
        let (twist, twist_lever) = (2.0 * turned.x.atan2(turned.w), 0.5 * (first_axis + second_axis).length());
        let counted_on = |angle: f64| angle - TAU * ((angle - self.state.angle) / TAU).round();
        let angle_about = |axis: DVec3, from: DVec3, to: DVec3| from.cross(to).dot(axis).atan2(from.dot(to));

        let rigid = bases[1] * (2.0 * turned.xyz());
        let (axis, side, twisted, coordinates) = match self.definition.kind {
            JointKind::Fixed => (second_axis, up, rigid, DVec3::ZERO),
            JointKind::Slider => (second_axis, up, rigid, DVec3::X * apart.dot(second_axis)),
            JointKind::Hinge => (second_axis, up, swing, DVec3::X * counted_on(twist)),
            JointKind::Ball => {
                let side = if twist_lever > 1e-4 { (first_axis + second_axis).normalize() } else { up };
                let square = swing.reject_from_normalized(side);
                let axis = if square.length() > 1e-6 { square.normalize() } else { across(side) };
                (axis, side, rigid, DVec3::new(swing.length().atan2(second_axis.dot(first_axis)), twist, 0.0))
            }
            JointKind::Distance => {
                let axis = apart.normalize_or(second_axis);
                (axis, across(axis), rigid, DVec3::X * (apart.length() - self.state.length))
            }
            JointKind::Wheel => {
                let axis = first_axis.reject_from_normalized(up).normalize_or(second_axis);
                let (spin, steering) = (angle_about(axis, up, spoke), angle_about(up, second_axis, axis));
                (axis, up, axis.cross(first_axis), DVec3::new(counted_on(spin), steering, apart.dot(up)))
            }
        };
        let axes = DMat3::from_cols(side, axis.cross(side), axis);
        Frame {
            directions: Twist::UNITS.map(|unit| Twist { linear: axes * unit.linear, angular: axes * unit.angular }),
            arms,
            error: Twist { linear: apart, angular: twisted },
            coordinates,
            twist_lever: if self.definition.kind == JointKind::Ball { twist_lever } else { 1.0 },
        }
    }
}

/// A direction square to a unit vector. Like the shaders, it takes -0 as positive.
fn across(unit: DVec3) -> DVec3 {
    unit.with_z(unit.z + 0.0).any_orthonormal_pair().0
}
