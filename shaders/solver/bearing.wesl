// Sees how a body's contacts bear on it, as they are gathered.

import package::buffers::read::{edges, parameters, solver_bodies};
import package::buffers::write::adjacencies;
import package::common::maths::{has, packed_halves};
import package::constants::{SQUEEZED, UPRIGHT};
import package::effort::pace::pace;
import package::solver::accumulate::impulse_of;
import package::solver::graph::edges::is_joint;
import package::solver::rescale::list::{coming_substep, list_squeezed};
import package::tuning::{PLUMB, SQUEEZE};

// Impulses are taken over the body's mass, so that their squares are in range.
struct Borne {
    inverse_mass: f32,
    // The square of the greatest, and their sum.
    strongest: f32,
    net: vec3<f32>,
}

fn begin_bearing(sorted_index: u32) -> Borne {
    var borne: Borne;
    borne.inverse_mass = solver_bodies[sorted_index].mass.inverse_mass;
    return borne;
}

fn downwards() -> vec3<f32> {
    return parameters.gravity / max(parameters.gravity_strength, 1e-30);
}

fn bear(borne: ptr<function, Borne>, edge: u32, impulse: vec3<f32>) {
    let linear = impulse * select((*borne).inverse_mass, 0.0, is_joint(edge));
    (*borne).strongest = max((*borne).strongest, dot(linear, linear));
    (*borne).net += linear;
}

// As a `Bearing` has it.
fn stack_of(sorted_index: u32, inverse_mass: f32) -> u32 {
    // The sums of the impulses' sizes, along gravity and across it; and of their torques, those from above taken against
    // those from below.
    var sizes = vec2(0.0);
    var bending = vec3(0.0);
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + adjacencies[sorted_index].gathered; index++) {
        let edge = edges[index];
        let impulse = impulse_of(edge, 0.0) * select(inverse_mass, 0.0, is_joint(edge));
        let along = dot(impulse[0], downwards());
        sizes += vec2(abs(along), length(impulse[0] - along * downwards()));
        bending += impulse[1] * sign(along);
    }
    let lean = length(cross(bending, downwards())) / max(sizes.x, 1e-30);
    return packed_halves(vec2(sizes.x / inverse_mass, select(0.0, lean, sizes.y < PLUMB * sizes.x)));
}

// Before a substep, lists the body if it is squeezed. After its last, keeps what `effort/ask.wesl` needs.
fn end_bearing(sorted_index: u32, borne: Borne) {
    let strongest = sqrt(borne.strongest);
    let is_over = coming_substep() == pace.substeps;
    let is_squeezed = !is_over && strongest > max(SQUEEZE * length(borne.net), adjacencies[sorted_index].least_squeeze * borne.inverse_mass);
    if is_squeezed != has(adjacencies[sorted_index].flags, SQUEEZED) {
        adjacencies[sorted_index].flags ^= SQUEEZED;
    }
    // An articulation lists all its links, if any is squeezed.
    if is_squeezed && adjacencies[sorted_index].link == 0u {
        list_squeezed(sorted_index);
    }
    if is_over {
        adjacencies[sorted_index].bearing.impulses = packed_halves(vec2(strongest, length(borne.net)) / borne.inverse_mass);
        // Only a body that bears more than twice its weight can be in a stack that buckles.
        if has(adjacencies[sorted_index].flags, UPRIGHT) && strongest > 2.0 * pace.fall {
            adjacencies[sorted_index].bearing.stack = stack_of(sorted_index, borne.inverse_mass);
        }
    }
}
