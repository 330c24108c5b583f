//! Version 3 of a saved world, frozen as version 1 is, and the migration from version 2.
//!
//! What is new in bodies and joints is kept beside them, and only for those that have any of it.

use borsh::{BorshDeserialize, BorshSerialize};

pub use super::version_2::{
    Activity, Amount, Body, BodyKind, Contact, Definitions, Effort, Joint, JointKind, JointState, Motion, Patterns,
    Settings, Shape, SharedShape, State, StepInputs, Touch,
};
#[cfg(feature = "scene")]
pub use super::version_2::{Emitter, Sink};
use super::{version_1, version_2 as old};

/// Values that only some of a list have, each with its index, in order.
pub type Sparse<T> = Vec<(u32, T)>;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct World {
    pub definitions: Definitions,
    pub steps: u64,
    /// By slot, as the joints' are.
    pub states: Vec<State>,
    pub joint_states: Vec<JointState>,
    pub contacts: Vec<Contact>,
    pub orders: StepInputs,
    pub touches: Vec<Touch>,
    /// The user's own.
    pub note: Vec<u8>,
    /// By slot: the serial number of the last body to have it, or `u64::MAX` if that is not known.
    pub serials: Vec<u64>,
    pub next_serial: u64,
    pub run: Option<Run>,
    /// The rest of the settings.
    pub overlap_limit: Option<f32>,
    pub effort: Effort,
    pub body_extras: Sparse<BodyExtras>,
    pub joint_extras: Sparse<JointExtras>,
    /// Along a joint's second and third coordinate, as `JointState::axial` is along its first.
    pub joint_loads: Sparse<[[f64; 3]; 2]>,
    /// Those that the last step left unfinished.
    pub hits: Vec<Hit>,
    pub more_settings: MoreSettings,
    /// The compounds that are clumps, by their index among the shared shapes.
    pub clumps: Sparse<Clump>,
    /// By slot, as `BodyDefinition::entry`.
    pub entries: Vec<Option<u32>>,
    /// Each body that has a motion, and the time that this counts from.
    pub movers: Vec<(u64, f64)>,
    pub wall_maps: Vec<WallMap>,
    /// By touch: the torque on each body.
    pub touch_torques: Sparse<[[f32; 3]; 2]>,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct MoreSettings {
    pub is_z_up: bool,
    pub periodic: [Option<[f64; 2]>; 3],
    pub pairs: Vec<MaterialPair>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct MaterialPair {
    pub materials: [String; 2],
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub rolling_friction: Option<f32>,
    pub adhesion: f32,
    /// Surface tension, contact angle and volume.
    pub bridge: Option<[f32; 3]>,
}

/// The union of its balls. States are kept in these axes, so they are not worked out again.
#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Clump {
    pub volume: f64,
    pub centre_of_mass: [f64; 3],
    pub principal_axes: [f64; 4],
    /// For each kilogram.
    pub moments: [f64; 3],
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct WallMap {
    pub body: u64,
    pub start: f64,
    /// By triangle: the impulse along the normals and across them, and the first times the speed of sliding, all times
    /// 2⁸⁰.
    pub sums: Vec<[u128; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Phase {
    /// The start and the stop.
    pub times: [f64; 2],
    pub linear_velocity: [f32; 3],
    pub angular_velocity: [f32; 3],
    pub pivot: Option<[f64; 3]>,
    pub amplitude: [f32; 3],
    pub frequency: f32,
}

#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct BodyExtras {
    /// About the world's axes.
    pub locks: [bool; 3],
    /// With either, the state is that of the given centre of mass; with an inertia, along the body's own axes.
    pub inertia: Option<[f32; 3]>,
    pub centre_of_mass: Option<[f32; 3]>,
    pub hit_speed: Option<f32>,
    pub tag: u64,
    pub material: Option<String>,
    pub motion: Vec<Phase>,
}

#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct JointExtras {
    pub name: Option<String>,
    /// Whether a motor with no speed and no force was given, which leaves a servo limp.
    pub has_idle_motor: bool,
    pub target: Option<f32>,
    pub twist_limits: Option<[f32; 2]>,
    pub break_torque: Option<f32>,
    /// A hinge that has this axis to steer about is a wheel.
    pub up: Option<[f32; 3]>,
    /// Stiffness and damping, and the travel.
    pub suspension: Option<[[f32; 2]; 2]>,
    /// The angle and the greatest torque.
    pub steering: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Hit {
    pub bodies: [u64; 2],
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub speed: f32,
    pub impulse: f32,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Run {
    pub script: Script,
    pub patterns: Patterns,
    /// The number of bodies that the scene started with.
    pub listed: u64,
    pub pattern_extras: Sparse<BodyExtras>,
    /// These two are as the world's.
    pub clumps: Sparse<Clump>,
    pub entries: Vec<Option<u32>>,
    /// The last first. Their bodies follow the emitters' among the patterns, in this order.
    pub arrivals: Vec<Arrival>,
}

/// Bodies that have yet to enter.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Arrival {
    pub time: f64,
    pub bodies: u64,
    pub name: Option<String>,
    pub remove_at: Option<f64>,
    pub wall_map_from: Option<f64>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Script {
    /// With their times, the last first.
    pub cues: Vec<(f64, Action)>,
    pub emitters: Vec<version_1::Emitter>,
    pub sinks: Vec<version_1::Sink>,
    /// Each name, and the single bodies that have it.
    pub names: Vec<(String, Vec<u64>)>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum Action {
    Remove(u64),
    /// Linear and angular velocity.
    Move(u64, [f32; 3], [f32; 3]),
    Convey(u64, [f32; 3]),
    /// A joint's speed and greatest force.
    Drive(u64, f32, f32),
    /// A servo's target.
    Aim(u64, f32),
    /// Starts a wall map.
    Map(u64),
}

impl From<old::Run> for Run {
    fn from(old::Run { script, patterns, listed }: old::Run) -> Self {
        let cue = |(time, action): (f64, version_1::Action)| match action {
            version_1::Action::Remove(body) => (time, Action::Remove(body)),
            version_1::Action::Move(body, linear, angular) => (time, Action::Move(body, linear, angular)),
            version_1::Action::Convey(body, velocity) => (time, Action::Convey(body, velocity)),
            version_1::Action::Drive(joint, speed, force) => (time, Action::Drive(joint, speed, force)),
        };
        let version_1::Script { cues, emitters, sinks, names } = script;
        let script = Script { cues: cues.into_iter().map(cue).collect(), emitters, sinks, names };
        Self {
            script,
            patterns,
            listed,
            pattern_extras: Vec::new(),
            clumps: Vec::new(),
            entries: Vec::new(),
            arrivals: Vec::new(),
        }
    }
}

impl From<old::World> for World {
    fn from(world: old::World) -> Self {
        Self {
            definitions: world.definitions,
            steps: world.steps,
            states: world.states,
            joint_states: world.joint_states,
            contacts: world.contacts,
            orders: world.orders,
            touches: world.touches,
            note: world.note,
            serials: world.serials,
            next_serial: world.next_serial,
            run: world.run.map(Run::from),
            overlap_limit: world.overlap_limit,
            effort: world.effort,
            body_extras: Vec::new(),
            joint_extras: Vec::new(),
            joint_loads: Vec::new(),
            hits: Vec::new(),
            more_settings: MoreSettings::default(),
            clumps: Vec::new(),
            entries: Vec::new(),
            movers: Vec::new(),
            wall_maps: Vec::new(),
            touch_torques: Vec::new(),
        }
    }
}
