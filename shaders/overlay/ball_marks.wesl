// For each ball contact: its mark.

import package::buffers::read::{ball_gaps, bodies, entries, plan};
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::overlay::mark::write_mark;
import package::tuning::NO_POINT;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index < plan.balls.count {
        let pair = ball_pair_at(index);
        let place = pair.places.x;
        let gap = select(ball_gaps[index].separation, NO_POINT, has(pair.traits, NO_CONTACT));
        write_mark(index, place, -bodies[entries[place].slot].size * pair.normal, pair.normal, gap);
    }
}
