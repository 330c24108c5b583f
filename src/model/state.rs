use glam::{DQuat, DVec3};

use super::effort::Need;
use super::{JointState, Pose, status};

/// Whether a body takes part in the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyStatus {
    /// It takes part.
    Awake,
    /// It is at rest, and costs almost nothing until something wakes it.
    Asleep,
    /// It left the representable world or its motion stopped being finite. It keeps its last good state and touches
    /// nothing, until it is given a new pose.
    SetAside,
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The body's origin, m.
    pub position: [f32; 3],
    /// The same point, good to a nanometre however far out it is.
    pub precise_position: [f64; 3],
    /// A unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The velocity of the centre of mass, m/s.
    pub linear_velocity: [f32; 3],
    /// The spin in world axes, rad/s.
    pub angular_velocity: [f32; 3],
    /// Whether it takes part.
    pub status: BodyStatus,
}

impl BodyState {
    /// The position (m) and the rotation at `fraction` of the way from this state to a later one, for drawing between
    /// steps.
    pub fn interpolate(&self, later: &Self, fraction: f32) -> ([f32; 3], [f32; 4]) {
        let rotation = glam::Quat::from_array(self.rotation).lerp(glam::Quat::from_array(later.rotation), fraction);
        (glam::Vec3::from(self.position).lerp(later.position.into(), fraction).into(), rotation.into())
    }
}

/// How near a body is to sleep. The default is that of one that moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rest {
    /// `MOVING`, `IDLE` or `RESTING`.
    pub activity: u32,
    /// How long it has been resting, s, up to `REST_TIME`.
    pub time: f64,
    /// The contacts and joints that it had when it last fell asleep, and at least 1. They set a sleeper's stiffness.
    pub contacts: u32,
    /// Unless it moves: its translation, and its turn at its outer radius, that were too fast for rest. They are shares of
    /// the most that it may tremble by.
    pub drift: [[f64; 3]; 2],
}

/// Every bit of a slot's state on either back end: the centre of mass, and the principal axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RawState {
    pub ticks: [i32; 3],
    pub offset: [f64; 3],
    pub rotation: [f64; 4],
    pub linear: [f64; 3],
    pub angular: [f64; 3],
    pub status: u32,
    pub marks: u32,
    pub rest: Rest,
    /// One more than the lowest slot of its island, if any of that may be asleep; otherwise zero.
    pub island: u32,
    pub need: Need,
}

impl RawState {
    pub fn pose(&self) -> Pose {
        let position = DVec3::from(self.ticks.map(f64::from)) * status::TICK + DVec3::from(self.offset);
        Pose { position, rotation: DQuat::from_array(self.rotation) }
    }

    /// `principal` is the shape's.
    pub fn public(&self, principal: Option<Pose>) -> BodyState {
        let pose = principal.map_or(self.pose(), |principal| self.pose().of(&principal.inverse()));
        BodyState {
            position: pose.position.as_vec3().into(),
            precise_position: pose.position.into(),
            rotation: pose.rotation.as_quat().into(),
            linear_velocity: self.linear.map(|value| value as f32),
            angular_velocity: self.angular.map(|value| value as f32),
            status: match self.status {
                status::ASLEEP => BodyStatus::Asleep,
                status::SET_ASIDE => BodyStatus::SetAside,
                _ => BodyStatus::Awake,
            },
        }
    }
}

/// What a contact carried at the end of the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawContact {
    pub slots: [u32; 2],
    /// Which pieces of the two shapes touch.
    pub feature: u32,
    /// Zero for a ball contact from the GPU, whose torque is then that of rolling friction alone.
    pub normal: [f64; 3],
    /// On the first body, N, and about its centre of mass, N m.
    pub force: [f64; 3],
    pub torque: [f64; 3],
}

/// All that a back end knows and the definitions do not say.
#[derive(Clone, Debug, Default)]
pub(crate) struct RawWorld {
    pub steps: u64,
    /// By slot.
    pub states: Vec<RawState>,
    pub joints: Vec<JointState>,
    pub contacts: Vec<RawContact>,
}
