// For each report, at the end of a step: removes the body if it is dynamic and was seen in a sink. The host does the
// same in its own books when the reports reach it.

import package::buffers::read::{parameters, plan, reports, sinks, states};
import package::buffers::write::bodies;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, EDIT_REMOVE, PLACED, REPORT_SENSED, WORKGROUP};
import package::edits::edited::{edited, put_state};
import package::edits::records::Edit;

fn is_sink(slot: u32) -> bool {
    var range = vec2(0u, parameters.sinks);
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2(range.x, middle), vec2(middle, range.y), sinks[middle] <= slot);
    }
    return sinks[range.x] == slot;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.reports.count || !has(reports[index].kind, REPORT_SENSED) {
        return;
    }
    let slot = reports[index].slots.x;
    if has(bodies[slot].flags, DYNAMIC) && is_sink(reports[index].slots.y) {
        // Several reports may name one body. They all write the same values.
        var removal: Edit;
        removal.operation = EDIT_REMOVE;
        removal.state.marks = PLACED;
        bodies[slot].generation = reports[index].generations.x + 1u;
        put_state(slot, bodies[slot], edited(states[slot], removal));
    }
}
