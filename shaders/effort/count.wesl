// For each contact, and then each sorted body, that has more substeps than the least: counts it by their number. With
// `LISTING`, after `effort/schedule.wesl`, it puts it in its list.

import package::buffers::atomics::extra_counts;
import package::buffers::read::{parameters, plan};
import package::buffers::write::{adjacencies, extra_balls, wrenches};
import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, NONE, NO_CONTACT, WORKGROUP};
import package::effort::extra::AS_FLOAT;
import package::effort::pace::{effort_of_contact, substeps_in};
import package::solver::graph::edges::contact_of;

// `list` counts the dispatches of an `ExtraSubstep`. `NONE` if it has no extra substeps.
fn take_rank(list: u32, effort: u32) -> u32 {
    if substeps_in(effort) <= parameters.substeps {
        return NONE;
    }
    return atomicAdd(&extra_counts[list][substeps_in(effort) - 1u], 1u);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let number = item(thread);
    let contact = contact_at(number);
    let sorted_index = number - plan.contacts.count;
    var list = u32(has(contact.edge, EDGE_MANIFOLD));
    var effort = 0u;
    if !has(contact.traits, NO_CONTACT) {
        effort = effort_of_contact(contact.traits, contact.sorted_indices);
    } else if sorted_index < plan.sorted_count {
        list = 2u;
        effort = adjacencies[sorted_index].effort;
    }
    let rank = take_rank(list, effort);
    @if(LISTING) if rank != NONE {
        if list == 0u {
            extra_balls[rank] = contact_of(contact.edge);
        } else if list == 1u {
            wrenches[parameters.extra_manifolds + rank] = vec2(bitcast<f32>(contact_of(contact.edge) | AS_FLOAT), 0.0);
        } else {
            adjacencies[rank].lists.extra = sorted_index;
        }
    }
}
