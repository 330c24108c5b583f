// For each member, before the substeps: adds its mass to its weldment's.

import package::buffers::read::plan;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::weldments::member::weigh;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) < plan.welded.count {
        weigh(item(thread), 1.0);
    }
}
