use glam::{DQuat, DVec3};

use super::{BodyId, Result, validate};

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
}

/// Everything needed to join two bodies, which then do not collide with each other.
///
/// Points and axes are in world space, as the bodies stand when the joint is inserted. The coordinate is zero then, and
/// is that of the second body against the first.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct JointDefinition {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    pub(crate) anchors: [[f64; 3]; 2],
    pub(crate) axis: [f32; 3],
    pub(crate) limits: Option<[f32; 2]>,
    /// Speed and greatest force.
    pub(crate) motor: [f32; 2],
    /// Stiffness and damping.
    pub(crate) spring: [f32; 2],
    pub(crate) break_force: Option<f32>,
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
            motor: [0.0; 2],
            spring: [0.0; 2],
            break_force: None,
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
        Self { motor: [speed, max_force], ..self }
    }

    /// Pulls the coordinate towards zero: `stiffness` in N m/rad or N/m, `damping` in N m s/rad or N s/m.
    pub fn with_spring(self, stiffness: f32, damping: f32) -> Self {
        Self { spring: [stiffness, damping], ..self }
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

    /// Checks every value that does not depend on a world.
    pub fn validate(&self) -> Result<()> {
        if self.bodies[0] == self.bodies[1] {
            return Err(validate::invalid("bodies", "must be two different bodies"));
        }
        self.anchors.into_iter().try_for_each(|anchor| validate::vector("anchor", anchor, validate::POSITION))?;
        validate::direction("axis", self.axis)?;
        if let Some([lower, upper]) = self.limits.filter(|[lower, upper]| {
            lower.partial_cmp(upper).is_none_or(std::cmp::Ordering::is_gt) || *lower > 1e9 || *upper < -1e9
        }) {
            return Err(validate::invalid(
                "limits",
                format!("must be a lower number and then an upper, not [{lower}, {upper}]"),
            ));
        }
        let strength = 0.0..=f64::INFINITY;
        validate::number("motor_speed", self.motor[0], validate::RATE)?;
        validate::number("max_motor_force", self.motor[1], strength.clone())?;
        validate::number("stiffness", self.spring[0], 0.0..=1e20)?;
        validate::number("damping", self.spring[1], 0.0..=1e20)?;
        validate::number("break_force", self.break_force.unwrap_or(0.0), strength)?;
        let extras = [
            ("limits", self.limits.is_some()),
            ("max_motor_force", self.motor[1] > 0.0),
            ("stiffness", self.spring != [0.0; 2]),
        ];
        match extras.into_iter().find(|extra| extra.1 && self.kind == JointKind::Fixed) {
            Some((name, _)) => Err(validate::invalid(name, "does not apply to a fixed joint")),
            None => Ok(()),
        }
    }

    /// The limits in force: a plain rod keeps its length, and a swing has no lower end.
    pub(crate) fn range(&self) -> [f32; 2] {
        let is_rod = self.kind == JointKind::Distance && self.motor[1] == 0.0 && self.spring == [0.0; 2];
        let [lower, upper] = self.limits.unwrap_or(if is_rod { [0.0; 2] } else { [-1e12, 1e12] });
        [if self.kind == JointKind::Ball && lower <= 0.0 { -1e12 } else { lower.max(-1e12) }, upper.min(1e12)]
    }

    /// Turns x onto the axis.
    pub(crate) fn axes(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::X, glam::Vec3::from(self.axis).as_dvec3().normalize())
    }
}

/// What a joint carries from step to step. Anchors and axes are in each body's principal axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointState {
    pub anchors: [[f64; 3]; 2],
    pub axes: [[f64; 4]; 2],
    /// Between the anchors at the start, m.
    pub length: f64,
    /// The last angle of a hinge, rad.
    pub angle: f64,
    /// On the second body, from the locked directions, in world axes: N and N m.
    pub force: [f64; 3],
    pub torque: [f64; 3],
    /// Along the coordinate, from the limits, the motor and the spring.
    pub axial: [f64; 3],
    /// The size of the whole force, N.
    pub tension: f64,
    pub is_broken: bool,
}
