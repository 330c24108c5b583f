// Sees how a body's contacts bear on it, as they are gathered.

import package::buffers::read::{parameters, solver_bodies};
import package::buffers::write::adjacencies;
import package::common::maths::packed_halves;
import package::constants::SQUEEZED;
import package::effort::pace::pace;
import package::solver::records::Bearing;
import package::solver::rescale::list::{coming_substep, list_squeezed};
import package::tuning::{PLUMB, SQUEEZE};

// Impulses are taken over the body's mass, so that their squares are in range.
struct Borne {
    inverse_mass: f32,
    // The square of the greatest, and their sum.
    strongest: f32,
    net: vec3<f32>,
    // The sums of their sizes: along gravity, and across it.
    upright: f32,
    sideways: f32,
    // The sum of their torques, those from above taken against those from below.
    bending: vec3<f32>,
}

fn begin_bearing(sorted_index: u32) -> Borne {
    var borne: Borne;
    borne.inverse_mass = solver_bodies[sorted_index].mass.inverse_mass;
    return borne;
}

fn downwards() -> vec3<f32> {
    return parameters.gravity / max(parameters.gravity_strength, 1e-30);
}

fn bear(borne: ptr<function, Borne>, impulse: mat2x3<f32>) {
    let linear = impulse[0] * (*borne).inverse_mass;
    let along = dot(linear, downwards());
    (*borne).strongest = max((*borne).strongest, dot(linear, linear));
    (*borne).net += linear;
    (*borne).upright += abs(along);
    (*borne).sideways += length(linear - along * downwards());
    (*borne).bending += impulse[1] * ((*borne).inverse_mass * sign(along));
}

// Before a substep, lists the body if it is squeezed. After its last, keeps what `effort/ask.wesl` needs.
fn end_bearing(sorted_index: u32, borne: Borne) {
    let strongest = sqrt(borne.strongest);
    let is_over = coming_substep() == pace.substeps;
    let is_squeezed = !is_over && strongest > max(SQUEEZE * length(borne.net), adjacencies[sorted_index].least_squeeze * borne.inverse_mass);
    adjacencies[sorted_index].flags = (adjacencies[sorted_index].flags & ~SQUEEZED) | select(0u, SQUEEZED, is_squeezed);
    // An articulation lists all its links, if any is squeezed.
    if is_squeezed && adjacencies[sorted_index].link == 0u {
        list_squeezed(sorted_index);
    }
    if is_over {
        let lean = length(cross(borne.bending, downwards())) / max(borne.upright, 1e-30);
        let stack = vec2(borne.upright / borne.inverse_mass, select(0.0, lean, borne.sideways < PLUMB * borne.upright));
        adjacencies[sorted_index].bearing = Bearing(packed_halves(vec2(strongest, length(borne.net)) / borne.inverse_mass), packed_halves(stack));
    }
}
