// For each joint that the sweeps solve: enters it in its bodies' links, as if it were a manifold past the end of the list.

import package::buffers::read::joint_rows;
import package::common::threads::{Thread, item};
import package::constants::{LINK_SECOND, WORKGROUP};
import package::joints::joint::{is_swept, takes_part};
import package::solver::graph::edges::link_of_joint;
import package::solver::graph::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if takes_part(index) && is_swept(joint_rows[index].traits) {
        let link = link_of_joint(index);
        enter(joint_rows[index].first, link, joint_rows[index].second, false);
        enter(joint_rows[index].second, link + LINK_SECOND, joint_rows[index].first, false);
    }
}
