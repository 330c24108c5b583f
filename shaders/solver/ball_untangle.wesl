// For each ball contact: its push against a deep overlap, and a note of one that lasts.

import package::buffers::read::{ball_gaps, ball_impulses, parameters, plan, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::{ball_normal, ball_pair_at, ball_places};
import package::common::maths::{has, packed};
import package::common::threads::{Thread, item};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::solver::untangle::{is_of_note, note_overlap, nudge_of};
import package::tuning::SPRING_DEPTH;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.count {
        return;
    }
    if has(ball_pair_at(index).traits, NO_CONTACT) {
        return;
    }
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
