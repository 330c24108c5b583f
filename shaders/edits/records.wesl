// The records of what the host changes.

import package::common::records::{Body, Material, State};

// The edits, blasts or queries that one dispatch takes.
struct Round {
    start: u32,
    end: u32,
    padding: vec2<u32>,
}

struct Edit {
    body: Body,
    // The operands, in the fields that they are for. An impulse is as `impulse_in` reads it.
    state: State,
    material: Material,
    slot: u32,
    operation: u32,
    // The time in which a target is to be reached, s.
    time: f32,
}

// A force at the point `ticks`, `offset`, another through the centre of mass, and a torque.
struct Push {
    ticks: vec3<i32>,
    slot: u32,
    offset: vec4<f32>,
    levered: vec4<f32>,
    force: vec4<f32>,
    torque: vec4<f32>,
}
