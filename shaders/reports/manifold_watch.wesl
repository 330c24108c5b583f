// For each manifold of a body that is reported on: starts its report.

import package::common::manifolds::{manifold_at, manifold_index, manifold_places, separations_of};
import package::common::maths::{basis_of, item, least};
import package::constants::{LINK_MANIFOLD, NONE, WORKGROUP};
import package::dialects::portable::Thread;
import package::reports::watch::{is_watched, watch};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index != NONE && is_watched(manifold_places(index)) {
        let manifold = manifold_at(index);
        let gap = min(least(separations_of(index).xyz), separations_of(index).w);
        let arm = basis_of(manifold.normal) * manifold.first_arm - max(gap, 0.0) * manifold.normal;
        watch(vec2(manifold.first, manifold.second), 4u * index + LINK_MANIFOLD, arm, manifold.normal, gap);
    }
}
