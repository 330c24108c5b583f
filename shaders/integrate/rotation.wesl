// How a body turns, and how it answers a torque.

import package::common::maths::{
    axes_of, compose, greatest, greatest_axis, has, inverse_inertia_of, least, locks_of, median, quaternion_of, rotate,
    unrotate,
};
import package::common::records::{Body, State};
import package::constants::LOCKED;
import package::solver::records::Mass;
import package::tuning::{LOCKED_INERTIA, TUMBLE_TURN};

// The new rotation of a body whose angular momentum is constant in world axes.
//
// The motion is split into a turn about the momentum and turns about two of the body's axes. Each is exact, so the
// momentum is kept exactly and the energy does not drift.
fn tumbled(start: vec4<f32>, inverse_inertia: vec3<f32>, turn: vec3<f32>, parts: u32) -> vec4<f32> {
    // Momenta are divided by the middle moment of inertia, which keeps them in range.
    let ratios = inverse_inertia / median(inverse_inertia);
    let action = rotate(start, unrotate(start, turn) / ratios);
    let excess = (ratios - 1.0) / f32(parts);
    let quick = greatest_axis(ratios) * excess;
    let slow = greatest_axis(-ratios) * excess * 0.5;

    var rotation = start;
    for (var part = 0u; part < 3u * parts; part++) {
        rotation = compose(rotation, quaternion_of(select(slow, quick, part % 3u == 1u) * unrotate(rotation, action)));
    }
    return normalize(compose(quaternion_of(action), rotation));
}

// The same, with the spin that the body then has.
fn tumble(state: ptr<function, State>, inverse_inertia: vec3<f32>, turn: vec3<f32>, parts: u32) {
    let start = (*state).rotation;
    let ratios = inverse_inertia / median(inverse_inertia);
    let momentum = rotate(start, unrotate(start, (*state).angular) / ratios);
    let rotation = tumbled(start, inverse_inertia, turn, parts);
    (*state).rotation = rotation;
    (*state).angular = rotate(rotation, ratios * unrotate(rotation, momentum));
}

// It takes the turn in as many parts as keep its energy. A body that is locked about some axes just keeps its spin about
// the others.
fn turn_body(state: ptr<function, State>, body: Body, turn: vec3<f32>, least_parts: u32) {
    let locks = locks_of(body.flags);
    if least(body.inverse_inertia) < greatest(body.inverse_inertia) && !any(locks) && any(turn != vec3(0.0)) {
        let parts = u32(ceil(clamp(length(turn) / TUMBLE_TURN, 1.0, 256.0)));
        tumble(state, body.inverse_inertia, turn, max(1u << (32u - countLeadingZeros(parts - 1u)), least_parts));
    } else {
        (*state).rotation = normalize(compose(quaternion_of(select(turn, vec3(0.0), locks)), (*state).rotation));
        (*state).angular = select((*state).angular, vec3(0.0), locks);
    }
}

// An inverse inertia, with one axis held if `is_locked`.
fn held_about(inverse: mat3x3<f32>, axis: vec3<f32>, is_locked: bool) -> mat3x3<f32> {
    let spin = inverse * axis;
    let share = spin * (f32(is_locked) / max(dot(axis, spin), 1e-37));
    return inverse - mat3x3(spin * share.x, spin * share.y, spin * share.z);
}

fn locked(mass: Mass, locks: vec3<bool>, slowest: f32) -> Mass {
    var inverse = held_about(inverse_inertia_of(mass), vec3(1.0, 0.0, 0.0), locks.x);
    inverse = held_about(held_about(inverse, vec3(0.0, 1.0, 0.0), locks.y), vec3(0.0, 0.0, 1.0), locks.z);
    let diagonal = select(vec3(inverse[0].x, inverse[1].y, inverse[2].z), vec3(slowest / LOCKED_INERTIA), locks);
    let products = select(vec3(inverse[1].z, inverse[0].z, inverse[0].y), vec3(0.0), locks.yzx | locks.zxy);
    return Mass(diagonal, mass.inverse_mass, products, mass.contacts);
}

// Turning only what differs from the middle moment keeps a ball's or a cube's tensor exactly diagonal.
fn mass_of(inverse_inertia: vec3<f32>, rotation: vec4<f32>, inverse_mass: f32, contacts: f32, flags: u32) -> Mass {
    let middle = median(inverse_inertia);
    let excess = inverse_inertia - middle;
    let rows = transpose(axes_of(rotation));
    let diagonal = middle + vec3(dot(excess, rows[0] * rows[0]), dot(excess, rows[1] * rows[1]), dot(excess, rows[2] * rows[2]));
    let products = vec3(dot(excess, rows[1] * rows[2]), dot(excess, rows[2] * rows[0]), dot(excess, rows[0] * rows[1]));
    let mass = Mass(diagonal, inverse_mass, products, contacts);
    if has(flags, 7u * LOCKED) {
        return locked(mass, locks_of(flags), least(inverse_inertia));
    }
    return mass;
}
