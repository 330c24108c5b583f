// For each manifold of a body that is reported on: starts its report.

import package::common::links::manifold_link;
import package::common::manifolds::{manifold_at, manifold_index, manifold_places, separations_of};
import package::common::maths::{basis_of, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::reports::watch::{is_watched, watch};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index != NONE && is_watched(manifold_places(index)) {
        let manifold = manifold_at(index);
        let gap = least_of_four(separations_of(index));
        let arm = basis_of(manifold.normal) * manifold.first_arm - max(gap, 0.0) * manifold.normal;
        watch(vec2(manifold.first, manifold.second), manifold_link(index), arm, manifold.normal, gap);
    }
}
