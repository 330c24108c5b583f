// For each body that shares its impacts: joins it into a cluster with those that it meets.

import package::buffers::read::{edges, impacts, iteration, plan};
import package::buffers::write::adjacencies;
import package::common::contacts::partner_of;
import package::common::maths::magnitude;
import package::common::set_wrenches::set_gathered;
import package::common::sets::unite;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::solver::cluster_sums::begin_sums;
import package::solver::impacts::clusters::{has_fired, is_member, kick_of};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let number = item(thread);
    if number >= impacts.rounds[iteration.index].clustered.count {
        // The kernels that follow have no binding to spare for the count.
        if number < plan.sorted_count {
            adjacencies[number].lists.clustered = NONE;
        }
        return;
    }
    let sorted_index = adjacencies[number].lists.clustered;
    let adjacency = adjacencies[sorted_index];
    var pushes = mat2x3<f32>();
    var strongest = 0.0;
    for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
        let kick = kick_of(edges[index], 0.0);
        if has_fired(kick) {
            pushes += kick.push;
            strongest = max(strongest, magnitude(kick.push[0]));
            if is_member(partner_of(edges[index])) {
                unite(vec2(adjacency.slot, adjacencies[partner_of(edges[index])].slot));
            }
        }
    }
    if adjacency.link != 0u {
        set_gathered(adjacency.link - 1u, pushes);
    }
    // The unit is the work of its strongest push at 1 m/s.
    begin_sums(adjacency.slot, strongest, 5u);
}
