// For each manifold, or with `BALLS` for each ball contact: its push against a deep overlap. This moves bodies
// apart without giving them any velocity.
//
// Speeds of parting add up along a chain of overlaps, and would blow a crowd apart. So the iterations remove only a
// thin overlap, and that which a contact's load explains. The rest is taken out of the positions, a part in each step.
// Each contact leaves its push where an impact's impulse would go, and a gather sums them.

import package::articulations::drives::are_kin;
import package::buffers::read::{ball_gaps, ball_impulses, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::{ball_bodies, ball_normal};
import package::common::contacts::contact_index;
import package::common::manifolds::{manifold_at, manifold_bodies, points_of, separations_of};
import package::common::maths::{greatest_of_four, has, packed};
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{ARTICULATED, NONE, WORKGROUP};
import package::effort::pace::{effort_of_bodies, effort_of_contact, pace, take_pace};
import package::solver::contacts::effective_mass::{articulated_k, explained_depths, is_immovable};
import package::solver::graph::kicks::count_kick;
import package::tuning::SPRING_DEPTH;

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
    return excess / k;
}

@if(BALLS) fn correct(index: u32) {
    let pair = ball_bodies(index);
    let depth = -ball_gaps[index].separation;
    let size = solver_bodies[pair.x].velocity.size;
    var push = vec3(0.0);
    if depth > SPRING_DEPTH * size {
        take_pace(effort_of_bodies(pair));
        let normal = ball_normal(index);
        let k = solver_bodies[pair.x].velocity.split_inverse_mass + solver_bodies[pair.y].velocity.split_inverse_mass;
        let explained = pace.compliance * k * dot(ball_impulses[index].impulse, normal) / pace.recovery;
        push = normal * correction_of(pair, depth - SPRING_DEPTH * size - max(explained, 0.0));
    }
    ball_kicks[index] = packed(push);
}

@if(!BALLS) fn correct(index: u32) {
    let depths = -separations_of(index);
    let deepest = greatest_of_four(depths);
    let size = solver_bodies[manifold_bodies(index).x].velocity.size;
    var push = vec3(0.0);
    if deepest > SPRING_DEPTH * size {
        let manifold = manifold_at(index);
        let pair = vec2(manifold.first, manifold.second);
        take_pace(effort_of_contact(manifold.traits, pair));
        let unexplained = depths - min(depths, explained_depths(index, manifold));
        var excess = greatest_of_four(unexplained) - SPRING_DEPTH * size;
        // Joints would pull such bodies back, against the contact.
        if has(manifold.traits, ARTICULATED) {
            let k = articulated_k(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
            excess *= f32(!are_kin(pair) && !is_immovable(manifold, points_of(index), k));
        }
        push = manifold.normal * correction_of(pair, excess);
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
