// How a body turns, and how it answers a torque.

import package::common::maths::{axes_of, compose, greatest_axis, median, quaternion_of, rotate, unrotate};
import package::common::records::{Mass, State};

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

// Turning only what differs from the middle moment keeps a ball's or a cube's tensor exactly diagonal.
fn mass_of(inverse_inertia: vec3<f32>, rotation: vec4<f32>, inverse_mass: f32, contacts: f32) -> Mass {
    let middle = median(inverse_inertia);
    let excess = inverse_inertia - middle;
    let rows = transpose(axes_of(rotation));
    let diagonal = middle + vec3(dot(excess, rows[0] * rows[0]), dot(excess, rows[1] * rows[1]), dot(excess, rows[2] * rows[2]));
    let products = vec3(dot(excess, rows[1] * rows[2]), dot(excess, rows[2] * rows[0]), dot(excess, rows[0] * rows[1]));
    return Mass(diagonal, inverse_mass, products, contacts);
}
