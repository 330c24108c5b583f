// For each ball contact: marks it if it resists rolling, and starts from the torque that it carried in the last step.

import package::buffers::read::{ball_geometry, history_links, parameters, plan};
import package::buffers::write::{ball_pairs, wrenches};
import package::common::maths::{across, has, item};
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::solver::history::{find_record, recorded_impulse};
import package::solver::rolling_lever::{rolling_lever, with_sign};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || ball_pairs[index].places.x >= NO_CONTACT {
        return;
    }
    let pair = ball_pairs[index].places;
    var roll = vec4(0.0, 0.0, 0.0, rolling_lever(pair));
    if roll.w > 0.0 {
        ball_pairs[index].friction = with_sign(ball_pairs[index].friction);
        let record = find_record(pair, NONE);
        if record != NONE && has(history_links[record].key, 1u) && history_links[record + 1u].key == 0u {
            roll = vec4(across(recorded_impulse(record + 1u), ball_geometry[index].normal), roll.w);
        }
    }
    wrenches[parameters.rolls + index] = roll;
}
