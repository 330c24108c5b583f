mod axis;
mod checks;
mod drive;
mod state;

use std::sync::Arc;

pub(crate) use drive::Drive;
use glam::{DMat3, DQuat, DVec3, Vec3};
pub use state::JointReading;
pub(crate) use state::JointState;

use super::BodyId;

/// What a joint leaves free. Limits, motors and springs act on the one coordinate that is named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Any turn about a point. The coordinate is the swing of the axis away from where it started, rad.
    Ball,
    /// A turn about an axis. The coordinate is that angle, rad, counted on through whole turns.
    Hinge,
    /// A shift along an axis. The coordinate is that distance, m.
    Slider,
    /// Nothing.
    Fixed,
    /// All but the distance between two points. The coordinate is its change, m.
    Distance,
    /// A turn about an axle that can steer, and rise on a suspension. The coordinate is that turn, as a hinge's is.
    Wheel,
}

/// Everything needed to join two bodies, which then do not collide with each other.
///
/// Points and axes are in world space, as the bodies stand when the joint is inserted. The coordinate is that of the second
/// body against the first, and is zero then unless it is [given](Self::with_coordinate).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct JointDefinition {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    pub(crate) anchors: [[f64; 3]; 2],
    pub(crate) axis: [f32; 3],
    pub(crate) limits: Option<[f32; 2]>,
    /// Speed and greatest force.
    pub(crate) motor: Option<[f32; 2]>,
    /// Stiffness and damping.
    pub(crate) spring: [f32; 2],
    pub(crate) target: Option<f32>,
    pub(crate) twist_limits: Option<[f32; 2]>,
    /// A wheel's: the axis that it steers about and rises along; its spring and its travel; its angle and greatest
    /// torque.
    pub(crate) up: [f32; 3],
    pub(crate) suspension: Option<[[f32; 2]; 2]>,
    pub(crate) steering: Option<[f32; 2]>,
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
    pub(crate) along: axis::Axis,
    pub(crate) name: Option<Arc<str>>,
    /// Of the joint's id, once it has one.
    pub(crate) generation: u32,
}

impl JointDefinition {
    pub(crate) fn new(kind: JointKind, bodies: [BodyId; 2], anchors: [[f32; 3]; 2]) -> Self {
        let (anchors, axis) = (anchors.map(|anchor| anchor.map(f64::from)), [0.0, 1.0, 0.0]);
        Self {
            kind,
            bodies,
            anchors,
            axis,
            limits: None,
            motor: None,
            spring: [0.0; 2],
            target: None,
            twist_limits: None,
            up: [0.0, 1.0, 0.0],
            suspension: None,
            steering: None,
            break_force: None,
            break_torque: None,
            along: Default::default(),
            name: None,
            generation: 0,
        }
    }

