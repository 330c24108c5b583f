// For each body that is awake, at the start of a substep: adds what wind gives it in that substep, and with `IMMERSED`
// what water does. `docs/solver.md` has the law.

import package::buffers::read::{adjacencies, bodies, fields, parameters, placements, plan, states};
import package::buffers::write::{motions, solver_bodies};
import package::common::maths::{compose, has, inverse_inertia_of, quaternion_of, rotate, unit_or, unrotate};
import package::common::threads::{Thread, item};
import package::constants::{NONE, SPHERE, WATER, WORKGROUP};
import package::effort::pace::{pace, take_substep};
import package::fields::area::area_of;
@if(IMMERSED) import package::fields::displaced::displaced;
import package::fields::reach::{height_above, reaches, way_to};
import package::shapes::solid::solid_of;
import package::tuning::WAVE_DAMPING;

// A body with a joint is turned in every substep.
fn rotation_now(slot: u32, sorted_index: u32) -> vec4<f32> {
    if has(bodies[slot].flags, SPHERE) || placements[slot].joints != 0u {
        return states[slot].rotation;
    }
    return compose(quaternion_of(motions[sorted_index].progress.turn), states[slot].rotation);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].sorted_index == NONE {
        return;
    }
    let sorted_index = placements[slot].sorted_index;
    if !take_substep(adjacencies[sorted_index].effort) {
        return;
    }
    let h = pace.substep;
    let moved = motions[sorted_index].progress.translation;
    // What the substep would add to the velocities, and how much of a change in them it would take back.
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    var stiffness = 0.0;
    var dry = 1.0;
    var fall = vec3(0.0);
    for (var field = 0u; field < parameters.fields && dry > 0.0; field++) {
        if !reaches(field, slot, moved) {
            continue;
        }
        let solid = solid_of(bodies[slot]);
        let rotation = rotation_now(slot, sorted_index);
        let rate = fields[field].density * bodies[slot].inverse_mass * h;
        fall = parameters.gravity * (bodies[slot].gravity_scale * h);
        let flow = fields[field].velocity - (motions[sorted_index].free_linear - fall);
        let area = area_of(solid, unrotate(rotation, unit_or(flow, fields[field].up)));
        var share = dry;
        @if(IMMERSED) if fields[field].kind == WATER {
            let up = fields[field].up;
            let wet = displaced(solid, unrotate(rotation, up), height_above(field, way_to(field, slot, moved)));
            share = min(wet.w, dry);
            dry -= share;
            let lift = -parameters.gravity * (fields[field].density * share * bodies[slot].volume * h);
            linear += lift * bodies[slot].inverse_mass;
            let inverse_inertia = inverse_inertia_of(solver_bodies[sorted_index].mass);
            angular += inverse_inertia * cross(rotate(rotation, wet.xyz), lift);

            // The square of the phase by which it bobs in a substep. The whole depth serves for the water line's area.
            let depth = 2.0 * dot(abs(unrotate(rotation, up)), solid.half_extents);
            let is_afloat = wet.w > 0.0 && wet.w < 1.0;
            let bobbing = select(0.0, rate * parameters.gravity_strength * h * bodies[slot].volume / depth, is_afloat);
            let waves = 2.0 * WAVE_DAMPING * fields[field].drag * sqrt(bobbing);
            linear += up * (dot(flow, up) * waves);
            // What is not round stirs the water as it turns.
            let spin = motions[sorted_index].free_angular;
            let stirring = 0.5 * fields[field].drag * rate * share * area * (bodies[slot].outer_radius - bodies[slot].size) * length(spin);
            angular -= spin * (waves + stirring);
            stiffness += 3.0 * bobbing + waves + 2.0 * stirring;
        }
        let drag = 0.5 * fields[field].drag * rate * share * area * length(flow);
        linear += flow * drag;
        stiffness += 2.0 * drag;
    }
    if stiffness == 0.0 && dry == 1.0 {
        return;
    }
    // A body that would overshoot has more inertia, against gravity too, so what it settles to stays the same.
    let yielding = 1.0 / max(stiffness, 1.0);
    linear = linear * yielding - fall * (1.0 - yielding);
    motions[sorted_index].free_linear += linear;
    solver_bodies[sorted_index].velocity.linear += linear;
    @if(IMMERSED) if dry < 1.0 {
        motions[sorted_index].free_angular += angular * yielding;
        solver_bodies[sorted_index].velocity.angular += angular * yielding;
    }
}
