// For each body that is in the way of one of an offer's: takes that out of the count.

import package::buffers::read::{parameters, plan, reports};
import package::buffers::write::cells;
import package::common::maths::item;
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    if item(thread) < plan.reports.w {
        cells[parameters.slots + reports[item(thread)].slots.y] = 0u;
    }
}
