// For each ball contact that resists rolling: starts from the torque that it carried in the last step, if it has a load.

import package::buffers::read::{ball_impulses, history, plan};
import package::common::ball_pairs::{ball_pair_at, ball_places};
import package::common::maths::has;
import package::common::set_wrenches::set_roll;
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, roll_of};
import package::constants::{NONE, RESISTS_ROLLING, WORKGROUP};
import package::solver::history::{find_record, last_record, recorded_impulse};
import package::solver::history_format::{has_normal, has_second};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.count || !has(ball_pair_at(index).traits, RESISTS_ROLLING) || all(ball_impulses[index].impulse == vec3(0.0)) {
        return;
    }
    let record = find_record(ball_places(index), 0u);
    if record != NONE && has_second(history[record]) && !has_normal(history[record], last_record(record)) {
        set_roll(index, Roll(recorded_impulse(record + 1u), roll_of(index).lever));
    }
}
