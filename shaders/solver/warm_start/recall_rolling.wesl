// For each manifold that resists rolling, or with `BALLS` for each such ball contact: starts from the last step's
// torque.

import package::buffers::read::{ball_impulses, history};
import package::common::ball_pairs::{ball_bodies, ball_pair_at};
import package::common::contacts::contact_index;
import package::common::feature::lasting_feature;
import package::common::manifolds::{feature_of, manifold_at, manifold_bodies, traits_at};
import package::common::maths::{basis_of, has, limited};
import package::common::set_wrenches::set_roll;
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, number_of_manifold, roll_of, wrench_at};
import package::constants::{NONE, RESISTS_ROLLING, WORKGROUP};
import package::effort::pace::{effort_of_bodies, take_pace};
import package::solver::cohesion::hold_of;
import package::solver::contact_law::rolling_limit;
import package::solver::contacts::wrench::add_roll;
import package::solver::warm_start::history::{find_record, last_record, recorded_impulse};
import package::solver::warm_start::history_format::{has_normal, has_second};

// Only if it has a load.
@if(BALLS) fn recall(index: u32) {
    if !has(ball_pair_at(index).traits, RESISTS_ROLLING) || all(ball_impulses[index].impulse == vec3(0.0)) {
        return;
    }
    take_pace(effort_of_bodies(ball_bodies(index)));
    let record = find_record(ball_bodies(index), 0u);
    if record != NONE && has_second(history[record]) && !has_normal(history[record], last_record(record)) {
        set_roll(index, Roll(recorded_impulse(record + 1u), roll_of(index).lever));
    }
}

// The part of the torque that the warm start has not taken up.
@if(!BALLS) fn recall(index: u32) {
    if !has(traits_at(index), RESISTS_ROLLING) {
        return;
    }
    let manifold = manifold_at(index);
    take_pace(effort_of_bodies(manifold_bodies(index)));
    let lever = roll_of(number_of_manifold(index)).lever;
    let record = find_record(vec2(manifold.first, manifold.second), lasting_feature(feature_of(index)));
    let wrench = wrench_at(index, 0u);
    var torque = vec3(0.0);
    if record != NONE && has_second(history[record]) {
        torque = (recorded_impulse(record + 1u) - wrench[1]) * basis_of(manifold.normal);
    }
    let pressed = max(dot(wrench[0], manifold.normal) + hold_of(number_of_manifold(index)), 0.0);
    add_roll(index, manifold.normal, Roll(limited(torque, rolling_limit(lever, pressed)), lever));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    if index != NONE {
        recall(index);
    }
}
