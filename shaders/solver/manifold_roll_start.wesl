// For each manifold that resists rolling: starts from the part of the last step's torque that its warm start has not
// taken up.

import package::buffers::read::{history_links, impulses, parameters};
import package::common::manifolds::{feature_of, manifold_at, manifold_index};
import package::common::maths::{basis_of, has, is_negative, item, limited};
import package::common::words::from_quad;
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{FLATTENED, NONE, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::cohesion::hold_of;
import package::solver::contact_law::rolling_limit;
import package::solver::history::{find_record, recorded_impulse};
import package::solver::wrench::add_roll;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE || !is_negative(from_quad(impulses[index].friction).w) {
        return;
    }
    let manifold = manifold_at(index);
    let lever = roll_of(parameters.ball_capacity + index).w;
    let record = find_record(vec2(manifold.first, manifold.second), feature_of(index) & ~FLATTENED);
    let wrench = wrench_at(index, 0u);
    var torque = vec3(0.0);
    if record != NONE && has(history_links[record].key, 1u) {
        torque = (recorded_impulse(record + 1u) - wrench[1]) * basis_of(manifold.normal);
    }
    let pressed = max(dot(wrench[0], manifold.normal) + hold_of(parameters.ball_capacity + index), 0.0);
    add_roll(index, manifold.normal, vec4(limited(torque, rolling_limit(lever, pressed)), lever));
}
