// For each body that shares its impacts: scales their pushes and their friction by its cluster's two factors.

import package::buffers::atomics::clusters;
import package::buffers::read::{adjacencies, edges};
import package::buffers::write::ball_kicks;
import package::common::maths::{has, packed};
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, WORKGROUP};
import package::solver::cluster_sums::cluster_sum;
import package::solver::graph::edges::{contact_of, is_joint};
import package::solver::impacts::clusters::{has_contact, has_fired, kick_of, member_at};

// On one end of a contact.
fn scaled_kick(edge: u32, factors: vec2<f32>) -> mat2x3<f32> {
    let kick = kick_of(edge, 0.0);
    return kick.push * factors.x + kick.friction * factors.y;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = member_at(item(thread));
    if sorted_index == NONE {
        return;
    }
    let adjacency = adjacencies[sorted_index];
    let root = clusters[adjacency.slot].root;
    atomicStore(&clusters[adjacency.slot].up, 0u);
    let split = max(cluster_sum(root, 0u), 1.0);
    // Pushes that cancel, as between two walls, do nothing at any scale.
    let factor = split / max(cluster_sum(root, 1u), max(1e-4 * split, 1.0));
    let factors = vec2(factor, clamp(-(cluster_sum(root, 4u) + factor * cluster_sum(root, 2u)) / max(cluster_sum(root, 3u), 1.0), 0.0, factor));
    for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
        let edge = edges[index];
        if is_joint(edge) || !has_contact(edge) || !has_fired(kick_of(edge, 0.0)) {
            continue;
        }
        let first = scaled_kick(edge & ~EDGE_SECOND, factors);
        if has(edge, EDGE_MANIFOLD) {
            set_wrench(contact_of(edge), first[0], first[1], scaled_kick(edge | EDGE_SECOND, factors)[1]);
        } else {
            ball_kicks[contact_of(edge)] = packed(first[0]);
        }
    }
}
