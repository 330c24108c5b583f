//! Version 1 of a saved world, and of the run in its note. These structures are frozen: Borsh encodes their fields in
//! order and numbers their variants from 0. They use no type of the engine's.
//!
//! Units are SI. An id is its generation times 2³², plus its slot.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};

/// Begins a note that holds a `Run`.
pub const RUN_MARK: &[u8] = b"jostle run 1\n";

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
    pub note: Vec<u8>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Definitions {
    pub settings: Settings,
    /// The time, and the number of steps, when the time step was last set.
    pub epoch: (f64, u64),
    pub shapes: Vec<SharedShape>,
    /// By slot, with its generation.
    pub bodies: Vec<(u32, Option<Body>)>,
    pub joints: Vec<(u32, Option<Joint>)>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Settings {
    pub gravity: [f32; 3],
    pub time_step: f64,
    pub substeps: u32,
    pub sleep: bool,
    pub restitution_threshold: Option<f32>,
    pub contact_capacity: Option<u32>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum Shape {
    Sphere(f32),
    Box([f32; 3]),
    Plane,
    /// The radius and the half height, as for a cylinder.
    Capsule(f32, f32),
    Cylinder(f32, f32),
    /// An index into the list of shared shapes.
    Shared(u32),
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub enum SharedShape {
    Hull(Vec<[f32; 3]>, Vec<[u8; 3]>),
    Mesh(Vec<[[f32; 3]; 3]>),
    /// Each part, with its position and rotation. Those that are shared come earlier in the list.
    Compound(Vec<(Shape, [f32; 3], [f32; 4])>),
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum BodyKind {
    Dynamic,
    Static,
    Kinematic,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum Amount {
    Density(f32),
    Mass(f32),
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Body {
    pub kind: BodyKind,
    pub shape: Shape,
    pub amount: Amount,
    pub position: [f64; 3],
    pub rotation: [f32; 4],
    pub linear_velocity: [f32; 3],
    pub angular_velocity: [f32; 3],
    pub friction: f32,
    pub restitution: f32,
    pub rolling_friction: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub surface_velocity: [f32; 3],
    pub world: u32,
    pub groups: u32,
    pub collides_with: u32,
    pub is_sensor: bool,
    pub has_contact_events: bool,
    pub has_contact_force: bool,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum JointKind {
    Ball,
    Hinge,
    Slider,
    Fixed,
    Distance,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Joint {
    pub kind: JointKind,
    pub bodies: [u64; 2],
    pub anchors: [[f64; 3]; 2],
    pub axis: [f32; 3],
    pub limits: Option<[f32; 2]>,
    /// Speed and greatest force; stiffness and damping.
    pub motor: [f32; 2],
    pub spring: [f32; 2],
    pub break_force: Option<f32>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct State {
    pub motion: Motion,
    /// For a sleeper, its number of contacts. Otherwise zero if it moves, negative if it is idle, or its time at rest.
    pub rest_time: f64,
    /// One more than the lowest slot of its island, if any of that may be asleep; otherwise zero.
    pub island: u32,
}

/// Of the centre of mass and the principal axes.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Motion {
    /// The position is `ticks / 64 + offset`.
    pub ticks: [i32; 3],
    pub offset: [f64; 3],
    pub rotation: [f64; 4],
    pub linear: [f64; 3],
    pub angular: [f64; 3],
    /// 0 for an empty slot, 1 awake, 2 asleep, 3 set aside.
    pub status: u32,
    /// Since the last step: 1 if it was placed, plus 2 if it was edited.
    pub marks: u32,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct JointState {
    /// Along each body's principal axes.
    pub anchors: [[f64; 3]; 2],
    pub axes: [[f64; 4]; 2],
    /// Between the anchors at the start; a hinge's last angle.
    pub length: f64,
    pub angle: f64,
    /// On the second body: from the locked directions, and along the coordinate from the limits, motor and spring.
    pub force: [f64; 3],
    pub torque: [f64; 3],
    pub axial: [f64; 3],
    pub tension: f64,
    pub is_broken: bool,
}

/// A warm start.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Contact {
    pub slots: [u32; 2],
    /// The node of the second shape's tree, plus that of the first's times 2²².
    pub feature: u32,
    /// Zero for a ball contact from the GPU, whose torque is then that of rolling friction alone.
    pub normal: [f64; 3],
    /// On the first body, and about its centre of mass.
    pub force: [f64; 3],
    pub torque: [f64; 3],
}

/// What waits for the next step.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct StepInputs {
    /// By slot: the force, the torque, the force at a point, and that point.
    pub pushes: Vec<(u32, [[f64; 3]; 4])>,
    /// The bodies that have a target, and those that had one in the last step.
    pub aiming: Vec<u64>,
    pub arrived: Vec<u64>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Touch {
    pub bodies: [u64; 2],
    pub is_sensed: bool,
    pub has_events: bool,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    /// Along the normal, and across it.
    pub forces: [[f32; 3]; 2],
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Run {
    pub script: Script,
    /// The numbers of the emitted bodies by their ids, and that of the next.
    pub numbers: BTreeMap<u64, u64>,
    pub next_number: u64,
    pub patterns: Patterns,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Script {
    /// With their times, the last first.
    pub cues: Vec<(f64, Action)>,
    pub emitters: Vec<Emitter>,
    pub sinks: Vec<Sink>,
    /// Each name, and the single bodies that have it.
    pub names: Vec<(String, Vec<u64>)>,
}

/// By emitter: the body that it copies.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Patterns {
    pub shapes: Vec<SharedShape>,
    pub bodies: Vec<Body>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum Action {
    Remove(u64),
    /// Linear and angular velocity.
    Move(u64, [f32; 3], [f32; 3]),
    Convey(u64, [f32; 3]),
    /// A joint's speed and greatest force.
    Drive(u64, f32, f32),
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Emitter {
    pub half_extents: [f64; 3],
    pub is_round: bool,
    pub sizes: [f64; 2],
    /// The state of its random numbers.
    pub random: u64,
    pub count: Option<u64>,
    pub rate: f64,
    /// The start and the stop.
    pub times: [f64; 2],
    pub made: u64,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Sink {
    pub name: String,
    pub bodies: Vec<u64>,
    pub count: u64,
    pub mass: f64,
    /// The time and the mass so far, at every `2^thinning`-th removal.
    pub samples: Vec<[f64; 2]>,
    pub thinning: u8,
}
