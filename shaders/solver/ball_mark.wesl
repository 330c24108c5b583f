// For each ball contact: whether it fires in this impact round. If so it leaves its rate and its restitution where its
// impulse will go, and otherwise zero.

import package::buffers::read::ball_gaps;
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{item, packed};
import package::constants::{MARK_LANES, NONE, NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::candidates::{Candidate, candidate_at, candidates_of, is_taken};
import package::solver::contact_law::{bounces, law_of};
import package::solver::impact::impact_velocity;
import package::solver::mark::{hitting_rates, mark_impact};
import package::solver::motion::motion_of;
import package::solver::progress::progress_of;

fn mark(candidate: Candidate) {
    let index = candidate.contact;
    let contact = ball_pair_at(index);
    let pair = contact.places;
    if pair.x >= NO_CONTACT || !is_taken(candidate, pair) {
        return;
    }
    let normal = contact.normal;
    let rate = dot(normal, impact_velocity(pair.x)[0] - impact_velocity(pair.y)[0]);
    var found = vec3(0.0);
    if bounces(1.0, rate) {
        let gap = ball_gaps[index].separation + dot(normal, progress_of(pair.x).translation - progress_of(pair.y).translation);
        let restitution = law_of(vec2(motion_of(pair.x).material, motion_of(pair.y).material)).restitution;
        if bounces(restitution, hitting_rates(vec4(gap), vec4(rate)).x) {
            found = vec3(rate, restitution, 0.0);
            mark_impact(0u, index, pair);
        }
    }
    ball_kicks[index] = packed(found);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let candidates = candidates_of(item(thread));
    for (var number = candidates.start; number < candidates.end; number += MARK_LANES) {
        let candidate = candidate_at(candidates, number, 0u);
        if candidate.contact != NONE {
            mark(candidate);
        }
    }
}
