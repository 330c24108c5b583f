// For each manifold that resists rolling: starts from the part of the last step's torque that its warm start has not
// taken up.

import package::buffers::read::history;
import package::common::feature::lasting_feature;
import package::common::manifolds::{feature_of, manifold_at, manifold_index, traits_at};
import package::common::maths::{basis_of, has, limited};
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, number_of_manifold, roll_of, wrench_at};
import package::constants::{NONE, RESISTS_ROLLING, WORKGROUP};
import package::solver::cohesion::hold_of;
import package::solver::contact_law::rolling_limit;
import package::solver::history::{find_record, recorded_impulse};
import package::solver::history_format::has_second;
import package::solver::wrench::add_roll;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE || !has(traits_at(index), RESISTS_ROLLING) {
        return;
    }
    let manifold = manifold_at(index);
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
