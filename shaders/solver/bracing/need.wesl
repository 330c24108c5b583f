// The inertia that a body needs when it is squeezed against something immovable.
//
// An iteration passes little more momentum through a body than that body's own. So a grain would give way under a lump,
// and then throw it back. But a jammed body goes nowhere, and its inertia has no bearing on what happens. It is lent as
// much as its load needs, and keeps its weight.

import package::buffers::read::{adjacencies, ball_impulses, iteration, motions, parameters, solver_bodies};
import package::common::ball_pairs::ball_bodies;
import package::common::manifolds::manifold_bodies;
import package::common::maths::{across, greatest, has};
import package::common::wrenches::impulse_at;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE};
import package::solver::graph::edges::{contact_of, is_joint};
import package::solver::records::Mass;
import package::tuning::{
    BRACE_DECAY, BRACE_LIMIT, BRACE_ONCOMING, BRACE_ONSET, BRACE_RISE, BRACE_SLACK, BRACE_SPEED, BRACE_SUPPORT,
    BRACE_SWERVE, BRACE_TRAVEL, BRACE_WEIGHTS, GENTLE, ITERATIONS,
};

// The substep that begins now, or after this iteration.
fn coming_substep() -> u32 {
    return (iteration.index + 1u) / ITERATIONS;
}

// The speed that its load may give a body in a substep.
fn yielding_of(size: f32) -> f32 {
    return max(BRACE_TRAVEL * size / parameters.substep, BRACE_WEIGHTS * parameters.fall);
}

// What a body would gain in the substep, from the impulses that the last one ended with.
fn gain_of(sorted_index: u32) -> vec3<f32> {
    let fall = parameters.gravity * (parameters.substep * motions[sorted_index].gravity_scale);
    return solver_bodies[sorted_index].velocity.linear - motions[sorted_index].free_linear + fall;
}

// The speed at which a body would have the energy of a spin. Cholesky's factors keep that precise for a thin rod.
fn turning_speed(mass: Mass, spin: vec3<f32>) -> f32 {
    let diagonal = mass.diagonal / mass.inverse_mass;
    let products = mass.products / mass.inverse_mass;
    let floor = 1e-7 * greatest(diagonal);
    let first = vec3(diagonal.x, products.z, products.y) * inverseSqrt(max(diagonal.x, floor));
    let middle = max(diagonal.y - first.y * first.y, floor);
    let second = vec2(middle, products.x - first.y * first.z) * inverseSqrt(middle);
    let x = spin.x * inverseSqrt(max(diagonal.x, floor));
    let y = (spin.y - first.y * x) / second.x;
    let z = (spin.z - first.z * x - second.y * y) * inverseSqrt(max(diagonal.z - first.z * first.z - second.y * second.y, floor));
    return length(vec3(x, y, z));
}

// What all of a body's contacts have in common. All but the first two are speeds.
struct Squeezed {
    sorted_index: u32,
    inverse_mass: f32,
    gain: vec3<f32>,
    // How much it gives way, by moving and by turning.
    giving: f32,
    spinning: f32,
    yielding: f32,
}

fn squeezed_at(sorted_index: u32) -> Squeezed {
    let velocity = solver_bodies[sorted_index].velocity;
    let mass = solver_bodies[sorted_index].mass;
    let gain = gain_of(sorted_index);
    let spin = motions[sorted_index].free_angular;
    let giving = length(gain) + turning_speed(mass, velocity.angular - spin);
    return Squeezed(sorted_index, mass.inverse_mass, gain, giving, turning_speed(mass, spin), yielding_of(velocity.size));
}

// What an edge asks of its body, in units of the present mass: x for the load that it passes on to a support, and y to
// stop what is running into it. z is 1 for a joint.
fn need_of(own: Squeezed, edge: u32) -> vec3<f32> {
    let contact = contact_of(edge);
    var pair: vec2<u32>;
    var impulse: vec3<f32>;
    if !has(edge, EDGE_MANIFOLD) {
        pair = ball_bodies(contact);
        impulse = ball_impulses[contact].impulse;
    } else if !is_joint(edge) {
        pair = manifold_bodies(contact);
        impulse = impulse_at(contact);
    } else {
        return vec3(0.0, 0.0, 1.0);
    }
    let kick = impulse * select(own.inverse_mass, -own.inverse_mass, has(edge, EDGE_SECOND));
    let push = length(kick);
    let squeeze = push - own.giving;
    if squeeze <= 0.0 {
        return vec3(0.0);
    }
    let other = select(pair.y, pair.x, has(edge, EDGE_SECOND));
    let direction = kick / push;
    let relative = motions[own.sorted_index].free_linear - motions[other].free_linear;
    let swerve = select(0.0, length(across(own.gain, direction)), length(own.gain) < GENTLE * parameters.fall);
    let carried = squeeze / (own.yielding + BRACE_SPEED * (length(relative) + own.spinning) + BRACE_SWERVE * swerve);
    let lightness = solver_bodies[other].mass.inverse_mass / own.inverse_mass;
    if adjacencies[other].degree == NONE || lightness == 0.0 {
        return vec3(carried, 0.0, 0.0);
    }
    // One that takes a push and does not give way must be standing on something.
    let holds = length(gain_of(other)) < 0.5 * push * lightness && motions[other].gravity_scale * parameters.fall != 0.0;
    let support = select(0.0, BRACE_SUPPORT / lightness, holds || adjacencies[other].brace > 1.0);
    let closing = max(-dot(relative, direction), 0.0);
    return vec3(min(carried, support), BRACE_ONCOMING * closing / (closing + own.yielding) / (lightness * max(adjacencies[other].brace, 1.0)), 0.0);
}

// From the greatest of a body's needs. Joints carry loads that contacts do not show, so a body with one gets nothing.
fn next_brace(brace: f32, need: vec3<f32>) -> f32 {
    let carried = select(need.x * brace, 0.0, need.z > 0.0);
    if brace == 1.0 && carried <= BRACE_ONSET {
        return 1.0;
    }
    // With more than that at first, the iterations would overshoot, and throw back what is running into it.
    if brace == 1.0 && need.y > 1.0 {
        return min(need.y, BRACE_LIMIT);
    }
    let kept = clamp(BRACE_SLACK * carried, BRACE_DECAY * brace, brace);
    let risen = select(kept, BRACE_RISE * carried, carried > brace);
    return clamp(max(risen, select(0.0, need.y * brace, carried > 1.0)), 1.0, BRACE_LIMIT);
}
