// What the kernels of the rescaling share. `src/cpu/solver/rescale.rs` has the method.

import package::buffers::read::{adjacencies, squeezes};
import package::common::contacts::partner_of;
import package::common::maths::has;
import package::constants::{EDGE_SECOND, NONE, SQUEEZED};
import package::effort::pace::{substep_number, take_pace};
import package::solver::graph::edges::is_joint;

// The sorted index of the squeezed body that a thread takes, or `NONE`. It takes that body's pace.
fn squeezed_body(number: u32) -> u32 {
    if number >= squeezes[substep_number()].bodies.count {
        return NONE;
    }
    let sorted_index = adjacencies[number].lists.clustered;
    take_pace(adjacencies[sorted_index].effort);
    return sorted_index;
}

fn is_squeezed(sorted_index: u32) -> bool {
    return has(adjacencies[sorted_index].flags, SQUEEZED);
}

// Of two squeezed bodies, the first has the contact.
fn owns(edge: u32) -> bool {
    return !is_joint(edge) && !(has(edge, EDGE_SECOND) && is_squeezed(partner_of(edge)));
}
