// For each pair of a ball with a moving box, a moving plane or a conveyor: a manifold of one point.

import package::buffers::read::{pairs, parameters, plan};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{SPHERE, WORKGROUP};
import package::narrowphase::approach::{ball_touch, reach_along, seed_of};
import package::narrowphase::in_order::approach_of;
import package::narrowphase::manifold::add_manifold;
import package::tuning::NO_POINT;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.mixed_pairs.count {
        return;
    }
    let approach = approach_of(pairs[parameters.pair_capacity - 1u - index]);
    var ball = approach.first;
    var other = approach.second;
    var other_slot = approach.slots.y;
    var towards_ball = 1.0;
    if !has(ball.flags, SPHERE) {
        ball = approach.second;
        other = approach.first;
        other_slot = approach.slots.x;
        towards_ball = -1.0;
    }
    let radius = ball.half_extents.x;
    let touch = ball_touch(radius, other, other_slot, towards_ball * approach.between, towards_ball * approach.drift, seed_of(approach));
    let normal = towards_ball * touch.surface.xyz;
    let gap = touch.surface.w;
    if gap - touch.time * dot(normal, approach.drift) >= reach_along(approach, normal) {
        return;
    }
    let beside_ball = normal * (radius + gap) - (approach.between + touch.time * approach.drift);
    let arm = select(beside_ball, -radius * normal, towards_ball > 0.0);
    add_manifold(approach, normal, touch.time, mat4x3(arm, arm, arm, arm), vec4(gap, NO_POINT, NO_POINT, NO_POINT), vec4(0.0));
}