    /// A [ball joint](JointKind::Ball) at `anchor`, m. Its axis is y.
    pub fn ball(bodies: [BodyId; 2], anchor: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Ball, bodies, [anchor.into(); 2])
    }

    /// A [hinge](JointKind::Hinge) through `anchor`, m.
    pub fn hinge(bodies: [BodyId; 2], anchor: impl Into<[f32; 3]>, axis: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Hinge, bodies, [anchor.into(); 2]).with_axis(axis)
    }

    /// A [slider](JointKind::Slider) through `anchor`, m.
    pub fn slider(bodies: [BodyId; 2], anchor: impl Into<[f32; 3]>, axis: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Slider, bodies, [anchor.into(); 2]).with_axis(axis)
    }

    /// A [weld](JointKind::Fixed) at `anchor`, m.
    pub fn fixed(bodies: [BodyId; 2], anchor: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Fixed, bodies, [anchor.into(); 2])
    }

    /// A [rod](JointKind::Distance) between a point of each body, m. Limits, a spring or a motor let its length change.
    pub fn distance(bodies: [BodyId; 2], anchors: [impl Into<[f32; 3]>; 2]) -> Self {
        Self::new(JointKind::Distance, bodies, anchors.map(Into::into))
    }

    /// A [wheel](JointKind::Wheel), the second body, on a chassis. Its hub is at `anchor` (m), and `up` is square to
    /// `axle`. It is a hinge until it gets [suspension](Self::with_suspension) or [steering](Self::with_steering), and a
    /// [motor](Self::with_motor) drives or brakes it.
    pub fn wheel(
        bodies: [BodyId; 2],
        anchor: impl Into<[f32; 3]>,
        axle: impl Into<[f32; 3]>,
        up: impl Into<[f32; 3]>,
    ) -> Self {
        Self { up: up.into(), ..Self::new(JointKind::Wheel, bodies, [anchor.into(); 2]).with_axis(axle) }
    }

    /// Moves the point on each body (m), for places far out where `f32` is too coarse.
    pub fn with_precise_anchors(self, anchors: [impl Into<[f64; 3]>; 2]) -> Self {
        Self { anchors: anchors.map(Into::into), ..self }
    }

    /// The axis, which need not have unit length.
    pub fn with_axis(self, axis: impl Into<[f32; 3]>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// Keeps the coordinate from `lower` to `upper`, rad or m. Either may be infinite.
    pub fn with_limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// Drives the coordinate at `speed` (rad/s or m/s) with at most `max_force` (N m or N). A speed of zero is a brake.
    pub fn with_motor(self, speed: f32, max_force: f32) -> Self {
        Self { motor: Some([speed, max_force]), ..self }
    }

    /// Pulls the coordinate to zero, or to its [target](Self::with_target): `stiffness` in N m/rad or N/m, `damping`
    /// in N m s/rad or N s/m.
    pub fn with_spring(self, stiffness: f32, damping: f32) -> Self {
        Self { spring: [stiffness, damping], ..self }
    }

    /// Makes a servo of the [spring](Self::with_spring), which then pulls the coordinate to `target`, rad or m. A
    /// [motor](Self::with_motor) is then no brake: its force caps the spring and the damper together, and the damper
    /// pulls towards its speed.
    pub fn with_target(self, target: f32) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Keeps a ball joint's turn about its own axis from `lower` to `upper`, rad, within half a turn either way.
    pub fn with_twist_limits(self, lower: f32, upper: f32) -> Self {
        Self { twist_limits: Some([lower, upper]), ..self }
    }

    /// Lets a wheel rise on a spring (N/m) and a damper (N s/m), from the lower to the upper end of `travel`, m.
    pub fn with_suspension(self, stiffness: f32, damping: f32, travel: [f32; 2]) -> Self {
        Self { suspension: Some([[stiffness, damping], travel]), ..self }
    }

    /// Turns a wheel to `angle` (rad) about its `up`, with at most `max_torque`, N m.
    pub fn with_steering(self, angle: f32, max_torque: f32) -> Self {
        Self { steering: Some([angle, max_torque]), ..self }
    }

    /// Names the joint, for the log and for [`World::joint_named`](crate::World::joint_named).
    pub fn with_name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Breaks the joint when the torque through it, about the second body's anchor, passes this, N m.
    pub fn with_break_torque(self, break_torque: f32) -> Self {
        Self { break_torque: Some(break_torque), ..self }
    }

    /// Breaks the joint when the force through it passes this, N.
    pub fn with_break_force(self, break_force: f32) -> Self {
        Self { break_force: Some(break_force), ..self }
    }

    /// What the joint leaves free.
    pub fn kind(&self) -> JointKind {
        self.kind
    }

    /// The two bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.bodies
    }

    /// The point on each body, in world space as it was given, m.
    pub fn anchors(&self) -> [[f64; 3]; 2] {
        self.anchors
    }

    /// The axis, as it was given.
    pub fn axis(&self) -> [f32; 3] {
        self.axis
    }

    /// The lower and the upper limit, rad or m.
    pub fn limits(&self) -> Option<[f32; 2]> {
        self.limits
    }

    /// The [motor](Self::with_motor)'s speed and greatest force.
    pub fn motor(&self) -> Option<[f32; 2]> {
        self.motor
    }

    /// The [spring](Self::with_spring)'s stiffness and damping; zero if there is none.
    pub fn spring(&self) -> [f32; 2] {
        self.spring
    }

    /// A servo's target, rad or m.
    pub fn target(&self) -> Option<f32> {
        self.target
    }

    /// The lower and the upper limit of a ball joint's twist, rad.
    pub fn twist_limits(&self) -> Option<[f32; 2]> {
        self.twist_limits
    }

    /// The axis that a wheel steers about, as it was given.
    pub fn up(&self) -> Option<[f32; 3]> {
        (self.kind == JointKind::Wheel).then_some(self.up)
    }

    /// A wheel's [suspension](Self::with_suspension): stiffness, damping and travel.
    pub fn suspension(&self) -> Option<(f32, f32, [f32; 2])> {
        self.suspension.map(|[[stiffness, damping], travel]| (stiffness, damping, travel))
    }

    /// A wheel's [steering](Self::with_steering): the angle and the greatest torque.
    pub fn steering(&self) -> Option<[f32; 2]> {
        self.steering
    }

    /// N.
    pub fn break_force(&self) -> Option<f32> {
        self.break_force
    }

    /// N m.
    pub fn break_torque(&self) -> Option<f32> {
        self.break_torque
    }

    /// The joint's name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Turns x onto the axis, and for a wheel y onto its `up`.
    pub(crate) fn axes(&self) -> DQuat {
        let [axis, up] = [self.axis, self.up].map(|vector| Vec3::from(vector).as_dvec3().normalize());
        if self.kind != JointKind::Wheel {
            return DQuat::from_rotation_arc(DVec3::X, axis);
        }
        let third = axis.cross(up).normalize();
        DQuat::from_mat3(&DMat3::from_cols(axis, third.cross(axis), third))
    }
}
