// For each pair of pieces that `midphase.wesl` found to be a ball and a ball or a still surface, one of them a clump's:
// a manifold of one point. The ball goes straight on, at the speed that its body's motion and spin give it.

import package::buffers::read::{piece_pairs, plan, states};
import package::common::feature::nodes_of;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{ROUND, WORKGROUP};
import package::effort::pace::pace;
import package::narrowphase::approach::{approach_in_order, ball_touch, reach_along, seed_of};
import package::narrowphase::manifold::add_manifold;
import package::shapes::pieces::piece_of;
import package::tuning::{AHEAD, NO_POINT};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.piece_pairs.count || !has(piece_pairs[index].flags, ROUND) {
        return;
    }
    var approach = approach_in_order(piece_pairs[index]);
    let nodes = nodes_of(approach.feature);
    let first = piece_of(approach.first, nodes.x, vec3(0.0), states[approach.slots.x].rotation);
    let second = piece_of(approach.second, nodes.y, vec3(0.0), states[approach.slots.y].rotation);
    let swing = cross(states[approach.slots.x].angular, first.position) - cross(states[approach.slots.y].angular, second.position);
    approach.drift += swing * (pace.time_step * AHEAD);
    approach.turning = 0.0;
    let radius = first.solid.half_extents.x;
    let touch = ball_touch(radius, second.solid, approach.slots.y, approach.between + first.position - second.position, approach.drift, seed_of(approach));
    let normal = touch.surface.xyz;
    if touch.surface.w - touch.time * dot(normal, approach.drift) < reach_along(approach, normal) {
        let arm = first.position - radius * normal;
        add_manifold(approach, normal, touch.time, mat4x3(arm, arm, arm, arm), vec4(touch.surface.w, NO_POINT, NO_POINT, NO_POINT), vec4(0.0));
    }
}
