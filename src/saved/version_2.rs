//! Version 2 of a saved world, frozen as version 1 is, and the migration from that.

use borsh::{BorshDeserialize, BorshSerialize};

use super::version_1 as old;
pub use super::version_1::{
    Amount, Body, BodyKind, Contact, Definitions, Joint, JointKind, JointState, Motion, Patterns, Script, Settings,
    Shape, SharedShape, StepInputs, Touch,
};
#[cfg(feature = "scene")]
pub use super::version_1::{Emitter, Sink};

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
}

#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Effort {
    /// The parts that the last step's overlap asks for.
    pub parts: u32,
    /// The steps in a row that have had too deep an overlap, and the least of those overlaps.
    pub soft_steps: u32,
    pub soft_overlap: f32,
    /// The deepest that has lasted, or zero.
    pub worst: f32,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct State {
    pub motion: Motion,
    pub activity: Activity,
    /// One more than the lowest slot of its island, if any of that may be asleep; otherwise zero.
    pub island: u32,
    /// How many times its own inertia it has.
    pub brace: f64,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum Activity {
    Moving,
    Idle,
    /// For so many seconds.
    Resting(f64),
    /// With so many contacts and joints.
    Sleeping(u32),
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Run {
    pub script: Script,
    pub patterns: Patterns,
    /// The number of bodies that the scene started with.
    pub listed: u64,
}

impl From<old::State> for State {
    fn from(old::State { motion, rest_time, island }: old::State) -> Self {
        let activity = match rest_time {
            _ if motion.status == 2 => Activity::Sleeping(rest_time as u32),
            ..0.0 => Activity::Idle,
            0.0 => Activity::Moving,
            _ => Activity::Resting(rest_time),
        };
        Self { motion, activity, island, brace: 1.0 }
    }
}

impl From<old::World> for World {
    fn from(world: old::World) -> Self {
        let old::World { definitions, steps, states, joint_states, contacts, orders, touches, note } = world;
        let run: Option<old::Run> = note.strip_prefix(old::RUN_MARK).and_then(|bytes| borsh::from_slice(bytes).ok());
        let listed = run.as_ref().map_or(definitions.bodies.len() as u64, |run| {
            run.script.emitters.iter().fold(run.next_number, |left, emitter| left.saturating_sub(emitter.made))
        });
        // Bodies keep the numbers that their run gave them. Those that the user inserted had none of their own.
        let mut next_serial = run.as_ref().map_or(listed, |run| run.next_number);
        let serial = |(slot, (generation, body)): (u64, &(u32, Option<Body>))| match run
            .as_ref()
            .and_then(|run| run.numbers.get(&(u64::from(*generation) << 32 | slot)))
        {
            Some(&number) => number,
            None if slot < listed && *generation == u32::from(body.is_none()) => slot,
            None if body.is_none() => u64::MAX,
            None => {
                next_serial = next_serial.saturating_add(1);
                next_serial - 1
            }
        };
        let serials = (0..).zip(&definitions.bodies).map(serial).collect();
        Self {
            definitions,
            steps,
            states: states.into_iter().map(State::from).collect(),
            joint_states,
            contacts,
            orders,
            touches,
            note: if run.is_some() { Vec::new() } else { note },
            serials,
            next_serial,
            run: run.map(|run| Run { script: run.script, patterns: run.patterns, listed }),
            overlap_limit: None,
            effort: Effort::default(),
        }
    }
}
