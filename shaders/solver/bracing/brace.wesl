// For each squeezed body but the hubs, at the start of a substep: the brace that it is to have.

import package::buffers::read::{links, squeezes};
import package::buffers::write::ranges;
import package::common::threads::{Thread, item};
import package::constants::{HUB_LINKS, WORKGROUP};
import package::solver::bracing::need::{coming_substep, need_of, next_brace, squeezed_at};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= squeezes[coming_substep()].count {
        return;
    }
    let place = ranges[item(thread)].lists.squeezed;
    let start = ranges[place].start;
    let count = ranges[place].degree;
    if count > HUB_LINKS {
        return;
    }
    let own = squeezed_at(place);
    var need = vec3(0.0);
    for (var index = start; index < start + count; index++) {
        need = max(need, need_of(own, links[index]));
    }
    ranges[place].next_brace = next_brace(ranges[place].brace, need);
}
