// For each manifold whose surfaces may move over their bodies, before a substep's iterations: follows the point that
// touches.
//
// A contact's arms and its bodies' inertia hold for the whole step. A coin that rolls on its rim would then meet a new
// contact in each step with a jolt, and a turntable would carry its load along the tangent. So what the true point slips
// by, beyond the contact's own, is added to the contact.

import package::buffers::read::{bodies, motions, proxies, solver_bodies, states};
import package::common::manifolds::{manifold_at, manifold_index, points_of, separations_of, traits_at};
import package::common::maths::{basis_of, has, rotate, unrotate};
import package::common::periods::{between_nearest, repeats};
import package::common::set_manifolds::set_separations;
import package::common::set_wrenches::set_surface_velocity;
import package::common::threads::{Thread, item};
import package::common::wrenches::{belts_of, surface_velocity_of};
import package::constants::{ARTICULATED, CONVEYED, CYLINDER, HAS_JOINTS, LOCKED, NONE, WORKGROUP};
import package::effort::pace::{effort_of_slots, pace, progress_of, take_substep};
import package::integrate::rotation::tumble;
import package::narrowphase::records::Manifold;
import package::shapes::pieces::rim_point;
import package::solver::contacts::platform::is_on_platform;
import package::tuning::{ON_RIM_FROM, ON_RIM_UNTIL, RIM_STRAY};

// The point goes with the narrower body, while the wider turns beneath it.
fn on_platform(manifold: Manifold, slots: vec2<u32>) -> vec3<f32> {
    let first = solver_bodies[manifold.first].velocity;
    let second = solver_bodies[manifold.second].velocity;
    let wraps = repeats(bodies[slots.x]) && repeats(bodies[slots.y]);
    let moved = progress_of(manifold.first).translation - progress_of(manifold.second).translation + 0.5 * pace.substep * (first.linear - second.linear);
    let way = between_nearest(states[slots.x], states[slots.y], wraps) + moved - basis_of(manifold.normal) * (manifold.second_arm - manifold.first_arm);
    let spin = select(first.angular, second.angular, bodies[slots.y].outer_radius >= bodies[slots.x].outer_radius);
    return dot(spin, manifold.normal) * cross(way, manifold.normal);
}

// The point runs round the rim of a cylinder. On its side or on its end, that touches at more than a point.
fn on_rim(index: u32, manifold: Manifold, slot: u32) -> vec3<f32> {
    let body = bodies[slot];
    var state = states[slot];
    let upright = abs(unrotate(state.rotation, manifold.normal).y);
    if upright < ON_RIM_FROM || upright >= ON_RIM_UNTIL || has(proxies[manifold.first].aabb.flags, HAS_JOINTS) || has(body.flags, 7u * LOCKED) {
        return vec3(0.0);
    }
    let spin = solver_bodies[manifold.first].velocity.angular;
    let taken = basis_of(manifold.normal) * (manifold.first_arm + vec3(points_of(index).u.x, points_of(index).v.x, 0.0));
    state.angular = spin;
    tumble(&state, body.inverse_inertia, motions[manifold.first].progress.turn + 0.5 * pace.substep * spin, 2u);
    let arm = rotate(state.rotation, rim_point(body.half_extents, unrotate(state.rotation, -manifold.normal)));
    let trust = saturate(2.0 - distance(arm, taken) / (RIM_STRAY * body.half_extents.x));
    return trust * (cross(state.angular, arm) - cross(spin, taken));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE || !has(traits_at(index), CONVEYED) {
        return;
    }
    let manifold = manifold_at(index);
    let slots = vec2(proxies[manifold.first].slot, proxies[manifold.second].slot);
    if !take_substep(effort_of_slots(slots)) {
        return;
    }
    var slip = vec3(0.0);
    if is_on_platform(bodies[slots.x], bodies[slots.y], has(manifold.traits, ARTICULATED)) {
        slip = on_platform(manifold, slots);
    }
    if has(bodies[slots.x].flags, CYLINDER) {
        set_separations(index, separations_of(index) + pace.substep * surface_velocity_of(index, manifold.traits).z);
        slip += on_rim(index, manifold, slots.x);
    }
    set_surface_velocity(index, vec3(belts_of(index), 0.0) + slip * basis_of(manifold.normal));
}
