// Reads what a manifold or a joint hands to the gathers, in world axes: the impulse on its first body, and the angular
// impulse on each. Joints count from `parameters.manifold_capacity`.
//
// That is five pairs of floats, of which a body needs three: the impulse's x and y; and for each body, the x and y of its
// angular impulse, and then the z of that and of the impulse.

import package::buffers::read::{parameters, wrenches};
import package::common::words::from_duo;
import package::constants::WRENCH_RECORDS;

// `side` is 0 for the first body and 1 for the second. The linear impulse is the first's in either case.
fn wrench_at(index: u32, side: u32) -> mat2x3<f32> {
    let start = WRENCH_RECORDS * index;
    let heights = from_duo(wrenches[start + 2u + 2u * side]);
    return mat2x3(vec3(from_duo(wrenches[start]), heights.y), vec3(from_duo(wrenches[start + 1u + 2u * side]), heights.x));
}

fn impulse_at(index: u32) -> vec3<f32> {
    return wrench_at(index, 0u)[0];
}

// Manifolds count from `parameters.ball_capacity`.
fn roll_record(contact: u32) -> u32 {
    return parameters.rolls + 2u * contact;
}

// The rolling torque, and the greatest for each unit of normal impulse.
fn roll_of(contact: u32) -> vec4<f32> {
    return vec4(from_duo(wrenches[roll_record(contact)]), from_duo(wrenches[roll_record(contact) + 1u]));
}
