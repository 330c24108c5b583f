// What the kernels of an impact round share. A round marks the contacts that fire, counting them for each body; works
// out each one's impulse from the same velocities; and gathers.

import package::buffers::atomics::{counters, ranges};
import package::buffers::read::{iteration, parameters};
import package::common::records::Motion;
import package::solver::tally::tally;

// Once a round finds nothing, so would the rest of the substep's.
fn is_round_needed() -> bool {
    return iteration.sweep == 0u || atomicLoad(&counters.fired[max(iteration.index, 1u) - 1u]) != 0u;
}

fn has_round_fired() -> bool {
    return atomicLoad(&counters.fired[iteration.index]) != 0u;
}

// Impacts happen halfway through the substep's gravity; otherwise a bouncing ball would lose height.
fn impact_velocity(motion: Motion) -> mat2x3<f32> {
    let fall = parameters.gravity * (0.5 * parameters.substep * motion.gravity_scale);
    return mat2x3(motion.free_linear - fall, motion.free_angular);
}

// The rate at each point whose gap would close within the substep, and zero at the others.
fn hitting_rates(gaps: vec4<f32>, rates: vec4<f32>) -> vec4<f32> {
    return select(vec4(0.0), rates, max(gaps, vec4(0.0)) + parameters.substep * rates < vec4(0.0));
}

fn mark_impact(pair: vec2<u32>) {
    tally(pair.x);
    tally(pair.y);
    if !has_round_fired() {
        atomicStore(&counters.fired[iteration.index], 1u);
    }
}

// The number of impacts that each body's mass is divided among.
fn impact_shares(pair: vec2<u32>) -> vec2<f32> {
    return vec2(f32(atomicLoad(&ranges[pair.x].tally)), f32(atomicLoad(&ranges[pair.y].tally)));
}
