// For each squeezed body: adds its terms to its cluster's sums, with the work against the overlaps that are being removed.

import package::buffers::atomics::clusters;
import package::buffers::read::{adjacencies, ball_impulses, edges};
import package::common::ball_pairs::ball_normal;
import package::common::manifolds::{biases_at, pushes_of, separations_of};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, NONE, WORKGROUP};
import package::effort::pace::{pace, substep_number};
import package::solver::cluster_sums::add_to_cluster;
import package::solver::graph::edges::contact_of;
import package::solver::rescale::clusters::{owns, squeezed_body};

// By what the last substep asked of the contact.
fn recovery_work(edge: u32) -> f32 {
    let index = contact_of(edge);
    if !has(edge, EDGE_MANIFOLD) {
        return dot(ball_impulses[index].impulse, ball_normal(index)) * min(ball_impulses[index].bias, 0.0);
    }
    let biases = select(biases_at(index), pace.recovery * separations_of(index), substep_number() == 0u);
    return dot(pushes_of(index), min(biases, vec4(0.0)));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = squeezed_body(item(thread));
    if sorted_index == NONE {
        return;
    }
    let slot = adjacencies[sorted_index].slot;
    let start = adjacencies[sorted_index].start;
    var surplus = clusters[slot].give;
    for (var index = start; index < start + adjacencies[sorted_index].gathered; index++) {
        if owns(edges[index]) {
            surplus += recovery_work(edges[index]);
        }
    }
    let root = root_of(slot);
    clusters[slot].root = root;
    add_to_cluster(root, 0u, clusters[slot].work);
    add_to_cluster(root, 1u, clusters[slot].growth);
    add_to_cluster(root, 2u, surplus);
}
