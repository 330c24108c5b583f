// For each body that is in the way of one of a spawn's: bars that.

import package::buffers::read::{plan, query_hits};
import package::buffers::write::rivals;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) < plan.reports.count {
        rivals[query_hits[item(thread)].query] = 1u;
    }
}
