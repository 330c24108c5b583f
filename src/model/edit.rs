//! Changes to a running world, already checked. Both back ends apply them in the order given.

use glam::DVec3;

use super::{BodyDefinition, JointDefinition, JointState, Pose, RawState};

/// Poses are of the centre of mass and the principal axes. Every edit but `Restore` and `Watch` wakes the body.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Starts the body from its definition.
    Insert,
    Restore(Box<RawState>),
    Remove,
    /// Takes up a changed definition, and keeps the pose and the velocities.
    Redefine,
    /// Takes up a definition that differs only in what is reported.
    Watch,
    Place(Pose),
    /// Takes up another shape, and keeps its origin. The pose is that of its new principal axes along the old.
    Reshape(Pose),
    LinearVelocity(DVec3),
    AngularVelocity(DVec3),
    /// Sets both velocities to zero.
    Stop,
    /// A linear impulse at a point, or else through the centre of mass, and an angular one.
    Impulse {
        linear: DVec3,
        point: Option<DVec3>,
        angular: DVec3,
    },
    /// Sets the velocities that reach the pose in this many seconds, which is one of so many collision steps.
    Target(Pose, f64, u32),
    Wake,
}

/// The body that an edit is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edited<'a> {
    pub id: super::BodyId,
    pub definition: &'a BodyDefinition,
}

/// Every edit but `Restore` wakes the joint's bodies.
#[derive(Clone, Debug)]
pub(crate) enum JointEdit {
    Insert,
    Restore(Box<JointState>),
    Remove,
    /// Takes up changed limits, motor, spring and strength.
    Tune,
    /// The same, where only the plain force has changed.
    Force,
    /// For each body, the pose of its old principal axes along the new.
    Reshape([Pose; 2]),
    /// Moves its second body. Those that follow the first of a run do not depend on each other.
    Place {
        coordinate: f32,
        speed: f32,
        is_first: bool,
    },
}

/// The joint that an edit is for.
pub(crate) type EditedJoint<'a> = (u32, &'a JointDefinition);

/// All that pushes one body for the length of a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Push {
    /// N, through the centre of mass.
    pub force: DVec3,
    /// N m.
    pub torque: DVec3,
    /// N, at `point`.
    pub levered: DVec3,
    pub point: DVec3,
}

impl Push {
    pub fn add(&mut self, other: Self) {
        (self.force, self.torque) = (self.force + other.force, self.torque + other.torque);
        if other.levered != DVec3::ZERO {
            // The forces so far move to the new point, and leave their torque about it behind.
            self.torque += (self.point - other.point).cross(self.levered);
            (self.point, self.levered) = (other.point, self.levered + other.levered);
        }
    }
}

/// Throws the dynamic bodies near a point outwards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Blast {
    pub(crate) centre: DVec3,
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) filter: super::Filter,
}

impl Blast {
    /// A body whose centre of mass is at `centre` (m) gains `speed` (m/s), whatever its mass. The gain falls evenly to
    /// nothing at `radius` (m). A negative speed pulls inwards.
    pub fn new(centre: impl Into<[f32; 3]>, radius: f32, speed: f32) -> Self {
        Self { centre: centre.into().map(f64::from).into(), radius, speed, filter: Default::default() }
    }

    /// Acts in this numbered world. The default is 0.
    pub fn with_world(mut self, world: u32) -> Self {
        self.filter.world = world;
        self
    }

    /// Acts only on bodies in one of these collision groups, a bit for each.
    pub fn with_groups(mut self, groups: u32) -> Self {
        self.filter.groups = groups;
        self
    }
}
