// For each pair of a ball with a moving box, a moving plane or a conveyor: a manifold of one point.

import package::buffers::read::{bodies, pairs, parameters, plan, states};
import package::common::maths::{compose, has, quaternion_of, rotate, unrotate};
import package::common::periods::repeats;
import package::common::threads::{Thread, item};
import package::constants::{SPHERE, TICK, WORKGROUP};
import package::effort::pace::pace;
import package::narrowphase::approach::{Approach, ball_touch, is_on_dome, reach_along, seed_of};
import package::narrowphase::in_order::approach_of;
import package::narrowphase::manifold::add_manifold;
import package::shapes::nearest::nearest;
import package::tuning::{AHEAD, BLOW, NO_POINT, SKIN};

// Of the point at the end of an arm of the first body. Whole ticks are taken by themselves, so that on a ball as large as a
// planet the rounding does not change from step to step, and shake what lies there.
fn height_over_ball(approach: Approach, arm: vec3<f32>) -> f32 {
    let radius = approach.second.half_extents.x;
    let first = states[approach.slots.x];
    let second = states[approach.slots.y];
    let coarse = vec3<f32>(first.ticks - second.ticks) * TICK;
    let fine = first.offset - second.offset + arm;
    let reach = length(coarse);
    let height = (reach - radius) + dot(2.0 * coarse + fine, fine) / (reach + length(coarse + fine));
    // The ticks know nothing of periodic sides, which no large ball crosses.
    return select(height, length(approach.between + arm) - radius, repeats(bodies[approach.slots.y]));
}

// A lasting contact of a box with a dome. It is taken in the middle of the step, as one that lagged would feed the box's
// rocking. False if this is none.
fn add_rocking(approach: Approach) -> bool {
    let radius = approach.second.half_extents.x;
    let state = states[approach.slots.x];
    let now = nearest(approach.first, unrotate(state.rotation, -approach.between));
    if now.w - radius > SKIN * approach.size || dot(rotate(state.rotation, now.xyz), approach.drift) > BLOW * approach.size {
        return false;
    }
    let time = parameters.middle;
    let turn = state.angular * (AHEAD * pace.time_step * time);
    let rotation = compose(quaternion_of(turn), state.rotation);
    let centre = -(approach.between + time * approach.drift);
    let local = unrotate(rotation, centre);
    let found = nearest(approach.first, local);
    let normal = -rotate(rotation, found.xyz);
    let half = approach.first.half_extents;
    let arm = select(centre + found.w * normal, rotate(rotation, clamp(local, -half, half)), found.w > 0.0);
    let gap = select(found.w - radius, height_over_ball(approach, arm + time * approach.drift), found.w > 0.0);
    add_manifold(approach, normal, time, mat4x3(arm, arm, arm, arm), vec4(gap, NO_POINT, NO_POINT, NO_POINT), vec4(dot(normal, cross(turn, arm))));
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.mixed_pairs.count {
        return;
    }
    let approach = approach_of(pairs[parameters.pair_capacity - 1u - index]);
    if !has(approach.first.flags, SPHERE) && is_on_dome(approach) && add_rocking(approach) {
        return;
    }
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
