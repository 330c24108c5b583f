// For each ball contact of a body that is reported on: starts its report.

import package::buffers::read::{ball_gaps, bodies, entries, plan};
import package::common::ball_pairs::{ball_pair_at, ball_places};
import package::common::links::ball_link;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::reports::watch::{is_watched, watch};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index < plan.balls.count && !has(ball_pair_at(index).traits, NO_CONTACT) && is_watched(ball_places(index)) {
        let pair = ball_pair_at(index);
        let gap = ball_gaps[index].separation;
        let reach = bodies[entries[pair.places.x].slot].size + max(gap, 0.0);
        watch(pair.places, ball_link(index), -reach * pair.normal, pair.normal, gap);
    }
}
