// For each manifold, or with `BALLS` for each ball contact: its push against a deep overlap, and a note of one that
// lasts. This moves bodies apart without giving them any velocity.
//
// Speeds of parting add up along a chain of overlaps, and would blow a crowd apart. So the sweeps remove only a thin
// overlap, and that which a contact's load explains. The rest is taken out of the positions, a part in each step.
// Each contact leaves its push where an impact's impulse would go, and a gather sums them.

import package::buffers::atomics::counters;
import package::buffers::read::{ball_gaps, ball_impulses, parameters, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::{ball_normal, ball_places};
import package::common::contacts::contact_index;
import package::common::manifolds::{manifold_at, manifold_places, points_of, pushes_of, separations_of};
import package::common::maths::{greatest_of_four, has, packed};
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{JOINTED, NONE, WORKGROUP};
import package::solver::contacts::effective_mass::{Response, jointed_response, lasting_response, point_rows};
import package::solver::graph::kicks::count_kick;
import package::tuning::{NUDGE_SHARE, SPRING_DEPTH};

// `excess` is the depth to be removed, if it is positive.
fn nudge_of(pair: vec2<u32>, excess: f32) -> f32 {
    if excess <= 0.0 {
        return 0.0;
    }
    // A body that cannot give way has the last word, so that a crowd pushes nobody through the floor.
    var response = solver_bodies[pair.x].mass.inverse_mass;
    count_kick(pair.x);
    if solver_bodies[pair.y].mass.inverse_mass != 0.0 {
        response = solver_bodies[pair.x].velocity.shared_inverse_mass + solver_bodies[pair.y].velocity.shared_inverse_mass;
        count_kick(pair.y);
    }
    return NUDGE_SHARE * excess / response;
}

// Whether an overlap could be deep enough to be worth noting.
fn is_of_note(depth: f32, size: f32) -> bool {
    return 0.5 * depth > parameters.least_overlap * size;
}

// Tells the host of an overlap that a load explains, unless it is on the move.
fn note_overlap(pair: vec2<u32>, normal: vec3<f32>, depth: f32) {
    let first = solver_bodies[pair.x].velocity;
    let lasts = abs(dot(normal, first.linear - solver_bodies[pair.y].velocity.linear)) < parameters.recovery * depth;
    let share = bitcast<u32>(0.5 * depth / first.size);
    if lasts && is_of_note(depth, first.size) && atomicLoad(&counters.lasting_overlap) < share {
        atomicMax(&counters.lasting_overlap, share);
    }
}

@if(BALLS) fn correct(index: u32) {
    let pair = ball_places(index);
    let depth = -ball_gaps[index].separation;
    let size = solver_bodies[pair.x].velocity.size;
    var push = vec3(0.0);
    if depth > SPRING_DEPTH * size || is_of_note(depth, size) {
        let normal = ball_normal(index);
        let response = solver_bodies[pair.x].velocity.shared_inverse_mass + solver_bodies[pair.y].velocity.shared_inverse_mass;
        let explained = parameters.compliance * response * dot(ball_impulses[index].impulse, normal) / parameters.recovery;
        note_overlap(pair, normal, min(depth, explained));
        push = normal * nudge_of(pair, depth - SPRING_DEPTH * size - max(explained, 0.0));
    }
    ball_kicks[index] = packed(push);
}

@if(!BALLS) fn correct(index: u32) {
    let depths = -separations_of(index);
    let deepest = greatest_of_four(depths);
    let size = solver_bodies[manifold_places(index).x].velocity.size;
    var push = vec3(0.0);
    if deepest > SPRING_DEPTH * size || is_of_note(deepest, size) {
        let manifold = manifold_at(index);
        let pair = vec2(manifold.first, manifold.second);
        let rows = point_rows(points_of(index));
        var response: Response;
        if has(manifold.traits, JOINTED) {
            response = jointed_response(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        } else {
            response = lasting_response(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        }
        let loads = parameters.compliance * (response.normal * (rows * pushes_of(index))) * rows;
        let explained = min(depths, max(loads, vec4(0.0)) / parameters.recovery);
        note_overlap(pair, manifold.normal, greatest_of_four(explained));
        let unexplained = depths - explained;
        push = manifold.normal * nudge_of(pair, greatest_of_four(unexplained) - SPRING_DEPTH * size);
    }
    set_wrench(index, push, vec3(0.0), vec3(0.0));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    if index != NONE {
        correct(index);
    }
}
