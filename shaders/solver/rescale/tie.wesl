// For each squeezed body: joins it into a cluster with those that it presses on, and finds its terms of the work that the
// cluster's impulses do, and of how fast that grows with their scale.

import package::buffers::atomics::clusters;
import package::buffers::read::{adjacencies, ball_impulses, edges, solver_bodies};
import package::common::ball_pairs::ball_pair_at;
import package::common::contacts::partner_of;
import package::common::manifolds::{manifold_at, traits_at};
import package::common::maths::{across, basis_of, has, inverse_inertia_of};
import package::common::set_wrenches::set_gathered;
import package::common::sets::unite;
import package::common::threads::{Thread, item};
import package::common::wrenches::{number_of_manifold, roll_of, surface_velocity_of, wrench_at};
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, RESISTS_ROLLING, SUPPORTED, WORKGROUP};
import package::effort::pace::pace;
import package::solver::accumulate::impulse_of;
import package::solver::cluster_sums::begin_sums;
import package::solver::contacts::effective_mass::{ball_sliding, present_rates};
import package::solver::graph::edges::{contact_of, is_joint};
import package::solver::records::{Mass, SolverBody};
import package::solver::rescale::clusters::{is_squeezed, squeezed_body};

// An impulse times the velocity that it gives a body.
fn vigour_of(mass: Mass, impulse: mat2x3<f32>) -> f32 {
    return dot(impulse[0], impulse[0] * mass.inverse_mass) + dot(impulse[1], inverse_inertia_of(mass) * impulse[1]);
}

// The work of an edge's impulse on its body, and the growth of that if the body were split among its contacts.
fn terms_of(edge: u32, body: SolverBody, impulse: mat2x3<f32>) -> vec2<f32> {
    var parts = body.velocity.split_inverse_mass / max(body.mass.inverse_mass, 1e-37);
    if has(edge, EDGE_MANIFOLD) && has(traits_at(contact_of(edge)), select(SUPPORTED, 2u * SUPPORTED, has(edge, EDGE_SECOND))) {
        parts = body.mass.contacts;
    }
    return vec2(dot(impulse[0], body.velocity.linear) + dot(impulse[1], body.velocity.angular), parts * vigour_of(body.mass, impulse));
}

// What a contact adds to the work on its bodies: that of moving surfaces, and that which friction takes away, as no scale
// would stop a slide.
fn rubbing_of(edge: u32) -> f32 {
    let index = contact_of(edge);
    if !has(edge, EDGE_MANIFOLD) {
        let pair = ball_pair_at(index);
        let sliding = ball_sliding(solver_bodies[pair.sorted_indices.x].velocity, solver_bodies[pair.sorted_indices.y].velocity, pair.normal);
        return max(-dot(across(ball_impulses[index].impulse, pair.normal), sliding), 0.0);
    }
    let manifold = manifold_at(index);
    let wrench = transpose(basis_of(manifold.normal)) * wrench_at(index, 0u);
    var friction = vec3(wrench[0].xy, (wrench[1] - cross(manifold.first_arm, wrench[0])).z);
    if has(manifold.traits, RESISTS_ROLLING) {
        friction.z -= roll_of(number_of_manifold(index)).torque.z;
    }
    let surface = surface_velocity_of(index, manifold.traits);
    let rates = present_rates(manifold, solver_bodies[manifold.first].velocity, solver_bodies[manifold.second].velocity);
    return dot(wrench[0], surface) + max(-dot(friction, rates.friction + vec3(surface.xy, 0.0)), 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = squeezed_body(item(thread));
    if sorted_index == NONE {
        return;
    }
    let slot = adjacencies[sorted_index].slot;
    let start = adjacencies[sorted_index].start;
    let body = solver_bodies[sorted_index];
    var net = mat2x3<f32>();
    var work = 0.0;
    var growth = 0.0;
    var give = 0.0;
    for (var index = start; index < start + adjacencies[sorted_index].gathered; index++) {
        let edge = edges[index];
        let impulse = impulse_of(edge, body.velocity.size);
        if is_joint(edge) || all(impulse[0] == vec3(0.0)) {
            continue;
        }
        net += impulse;
        let own = terms_of(edge, body, impulse);
        work += own.x;
        give += own.y;
        let partner = partner_of(edge);
        let is_inner = is_squeezed(partner);
        // The first of two squeezed bodies speaks for their contact.
        if is_inner && has(edge, EDGE_SECOND) {
            continue;
        }
        work += rubbing_of(edge);
        if is_inner {
            unite(vec2(slot, adjacencies[partner].slot));
            continue;
        }
        let other = terms_of(edge ^ EDGE_SECOND, solver_bodies[partner], impulse_of(edge ^ EDGE_SECOND, solver_bodies[partner].velocity.size));
        work += other.x;
        give += other.y;
        growth += select(other.y, 0.0, adjacencies[partner].degree == NONE);
    }
    let link = adjacencies[sorted_index].link;
    if link != 0u {
        set_gathered(link - 1u, net);
    } else {
        growth += vigour_of(body.mass, net);
    }
    clusters[slot].work = work;
    clusters[slot].give = pace.compliance * give;
    clusters[slot].growth = growth + pace.compliance * give;
    begin_sums(slot, give, 3u);
}
