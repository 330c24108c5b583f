// What the kernels of an impact round share. A round marks the contacts that fire, counting them for each body; works
// out each one's impulse from the same velocities; and gathers.

import package::buffers::read::{adjacencies, motions, parameters};
import package::common::records::Packed;
import package::common::wrenches::number_of_manifold;
import package::effort::pace::pace;

// Impacts happen halfway through the substep's gravity; otherwise a bouncing ball would lose height.
fn impact_velocity(sorted_index: u32) -> mat2x3<f32> {
    let fall = parameters.gravity * (0.5 * pace.substep * motions[sorted_index].gravity_scale);
    return mat2x3(motions[sorted_index].free_linear - fall, motions[sorted_index].free_angular);
}

// Where a contact is in the list of those that fire: a `kind` of 0 is for ball contacts, and 1 for manifolds.
fn fired_at(kind: u32, rank: u32) -> u32 {
    return select(rank, number_of_manifold(rank), kind == 1u);
}

// The number of impacts that each body's mass is divided among.
fn impact_shares(pair: vec2<u32>) -> vec2<f32> {
    return vec2(f32(adjacencies[pair.x].kicks), f32(adjacencies[pair.y].kicks));
}

// What a mark has found of a contact that fires. Until its impulse is worked out, this waits where that will go: for a
// ball contact in its kick, and for a manifold in its wrench. One that does not fire has zeros there, and so no
// impulse.
struct Closing {
    rates: vec4<f32>,
    restitution: f32,
    friction: f32,
}

fn as_kick(closing: Closing) -> Packed {
    return Packed(closing.rates.x, closing.restitution, closing.friction);
}

fn closing_in_kick(kick: Packed) -> Closing {
    return Closing(vec4(kick.x), kick.y, kick.z);
}

fn as_wrench(closing: Closing) -> mat2x3<f32> {
    return mat2x3(vec3(closing.restitution, closing.friction, closing.rates.w), closing.rates.xyz);
}

fn closing_in_wrench(wrench: mat2x3<f32>) -> Closing {
    return Closing(vec4(wrench[1], wrench[0].z), wrench[0].x, wrench[0].y);
}
