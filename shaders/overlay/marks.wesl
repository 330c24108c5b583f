// For each ball contact with `BALLS`, and otherwise for each point of a manifold, after those: what the viewer draws.
// A mark is the point, and the normal times the smaller body's size; zero for none.

import package::buffers::read::{ball_gaps, bodies, plan, proxies, states};
import package::buffers::write::marks;
import package::common::ball_pairs::ball_pair_at;
import package::common::manifolds::{manifold_at, manifold_index, points_of, separations_of};
import package::common::maths::{basis_of, has, packed, position_of};
import package::common::threads::{Thread, item};
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::tuning::{NO_POINT, SKIN};

fn write_mark(index: u32, sorted_index: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    if index >= arrayLength(&marks) {
        return;
    }
    let slot = proxies[sorted_index].slot;
    let size = bodies[slot].size;
    marks[index] = array(packed(position_of(states[slot]) + arm), packed(normal * select(0.0, size, gap < 0.5 * SKIN * size)));
}

@if(BALLS) fn mark(index: u32) {
    if index < plan.balls.count {
        let pair = ball_pair_at(index);
        let sorted_index = pair.sorted_indices.x;
        let gap = select(ball_gaps[index].separation, NO_POINT, has(pair.traits, NO_CONTACT));
        write_mark(index, sorted_index, -bodies[proxies[sorted_index].slot].size * pair.normal, pair.normal, gap);
    }
}

@if(!BALLS) fn mark(number: u32) {
    let index = manifold_index(number);
    if index == NONE {
        return;
    }
    let manifold = manifold_at(index);
    for (var point = 0u; point < 4u; point++) {
        let arm = basis_of(manifold.normal) * (manifold.first_arm + vec3(points_of(index).u[point], points_of(index).v[point], 0.0));
        write_mark(plan.balls.count + 4u * number + point, manifold.first, arm, manifold.normal, separations_of(index)[point]);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    mark(item(thread));
}
