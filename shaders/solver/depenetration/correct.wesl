// For each manifold, or with `BALLS` for each ball contact: its push against a deep overlap, and a note of one that
// lasts. This moves bodies apart without giving them any velocity.
//
// Speeds of parting add up along a chain of overlaps, and would blow a crowd apart. So the iterations remove only a
// thin overlap, and that which a contact's load explains. The rest is taken out of the positions, a part in each step.
// Each contact leaves its push where an impact's impulse would go, and a gather sums them.

import package::buffers::atomics::counters;
import package::buffers::read::{ball_gaps, ball_impulses, parameters, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::{ball_bodies, ball_normal};
import package::common::contacts::contact_index;
import package::common::manifolds::{manifold_at, manifold_bodies, points_of, pushes_of, separations_of};
import package::common::maths::{greatest_of_four, has, packed};
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{ARTICULATED, NONE, WORKGROUP};
import package::solver::contacts::effective_mass::{InverseEffectiveMass, articulated_k, lasting_k, point_rows};
import package::solver::graph::kicks::count_kick;
import package::tuning::{CORRECTION_SHARE, SPRING_DEPTH};

// `excess` is the depth to be removed, if it is positive.
fn correction_of(pair: vec2<u32>, excess: f32) -> f32 {
    if excess <= 0.0 {
        return 0.0;
    }
    // A body that cannot give way has the last word, so that a crowd pushes nobody through the floor.
    var k = solver_bodies[pair.x].mass.inverse_mass;
    count_kick(pair.x);
    if solver_bodies[pair.y].mass.inverse_mass != 0.0 {
        k = solver_bodies[pair.x].velocity.split_inverse_mass + solver_bodies[pair.y].velocity.split_inverse_mass;
        count_kick(pair.y);
    }
    return CORRECTION_SHARE * excess / k;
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
    let pair = ball_bodies(index);
    let depth = -ball_gaps[index].separation;
    let size = solver_bodies[pair.x].velocity.size;
    var push = vec3(0.0);
    if depth > SPRING_DEPTH * size || is_of_note(depth, size) {
        let normal = ball_normal(index);
        let k = solver_bodies[pair.x].velocity.split_inverse_mass + solver_bodies[pair.y].velocity.split_inverse_mass;
        let explained = parameters.compliance * k * dot(ball_impulses[index].impulse, normal) / parameters.recovery;
        note_overlap(pair, normal, min(depth, explained));
        push = normal * correction_of(pair, depth - SPRING_DEPTH * size - max(explained, 0.0));
    }
    ball_kicks[index] = packed(push);
}

@if(!BALLS) fn correct(index: u32) {
    let depths = -separations_of(index);
    let deepest = greatest_of_four(depths);
    let size = solver_bodies[manifold_bodies(index).x].velocity.size;
    var push = vec3(0.0);
    if deepest > SPRING_DEPTH * size || is_of_note(deepest, size) {
        let manifold = manifold_at(index);
        let pair = vec2(manifold.first, manifold.second);
        let rows = point_rows(points_of(index));
        var k: InverseEffectiveMass;
        if has(manifold.traits, ARTICULATED) {
            k = articulated_k(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        } else {
            k = lasting_k(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        }
        let loads = parameters.compliance * (k.normal * (rows * pushes_of(index))) * rows;
        let explained = min(depths, max(loads, vec4(0.0)) / parameters.recovery);
        note_overlap(pair, manifold.normal, greatest_of_four(explained));
        let unexplained = depths - explained;
        push = manifold.normal * correction_of(pair, greatest_of_four(unexplained) - SPRING_DEPTH * size);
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
