// For each squeezed body: scales the impulses of its contacts by its cluster's factor, and has their bodies gathered
// again.

import package::buffers::atomics::{adjacencies, clusters};
import package::buffers::read::edges;
import package::buffers::write::{ball_impulses, wrenches};
import package::common::ball_pairs::ball_pair_at;
import package::common::contacts::partner_of;
import package::common::manifolds::{friction_of, pushes_of, traits_at};
import package::common::maths::has;
import package::common::set_manifolds::{set_friction, set_pushes};
import package::common::set_wrenches::set_roll;
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, impulse_at, number_of_manifold, roll_of};
import package::constants::{EDGE_MANIFOLD, NONE, RESISTS_ROLLING, WELDED, WORKGROUP, WRENCH_RECORDS};
import package::solver::cluster_sums::cluster_sum;
import package::solver::graph::edges::contact_of;
import package::solver::graph::kicks::count_kick;
import package::solver::rescale::clusters::{owns, squeezed_body};
import package::tuning::LEVERAGE;

// False if it has no load.
fn scale_contact(edge: u32, factor: f32) -> bool {
    let index = contact_of(edge);
    var number = index;
    var traits: u32;
    if has(edge, EDGE_MANIFOLD) {
        if all(impulse_at(index) == vec3(0.0)) {
            return false;
        }
        number = number_of_manifold(index);
        traits = traits_at(index);
        set_pushes(index, factor * pushes_of(index));
        set_friction(index, factor * friction_of(index).impulses);
        for (var record = WRENCH_RECORDS * index; record < WRENCH_RECORDS * (index + 1u); record++) {
            wrenches[record] *= factor;
        }
    } else {
        if all(ball_impulses[index].impulse == vec3(0.0)) {
            return false;
        }
        traits = ball_pair_at(index).traits;
        ball_impulses[index].impulse *= factor;
    }
    if has(traits, RESISTS_ROLLING) {
        set_roll(number, Roll(factor * roll_of(number).torque, roll_of(number).lever));
    }
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = squeezed_body(item(thread));
    if sorted_index == NONE {
        return;
    }
    let slot = adjacencies[sorted_index].slot;
    let root = clusters[slot].root;
    atomicStore(&clusters[slot].up, 0u);
    let factor = clamp(1.0 - (cluster_sum(root, 0u) + max(cluster_sum(root, 2u), 0.0)) / max(cluster_sum(root, 1u), 1.0), 0.0, LEVERAGE);
    // The sum that a link was left with has been written over.
    var is_scaled = adjacencies[sorted_index].link != 0u;
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + atomicLoad(&adjacencies[sorted_index].gathered); index++) {
        let edge = edges[index];
        if owns(edge) && scale_contact(edge, factor) {
            // A weldment waits for the first iteration.
            if !has(adjacencies[partner_of(edge)].flags, WELDED) {
                count_kick(partner_of(edge));
            }
            is_scaled = true;
        }
    }
    if is_scaled {
        count_kick(sorted_index);
    }
}
