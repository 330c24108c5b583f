// For each body that has a weld and is part of no articulation: makes it a member of a weldment.

import package::articulations::sets::{call_for_joint_passes, set_weldment};
import package::buffers::atomics::counters;
import package::buffers::read::{parameters, plan};
import package::buffers::write::{adjacencies, links, members, placements};
import package::common::threads::{Thread, item};
import package::constants::{IN_WELDMENT, NONE, WELDED, WELDMENT_PASSES, WORKGROUP};
import package::weldments::welds::welds_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || parameters.link_capacity == 0u || welds_of(slot) == 0u || placements[slot].link != 0u {
        return;
    }
    if welds_of(slot) == slot + 1u {
        set_weldment(slot, atomicAdd(&counters.weldments, 1u));
        call_for_joint_passes(WELDMENT_PASSES);
    }
    placements[slot].rank |= IN_WELDMENT;
    let link = atomicAdd(&counters.links, 1u);
    let index = atomicAdd(&counters.welded, 1u);
    if link >= parameters.link_capacity || index >= parameters.member_capacity {
        return;
    }
    let sorted_index = placements[slot].sorted_index;
    placements[slot].link = link + 1u;
    links[link].joint = NONE;
    links[link].lineage.carrier = index;
    members[index].slot = slot;
    members[index].sorted_index = sorted_index;
    members[index].link = link;
    adjacencies[sorted_index].flags |= WELDED;
}
