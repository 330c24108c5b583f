// For each squeezed body but the hubs, at the start of a substep: the brace that it is to have.

import package::buffers::read::{edges, squeezes};
import package::buffers::write::adjacencies;
import package::common::threads::{Thread, item};
import package::constants::{HUB_DEGREE, WORKGROUP};
import package::solver::bracing::need::{coming_substep, need_of, next_brace, squeezed_at};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= squeezes[coming_substep()].count {
        return;
    }
    let sorted_index = adjacencies[item(thread)].lists.squeezed;
    let start = adjacencies[sorted_index].start;
    let count = adjacencies[sorted_index].degree;
    if count > HUB_DEGREE {
        return;
    }
    let own = squeezed_at(sorted_index);
    var need = vec3(0.0);
    for (var index = start; index < start + count; index++) {
        need = max(need, need_of(own, edges[index]));
    }
    adjacencies[sorted_index].next_brace = next_brace(adjacencies[sorted_index].brace, need);
}
