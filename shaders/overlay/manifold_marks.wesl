// For each manifold: four marks, after those of the ball contacts.

import package::buffers::read::plan;
import package::common::manifolds::{manifold_at, manifold_index, points_of, separations_of};
import package::common::maths::basis_of;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::overlay::mark::write_mark;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    let manifold = manifold_at(index);
    for (var point = 0u; point < 4u; point++) {
        let arm = basis_of(manifold.normal) * (manifold.first_arm + vec3(points_of(index).u[point], points_of(index).v[point], 0.0));
        write_mark(plan.balls.count + 4u * item(thread) + point, manifold.first, arm, manifold.normal, separations_of(index)[point]);
    }
}
