// For each manifold on a cylinder's rim, before a substep's iterations: follows the point that touches as it runs
// round.
//
// A contact's arms and its bodies' inertia hold for the whole step. A coin that rolls on its rim would then meet a new
// contact in each step with a jolt. So what the true point slips by, beyond the contact's own, is added to the contact.

import package::buffers::read::{bodies, motions, proxies, solver_bodies, states};
import package::common::manifolds::{manifold_at, manifold_bodies, manifold_index, points_of, separations_of};
import package::common::maths::{basis_of, has, rotate, unrotate};
import package::common::set_manifolds::set_separations;
import package::common::set_wrenches::set_surface_velocity;
import package::common::threads::{Thread, item};
import package::common::wrenches::surface_velocity_of;
import package::constants::{CONVEYOR, CYLINDER, HAS_JOINTS, LOCKED, NONE, WORKGROUP};
import package::effort::pace::{effort_of_slots, pace, take_substep};
import package::integrate::rotation::tumble;
import package::shapes::pieces::rim_point;
import package::tuning::{ON_RIM_FROM, ON_RIM_UNTIL, RIM_STRAY};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE || !has(bodies[proxies[manifold_bodies(index).x].slot].flags, CYLINDER) {
        return;
    }
    let manifold = manifold_at(index);
    let slot = proxies[manifold.first].slot;
    if !take_substep(effort_of_slots(vec2(slot, proxies[manifold.second].slot))) {
        return;
    }
    let body = bodies[slot];
    var state = states[slot];
    // On its side or on its end, it touches at more than a point.
    let upright = abs(unrotate(state.rotation, manifold.normal).y);
    let is_conveyed = has(body.flags | proxies[manifold.second].aabb.flags, CONVEYOR);
    if upright < ON_RIM_FROM || upright >= ON_RIM_UNTIL || is_conveyed || has(proxies[manifold.first].aabb.flags, HAS_JOINTS) || has(body.flags, 7u * LOCKED) {
        return;
    }
    let basis = basis_of(manifold.normal);
    let spin = solver_bodies[manifold.first].velocity.angular;
    let taken = basis * (manifold.first_arm + vec3(points_of(index).u.x, points_of(index).v.x, 0.0));
    state.angular = spin;
    tumble(&state, body.inverse_inertia, motions[manifold.first].progress.turn + 0.5 * pace.substep * spin, 2u);
    let arm = rotate(state.rotation, rim_point(body.half_extents, unrotate(state.rotation, -manifold.normal)));
    let trust = saturate(2.0 - distance(arm, taken) / (RIM_STRAY * body.half_extents.x));
    set_separations(index, separations_of(index) + pace.substep * surface_velocity_of(index, manifold.traits).z);
    set_surface_velocity(index, trust * (cross(state.angular, arm) - cross(spin, taken)) * basis);
}
