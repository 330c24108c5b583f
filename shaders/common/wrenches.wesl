// Reads `wrenches`. It holds several runs of records in pairs of floats, as the kernels that need them have no binding
// to spare: the manifolds' wrenches, the joints' and the links'; and in a world that has them, surface velocities,
// rolling torques and bonds, which `cohesion.wesl` reads.

import package::buffers::read::{parameters, wrenches};
import package::common::maths::has;
import package::constants::{CONVEYED, LINK_RECORDS, ROLL_RECORDS, SURFACE_RECORDS, WRENCH_RECORDS};

// A wrench is what a manifold or a joint hands to the gathers, in world axes. Of its five pairs a body needs three: the
// impulse's x and y; and for each body, the x and y of its angular impulse, and then the z of that and of the impulse.
//
// `side` is 0 for the first body and 1 for the second. The linear impulse is the first's in either case.
fn wrench_at(index: u32, side: u32) -> mat2x3<f32> {
    return wrench_from(WRENCH_RECORDS * index, side);
}

fn wrench_from(start: u32, side: u32) -> mat2x3<f32> {
    let heights = wrenches[start + 2u + 2u * side];
    return mat2x3(vec3(wrenches[start], heights.y), vec3(wrenches[start + 1u + 2u * side], heights.x));
}

fn impulse_at(index: u32) -> vec3<f32> {
    return wrench_at(index, 0u)[0];
}

// The index of a joint's wrench.
fn wrench_of_joint(index: u32) -> u32 {
    return parameters.manifold_capacity + index;
}

fn link_record(link: u32) -> u32 {
    return parameters.link_wrenches + LINK_RECORDS * link;
}

// The impulse that the last gather summed for an articulation's body.
fn gathered_of(link: u32) -> mat2x3<f32> {
    return wrench_from(link_record(link), 0u);
}

fn surface_record(index: u32) -> u32 {
    return parameters.surfaces + SURFACE_RECORDS * index;
}

// A manifold's first surface's velocity over its body, less the second's. Only a rim's has a part along the normal.
fn surface_velocity_of(index: u32, traits: u32) -> vec3<f32> {
    if has(traits, CONVEYED) {
        return vec3(wrenches[surface_record(index)], wrenches[surface_record(index) + 1u].x);
    }
    return vec3(0.0);
}

// What conveyors alone give to that, along the tangents.
fn belts_of(index: u32) -> vec2<f32> {
    return wrenches[surface_record(index) + 2u];
}

// Records that both kinds of contact have go by a number, which for a ball contact is its index.
fn number_of_manifold(index: u32) -> u32 {
    return parameters.ball_capacity + index;
}

fn roll_record(contact: u32) -> u32 {
    return parameters.rolls + ROLL_RECORDS * contact;
}

struct Roll {
    torque: vec3<f32>,
    // The greatest torque for each unit of normal impulse, m.
    lever: f32,
}

fn roll_of(contact: u32) -> Roll {
    let last = wrenches[roll_record(contact) + 1u];
    return Roll(vec3(wrenches[roll_record(contact)], last.x), last.y);
}
