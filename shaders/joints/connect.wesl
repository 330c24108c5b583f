// For each joint that the iterations solve: enters it in its bodies' edges, as if it were a manifold past the end of
// the list.

import package::buffers::read::joint_rows;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_SECOND, WORKGROUP};
import package::joints::joint::{is_iterative, takes_part};
import package::solver::graph::edges::edge_of_joint;
import package::solver::graph::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if takes_part(index) && is_iterative(joint_rows[index].traits) {
        let edge = edge_of_joint(index);
        enter(joint_rows[index].first, edge, joint_rows[index].second, false);
        enter(joint_rows[index].second, edge + EDGE_SECOND, joint_rows[index].first, false);
    }
}
