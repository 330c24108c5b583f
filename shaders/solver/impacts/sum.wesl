// For each body that shares its impacts, and with `IN_ARTICULATIONS` is a link: adds its terms to its cluster's sums, with
// those of the partners that are no members.

import package::buffers::atomics::clusters;
import package::buffers::read::{adjacencies, edges, mobilities, solver_bodies};
import package::common::contacts::partner_of;
import package::common::manifolds::manifold_at;
import package::common::maths::{basis_of, has, inverse_inertia_of};
import package::common::sets::root_of;
import package::common::spatial::{blocks_of, times};
import package::common::threads::{Thread, item};
import package::common::wrenches::{gathered_of, surface_velocity_of};
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, WORKGROUP};
import package::joints::joint::product;
import package::solver::cluster_sums::add_to_cluster;
import package::solver::graph::edges::contact_of;
import package::solver::impacts::clusters::{Kick, has_contact, has_fired, is_member, kick_of, member_at};

fn whole_change(sorted_index: u32, impulse: mat2x3<f32>) -> mat2x3<f32> {
    let mass = solver_bodies[sorted_index].mass;
    return mat2x3(impulse[0] * mass.inverse_mass, inverse_inertia_of(mass) * impulse[1]);
}

// What an impulse does to an impact's part of a body.
fn split_change(sorted_index: u32, impulse: mat2x3<f32>) -> mat2x3<f32> {
    @if(IN_ARTICULATIONS) if adjacencies[sorted_index].link != 0u {
        return times(blocks_of(mobilities[adjacencies[sorted_index].link - 1u].impact), impulse);
    }
    return whole_change(sorted_index, impulse) * f32(adjacencies[sorted_index].kicks);
}

// The pushes, and then friction, on what the pushes give to the part; friction on what it gives itself, and on the present
// velocities.
fn terms_of(sorted_index: u32, kick: Kick) -> vec4<f32> {
    let pushed = split_change(sorted_index, kick.push);
    let velocity = solver_bodies[sorted_index].velocity;
    let rubbing = product(kick.friction, mat2x3(velocity.linear, velocity.angular));
    return vec4(product(kick.push, pushed), product(kick.friction, pushed), product(kick.friction, split_change(sorted_index, kick.friction)), rubbing);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = member_at(item(thread));
    @if(IN_ARTICULATIONS) let takes_links = true;
    @else let takes_links = false;
    if sorted_index == NONE || (adjacencies[sorted_index].link != 0u) != takes_links {
        return;
    }
    let adjacency = adjacencies[sorted_index];
    var net = Kick();
    var own = vec4(0.0);
    var others = vec4(0.0);
    for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
        let edge = edges[index];
        let kick = kick_of(edge, solver_bodies[sorted_index].velocity.size);
        if !has_fired(kick) {
            continue;
        }
        net = Kick(net.push + kick.push, net.friction + kick.friction);
        own += terms_of(sorted_index, kick);
        let partner = partner_of(edge);
        if !is_member(partner) {
            others += terms_of(partner, kick_of(edge ^ EDGE_SECOND, solver_bodies[partner].velocity.size));
        }
        if has(edge, EDGE_MANIFOLD) && has_contact(edge) {
            let manifold = manifold_at(contact_of(edge));
            let surface = basis_of(manifold.normal) * surface_velocity_of(contact_of(edge), manifold.traits);
            others.w += dot(kick.friction[0], surface) * select(1.0, -1.0, has(edge, EDGE_SECOND));
        }
    }
    // For a link, friction's own term is an upper bound, which spares its tree a second solve.
    @if(IN_ARTICULATIONS) let pushed = gathered_of(adjacency.link - 1u);
    @else let pushed = whole_change(sorted_index, net.push);
    @if(IN_ARTICULATIONS) let friction = own.z;
    @else let friction = product(net.friction, whole_change(sorted_index, net.friction));
    let root = root_of(adjacency.slot);
    clusters[adjacency.slot].root = root;
    add_to_cluster(root, 0u, own.x + others.x);
    add_to_cluster(root, 1u, product(net.push, pushed) + others.x);
    add_to_cluster(root, 2u, product(net.friction, pushed) + others.y);
    add_to_cluster(root, 3u, friction + others.z);
    add_to_cluster(root, 4u, own.w + others.w);
}
