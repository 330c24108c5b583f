//! What happened in a step.

use glam::Vec3;

use super::{BodyId, JointId};

/// Something that happened in a step. See [`World::take_events`](crate::World::take_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to push each other, and one of them [asks for events](crate::BodyDefinition::with_contact_events).
    #[non_exhaustive]
    ContactBegan {
        /// The number of the step, from 1.
        step: u64,
        /// The lower id first.
        bodies: [BodyId; 2],
        /// Where they touch, m.
        point: [f32; 3],
        /// The unit normal, towards the first body.
        normal: [f32; 3],
        /// Along the normal, over the whole step, N s.
        impulse: f32,
    },
    /// Two such bodies came apart, or one was removed. Falling asleep ends nothing.
    #[non_exhaustive]
    ContactEnded {
        /// The number of the step, from 1.
        step: u64,
        /// The lower id first.
        bodies: [BodyId; 2],
        /// Where they last touched, m.
        point: [f32; 3],
        /// The last unit normal, towards the first body.
        normal: [f32; 3],
    },
    /// A body began to overlap a [sensor](crate::BodyDefinition::with_sensor), or will cross it within the step.
    #[non_exhaustive]
    SensorEntered {
        /// The number of the step, from 1.
        step: u64,
        /// The sensor.
        sensor: BodyId,
        /// The body.
        body: BodyId,
    },
    /// A body left a sensor, or one of the two was removed.
    #[non_exhaustive]
    SensorLeft {
        /// The number of the step, from 1.
        step: u64,
        /// The sensor.
        sensor: BodyId,
        /// The body.
        body: BodyId,
    },
    /// A joint gave way. It holds nothing from then on, and keeps its id until it is removed.
    #[non_exhaustive]
    JointBroke {
        /// The number of the step, from 1.
        step: u64,
        /// The joint.
        joint: JointId,
        /// The force through it as it broke, N.
        force: f32,
        /// The torque through it as it broke, N m.
        torque: f32,
    },
    /// Two bodies met, at no less than the speed that one of them [asks for](crate::BodyDefinition::with_hit_events). They
    /// may have been touching elsewhere already.
    #[non_exhaustive]
    Hit {
        /// The number of the step, from 1, in which the blow was over: that in which it began, or the next.
        step: u64,
        /// The lower id first.
        bodies: [BodyId; 2],
        /// Where they met, m.
        point: [f32; 3],
        /// The unit normal, towards the first body.
        normal: [f32; 3],
        /// How fast they were closing there, m/s.
        speed: f32,
        /// All that the blow gave along the normal, N s.
        impulse: f32,
    },
}

/// What a body's contacts did to it, averaged over a step, impacts included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactForce {
    /// The sum of the forces along the contacts' normals, N.
    pub normal: [f32; 3],
    /// The sum of the forces across them, N.
    pub friction: [f32; 3],
    /// Their torque about the body's origin, in world axes, N m.
    pub torque: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PairKind {
    /// Whether the two are near enough to go on touching with no load.
    Contact { is_near: bool },
    /// A contact that is asleep, with the load that it fell asleep with. Its point and normal are rough.
    Sleeping,
    /// The second body is a sensor.
    Sensed,
    /// A blow at a contact, of which the sighting has the whole impulse. It may have begun before the step, or go on
    /// after.
    Hit { speed: f32, is_early: bool, is_late: bool },
}

/// One contact of a body that is reported on, or one overlap with a sensor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairReport {
    pub bodies: [BodyId; 2],
    pub kind: PairKind,
    pub has_events: bool,
    pub point: Vec3,
    pub normal: Vec3,
    /// On the first body, over the step, N s.
    pub impulse: Vec3,
    /// On each body about its origin, likewise, N m s.
    pub torques: [Vec3; 2],
}

/// What a back end has to tell, in the order that it happened.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Step(StepEvents),
    /// Which bodies of a spawn had room.
    Room(Vec<bool>),
}

/// What a back end has to tell of a completed step, or part of one, in any order.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepEvents {
    pub step: u64,
    /// That of the whole step.
    pub time_step: f64,
    pub part: super::CollisionStep,
    /// The deepest lasting overlap beyond the limit, of the bodies that got fewer substeps than they asked for, as a share
    /// of the smaller body's width.
    pub overlap: f32,
    pub pair_reports: Vec<PairReport>,
    /// Each broken joint, with its force and its torque.
    pub breaks: Vec<(JointId, [f32; 2])>,
}

impl StepEvents {
    /// Takes in the next part of a step. A first part starts afresh, but for the joints that broke in a step that
    /// failed.
    pub fn add(&mut self, mut next: Self) {
        next.breaks.append(&mut self.breaks);
        if next.part.index > 0 {
            self.pair_reports.append(&mut next.pair_reports);
            next.pair_reports = std::mem::take(&mut self.pair_reports);
        }
        *self = next;
    }
}

/// The impulse of a hit at `speed`. That of the iterations is corrected for the speed which gravity added after the
/// meeting.
pub(crate) fn whole_blow(speed: f32, [impacts, iterations, fallen]: [f32; 3]) -> f32 {
    if speed > 0.0 { impacts + iterations * speed / (speed + fallen).max(0.5 * speed) } else { 0.0 }
}
