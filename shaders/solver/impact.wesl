// What the kernels of an impact round share. A round marks the contacts that fire, counting them for each body; works
// out each one's impulse from the same velocities; and gathers.

import package::buffers::read::{parameters, ranges};
import package::solver::motion::motion_of;

// Impacts happen halfway through the substep's gravity; otherwise a bouncing ball would lose height.
fn impact_velocity(place: u32) -> mat2x3<f32> {
    let fall = parameters.gravity * (0.5 * parameters.substep * motion_of(place).gravity_scale);
    return mat2x3(motion_of(place).free_linear - fall, motion_of(place).free_angular);
}

// Where a contact is in the list of those that fire: a `kind` of 0 is for ball contacts, and 1 for manifolds.
fn fired_at(kind: u32, rank: u32) -> u32 {
    return select(rank, parameters.link_capacity - 1u - rank, kind == 1u);
}

// The number of impacts that each body's mass is divided among.
fn impact_shares(pair: vec2<u32>) -> vec2<f32> {
    return vec2(f32(ranges[pair.x].tally), f32(ranges[pair.y].tally));
}
