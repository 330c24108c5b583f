// For each manifold that resists rolling: starts from the part of the last step's torque that its warm start has not
// taken up.

import package::buffers::read::{manifolds, parameters, plan, wrenches};
import package::common::maths::{basis_of, is_negative, item, limited};
import package::constants::{NONE, WORKGROUP};
import package::solver::contact_law::rolling_limit;
import package::solver::history::{find_record, recorded_impulse};
import package::solver::wrench::add_roll;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w || !is_negative(manifolds[index].friction) {
        return;
    }
    let manifold = manifolds[index];
    let lever = wrenches[parameters.rolls + parameters.ball_capacity + index].w;
    let record = find_record(vec2(manifold.first, manifold.second), manifold.feature);
    var torque = vec3(0.0);
    if record != NONE {
        torque = (recorded_impulse(record + 1u) - wrenches[3u * index + 1u].xyz) * basis_of(manifold.normal);
    }
    add_roll(index, manifold.normal, vec4(limited(torque, rolling_limit(lever, dot(wrenches[3u * index].xyz, manifold.normal))), lever));
}
