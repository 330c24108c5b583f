//! The states of bodies, joints and contacts, to and from their saved forms.

use super::newest::{self as saved, Activity, Motion};
use super::twins::twins;
use crate::model::effort::{Need, OverlapWatch};
use crate::model::tuning::REST_TIME;
use crate::model::{JointState, RawContact, RawState, Rest, status};

twins!(struct RawContact, saved::Contact: slots, feature, normal, force, torque);
twins!(struct Need, saved::Need: collision_steps, substeps, load, drive, causes);

// The numbers that a saved motion has. Were the engine's to change, they would have to be converted below.
const _: () = assert!(
    matches!([status::EMPTY, status::AWAKE, status::ASLEEP, status::SET_ASIDE], [0, 1, 2, 3])
        && matches!([status::PLACED, status::DISTURBED], [1, 2])
        && status::TICK == 1.0 / 64.0
);

impl From<RawState> for saved::State {
    fn from(state: RawState) -> Self {
        let RawState { ticks, offset, rotation, linear, angular, status, marks, rest, island, need } = state;
        let activity = match rest.activity {
            _ if status == status::ASLEEP => Activity::Sleeping(rest.contacts),
            status::RESTING => Activity::Resting(rest.time),
            status::IDLE => Activity::Idle,
            _ => Activity::Moving,
        };
        let motion = Motion { ticks, offset, rotation, linear, angular, status, marks };
        Self { motion, activity, island, need: need.into(), drift: rest.drift }
    }
}

impl From<saved::State> for RawState {
    fn from(saved::State { motion, activity, island, need, drift }: saved::State) -> Self {
        let Motion { ticks, offset, rotation, linear, angular, status, marks } = motion;
        let rest = match activity {
            Activity::Moving => Rest::default(),
            Activity::Idle => Rest { activity: status::IDLE, ..Rest::default() },
            Activity::Resting(time) => Rest { activity: status::RESTING, time, ..Rest::default() },
            Activity::Sleeping(contacts) => {
                Rest { activity: status::RESTING, time: REST_TIME, contacts, ..Rest::default() }
            }
        };
        Self {
            ticks,
            offset,
            rotation,
            linear,
            angular,
            status,
            marks,
            rest: Rest { drift, ..rest },
            island,
            need: need.into(),
        }
    }
}

impl From<JointState> for saved::JointState {
    fn from(
        JointState { anchors, axes, length, angle, force, torque, axial, tension, is_broken, rate: _ }: JointState,
    ) -> Self {
        Self { anchors, axes, length, angle, force, torque, axial: axial[0], tension, is_broken }
    }
}

impl saved::JointState {
    /// With the loads along its other coordinates, and its armature's rate.
    pub fn with_loads(self, [turn, suspension]: [[f64; 3]; 2], rate: f64) -> JointState {
        let Self { anchors, axes, length, angle, force, torque, axial, tension, is_broken } = self;
        JointState {
            anchors,
            axes,
            length,
            angle,
            force,
            torque,
            axial: [axial, turn, suspension],
            tension,
            rate,
            is_broken,
        }
    }
}

impl From<OverlapWatch> for saved::OverlapWatch {
    fn from(OverlapWatch { soft_steps, soft_overlap, worst, deepest: _ }: OverlapWatch) -> Self {
        Self { soft_steps, soft_overlap, worst }
    }
}

impl From<saved::OverlapWatch> for OverlapWatch {
    fn from(saved::OverlapWatch { soft_steps, soft_overlap, worst }: saved::OverlapWatch) -> Self {
        Self { soft_steps, soft_overlap, worst, deepest: 0.0 }
    }
}
