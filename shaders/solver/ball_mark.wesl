// For each ball contact: whether it fires in this impact round.

import package::buffers::read::motions;
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{MARK_LANES, NONE, NO_CONTACT, WORKGROUP};
import package::solver::candidates::{Candidate, candidate_at, candidates_of, is_taken};
import package::solver::contact_law::{bounces, law_of};
import package::solver::impact::{Closing, as_kick, impact_velocity};
import package::solver::mark::{hitting_rates, mark_impact};
import package::solver::response::ball_gap_of;

fn mark(candidate: Candidate) {
    let index = candidate.contact;
    let contact = ball_pair_at(index);
    let pair = contact.places;
    if has(contact.traits, NO_CONTACT) || !is_taken(candidate, pair) {
        return;
    }
    let normal = contact.normal;
    let rate = dot(normal, impact_velocity(pair.x)[0] - impact_velocity(pair.y)[0]);
    var found = Closing();
    if bounces(1.0, rate) {
        let gap = ball_gap_of(index, pair, normal);
        let law = law_of(vec2(motions[pair.x].material, motions[pair.y].material));
        if bounces(law.restitution, hitting_rates(vec4(gap), vec4(rate)).x) {
            found = Closing(vec4(rate), law.restitution, law.friction);
            mark_impact(0u, index, pair);
        }
    }
    ball_kicks[index] = as_kick(found);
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
