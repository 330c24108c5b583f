// For each joint of a set that is too large or too wide for an articulation: joins its bodies into a part, which may be one.

import package::articulations::sets::{is_within_part, join_parts};
import package::buffers::read::{joint_lists, placements};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::joints::joint::takes_part;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if takes_part(index) && placements[joint_lists[index].x].link == 0u && is_within_part(joint_lists[index].xy) {
        join_parts(joint_lists[index].xy);
    }
}
