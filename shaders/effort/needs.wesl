// How a state's `effort` and `loads` are packed. `src/gpu/effort/needs.rs` has the same rules.
//
// From its lowest bits, `effort` has the effort that the body was granted, the level and the substeps that it asks for,
// and whether it is sunk, and tall. `loads` is as `packed_halves` gives it.

import package::buffers::read::parameters;
import package::common::maths::{halves_in, packed_halves};
import package::common::records::{Body, State};
import package::constants::MOST_SUBSTEPS_IN_A_STEP;

// As the model's.
struct Need {
    level: u32,
    substeps: u32,
    load: f32,
    drive: f32,
    is_sunk: bool,
    is_tall: bool,
}

const GRANTED_BITS = 0x7ffu;

// What it has in this step.
fn effort_of(state: State) -> u32 {
    let granted = state.effort & select(0u, GRANTED_BITS, parameters.effort_passes != 0u);
    return select(granted, parameters.substeps, granted == 0u);
}

fn with_granted(word: u32, effort: u32) -> u32 {
    return (word & ~GRANTED_BITS) | effort;
}

// Numbers of substeps have three binary digits, so that they do not follow every swing of a load. Those are the rungs.
fn rung_above(substeps: u32) -> u32 {
    let shift = firstLeadingBit(substeps | 4u) - 2u;
    return 4u * shift + ((substeps + (1u << shift) - 1u) >> shift);
}

fn substeps_on(rung: u32) -> u32 {
    return select((4u + rung % 4u) << (max(rung / 4u, 1u) - 1u), rung, rung < 4u);
}

fn need_of(state: State) -> Need {
    let loads = halves_in(state.loads);
    return Need((state.effort >> 11u) & 15u, substeps_on((state.effort >> 15u) & 63u), loads.x, loads.y, (state.effort & (1u << 21u)) != 0u, (state.effort >> 22u) != 0u);
}

// Gives `effort` and `loads`.
fn packed_need(need: Need, granted: u32) -> vec2<u32> {
    return vec2(granted | (need.level << 11u) | (rung_above(need.substeps) << 15u) | (u32(need.is_sunk) << 21u) | (u32(need.is_tall) << 22u), packed_halves(vec2(need.load, need.drive)));
}

// The level that it asks for, as far as the settings allow.
fn own_level(state: State) -> u32 {
    return min(need_of(state).level, parameters.level_cap);
}

// The least level with at least so many collision steps.
fn level_above(count: f32) -> u32 {
    return firstLeadingBit(2u * u32(ceil(clamp(count, 1.0, f32(MOST_SUBSTEPS_IN_A_STEP)))) - 1u);
}

// The level at which a body would not be fast.
fn level_to_be_slow(body: Body, state: State) -> u32 {
    let per_reach = parameters.time_step / (2.0 * body.outer_radius);
    let fall = abs(body.gravity_scale) * parameters.gravity_strength * parameters.time_step * per_reach;
    return level_above(max(length(state.linear) * per_reach, sqrt(fall)));
}
