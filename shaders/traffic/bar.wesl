// For each body that is in the way of one of an offer's: bars that.

import package::buffers::read::{plan, reports};
import package::buffers::write::rivals;
import package::common::maths::item;
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) < plan.reports.w {
        rivals[reports[item(thread)].slots.y] = 1u;
    }
}
