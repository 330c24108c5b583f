// The lengths of an island's collision steps and substeps, and what follows from them.
//
// An *effort* is the substeps in each collision step, and above them the *level*: the base 2 logarithm of the number of
// collision steps. A kernel takes the pace of its body, contact or joint before it reads `pace`.

import package::buffers::read::{adjacencies, iteration, motions, parameters, states};
import package::common::maths::has;
import package::common::records::State;
import package::constants::{EFFORT_LEVEL_SHIFT, EXERTED};
import package::effort::needs::effort_of;
import package::solver::records::Progress;
import package::tuning::{ITERATIONS, RECOVERY_STEPS};

struct Pace {
    // Of a collision step, and of a substep.
    time_step: f32,
    substep: f32,
    substeps: u32,
    // The time from the start of the collision step to that of this substep, or to its end.
    elapsed: f32,
    // These three are as in `src/model/softness.rs`.
    compliance: f32,
    recovery: f32,
    fall: f32,
}

var<private> pace: Pace;

fn effort_with(level: u32, substeps: u32) -> u32 {
    return (level << EFFORT_LEVEL_SHIFT) | substeps;
}

fn level_in(effort: u32) -> u32 {
    return effort >> EFFORT_LEVEL_SHIFT;
}

fn substeps_in(effort: u32) -> u32 {
    return effort & ((1u << EFFORT_LEVEL_SHIFT) - 1u);
}

// Of two bodies that act on each other, one that stands still in this collision step has no more than the other.
fn effort_of_slots(slots: vec2<u32>) -> u32 {
    return max(effort_of(states[slots.x]), effort_of(states[slots.y]));
}

fn effort_of_bodies(sorted_indices: vec2<u32>) -> u32 {
    return max(adjacencies[sorted_indices.x].effort, adjacencies[sorted_indices.y].effort);
}

// Most contacts are spared a look at their bodies.
fn effort_of_contact(traits: u32, sorted_indices: vec2<u32>) -> u32 {
    if has(traits, EXERTED) {
        return effort_of_bodies(sorted_indices);
    }
    return parameters.substeps;
}

// Sets just the time step, which is all that finding contacts needs.
fn take_level(level: u32) {
    pace.time_step = parameters.time_step * bitcast<f32>((127u - level) << 23u);
}

// Outside the substeps.
fn take_pace(effort: u32) {
    take_level(level_in(effort));
    pace.substeps = substeps_in(effort);
    pace.substep = pace.time_step / f32(pace.substeps);
    pace.elapsed = pace.time_step;
    let share = 1.0 / (RECOVERY_STEPS * f32(pace.substeps) + 1.0);
    pace.compliance = share * parameters.softness;
    pace.recovery = share / pace.substep;
    pace.fall = parameters.gravity_strength * pace.substep;
}

// Islands take their substeps side by side, and each stops after its last. False if that is past.
fn take_substep(effort: u32) -> bool {
    take_pace(effort);
    pace.elapsed = pace.substep * f32(substep_number());
    return substep_number() < pace.substeps;
}

fn substep_number() -> u32 {
    return iteration.index / ITERATIONS;
}

fn is_last_substep() -> bool {
    return substep_number() + 1u == pace.substeps;
}

// Whether a body's last collision step of the step is the present one.
fn ends_step(state: State) -> bool {
    return parameters.collision_step + (parameters.collision_steps >> level_in(effort_of(state))) == parameters.collision_steps;
}

// How far a body has come. One that contacts cannot move is seen by islands at different times, and keeps its rates.
fn progress_of(sorted_index: u32) -> Progress {
    let kept = motions[sorted_index].progress;
    let scale = select(1.0, pace.elapsed, kept.linear_decay < 0.0);
    return Progress(scale * kept.translation, 1.0, scale * kept.turn, 1.0);
}
