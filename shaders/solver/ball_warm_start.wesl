// For each ball contact: starts from the impulse that it carried in the last step.

import package::buffers::read::{ball_gaps, plan};
import package::buffers::write::ball_impulses;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::has;
import package::common::records::BallImpulse;
import package::common::threads::{Thread, item};
import package::constants::{DISTANT, NONE, NO_CONTACT, WORKGROUP};
import package::solver::cohesion::hold_of;
import package::solver::distant::engage;
import package::solver::history::{find_record, recorded_impulse};
import package::tuning::NO_POINT;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.count {
        return;
    }
    let pair = ball_pair_at(index);
    if has(pair.traits, NO_CONTACT) {
        return;
    }
    var impulse = vec3(0.0);
    let record = find_record(pair.places, 0u);
    if record != NONE {
        let recorded = recorded_impulse(record);
        let push = dot(recorded, pair.normal);
        let hold = hold_of(index);
        impulse = select(impulse, recorded, (push > 0.0 || hold > 0.0) && ball_gaps[index].separation < NO_POINT);
        @if(COHESIVE) {
            impulse += pair.normal * select(0.0, max(-hold - push, 0.0), hold > 0.0);
        }
        if has(pair.traits, DISTANT) && any(impulse != vec3(0.0)) {
            engage(pair.places);
        }
    }
    ball_impulses[index] = BallImpulse(impulse, 0.0);
}
