// For each body that is awake, at the start of a substep: adds what wind gives it in that substep, and with `IMMERSED`
// what water does. `docs/solver.md` has the law.

import package::buffers::read::{adjacencies, bodies, fields, parameters, placements, plan, states};
import package::buffers::write::{motions, solver_bodies};
import package::common::maths::{compose, has, inverse_inertia_of, quaternion_of, rotate, unit_or, unrotate};
import package::common::threads::{Thread, item};
import package::constants::{SPHERE, WATER, WORKGROUP};
import package::effort::pace::{pace, take_substep};
import package::fields::area::{PI, area_of};
@if(IMMERSED) import package::fields::displaced::displaced;
import package::fields::reach::{height_above, is_everywhere, reaches, way_to};
import package::shapes::solid::{convex_solid, solid_of};
import package::tuning::WAVE_DAMPING;

// What the substep would add to the velocities, and how much of a change in them it would take back.
var<private> linear: vec3<f32>;
var<private> angular: vec3<f32>;
var<private> stiffness: f32;

// A body with a joint is turned in every substep.
fn rotation_now(slot: u32, sorted_index: u32) -> vec4<f32> {
    if placements[slot].joints != 0u {
        return states[slot].rotation;
    }
    return compose(quaternion_of(motions[sorted_index].progress.turn), states[slot].rotation);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || !take_substep(adjacencies[sorted_index].effort) {
        return;
    }
    let slot = adjacencies[sorted_index].slot;
    let h = pace.substep;
    let free = motions[sorted_index].free_linear;
    let fall = parameters.gravity * (motions[sorted_index].gravity_scale * h);
    var dry = 1.0;
    // The moment of the share that lower waters have wetted.
    @if(IMMERSED) var below = vec3(0.0);
    for (var field = 0u; field < parameters.fields && dry > 0.0; field++) {
        var way = vec3(0.0);
        if !is_everywhere(field) {
            way = way_to(field, slot) + motions[sorted_index].progress.translation;
            if !reaches(field, slot, way) {
                continue;
            }
        }
        let flags = bodies[slot].flags;
        let rate = fields[field].density * bodies[slot].inverse_mass * h;
        let flow = fields[field].velocity - (free - fall);
        // A ball is spared all other loads.
        var solid = convex_solid(vec3(bodies[slot].size), flags, 0u);
        var rotation = vec4(0.0, 0.0, 0.0, 1.0);
        var area = PI * solid.half_extents.x * solid.half_extents.x;
        if !has(flags, SPHERE) {
            solid = solid_of(bodies[slot]);
            rotation = rotation_now(slot, sorted_index);
            area = area_of(solid, unrotate(rotation, unit_or(flow, fields[field].up)));
        }
        let coefficient = fields[field].drag;
        var share = dry;
        @if(IMMERSED) if fields[field].kind == WATER {
            let up = fields[field].up;
            let wet = displaced(solid, unrotate(rotation, up), height_above(field, way));
            let moment = wet.xyz * wet.w - below;
            below += moment;
            share = max(wet.w - (1.0 - dry), 0.0);
            dry -= share;
            let volume = bodies[slot].volume;
            linear -= parameters.gravity * (rate * share * volume);
            if any(moment != vec3(0.0)) && !has(flags, SPHERE) {
                let lift = -parameters.gravity * (fields[field].density * volume * h);
                angular += inverse_inertia_of(solver_bodies[sorted_index].mass) * cross(rotate(rotation, moment), lift);
            }

            // The square of the phase by which it bobs in a substep. The whole depth serves for the water line's area.
            let depth = 2.0 * min(dot(abs(unrotate(rotation, up)), solid.half_extents), bodies[slot].outer_radius);
            let bobbing = select(0.0, rate * parameters.gravity_strength * h * volume / depth, wet.w > 0.0 && wet.w < 1.0);
            let waves = 2.0 * WAVE_DAMPING * coefficient * sqrt(bobbing);
            linear += up * (dot(flow, up) * waves);
            stiffness += 3.0 * bobbing + waves;
            if waves > 0.0 || !has(flags, SPHERE) {
                // What is not round stirs the water as it turns.
                let spin = motions[sorted_index].free_angular;
                let stirring = 0.5 * coefficient * rate * share * area * (bodies[slot].outer_radius - bodies[slot].size) * length(spin);
                angular -= spin * (waves + stirring);
                stiffness += 2.0 * stirring;
            }
        }
        let drag = 0.5 * coefficient * rate * share * area * length(flow);
        linear += flow * drag;
        stiffness += 2.0 * drag;
    }
    if stiffness == 0.0 && dry == 1.0 {
        return;
    }
    // A body that would overshoot has more inertia, against gravity too, so what it settles to stays the same.
    let yielding = 1.0 / max(stiffness, 1.0);
    linear = linear * yielding - fall * (1.0 - yielding);
    motions[sorted_index].free_linear = free + linear;
    solver_bodies[sorted_index].velocity.linear += linear;
    @if(IMMERSED) if any(angular != vec3(0.0)) {
        motions[sorted_index].free_angular += angular * yielding;
        solver_bodies[sorted_index].velocity.angular += angular * yielding;
    }
}
