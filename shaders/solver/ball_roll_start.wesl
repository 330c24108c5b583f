// For each ball contact that resists rolling: starts from the torque that it carried in the last step, if it has a load.

import package::buffers::read::{ball_gaps, ball_impulses, history_links, plan};
import package::common::ball_pairs::ball_places;
import package::common::maths::{has, is_negative, item};
import package::common::set_wrenches::set_roll;
import package::common::words::from_quad;
import package::common::wrenches::roll_of;
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::history::{find_record, recorded_impulse};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.w || !is_negative(ball_gaps[index].friction) {
        return;
    }
    let pair = ball_places(index);
    if pair.x >= NO_CONTACT || all(from_quad(ball_impulses[index]).xyz == vec3(0.0)) {
        return;
    }
    let record = find_record(pair, 0u);
    if record != NONE && has(history_links[record].key, 1u) && history_links[record + 1u].key == 0u {
        set_roll(index, vec4(recorded_impulse(record + 1u), roll_of(index).w));
    }
}
