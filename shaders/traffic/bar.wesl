// For each body that is in the way of one of an offer's: bars that.

import package::buffers::read::{plan, reports};
import package::buffers::write::rivals;
import package::common::maths::item;
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    if item(thread) < plan.reports.w {
        rivals[reports[item(thread)].slots.y] = 1u;
    }
}
