// For each sleeper's contact with a body that is reported on: reports that it is still there, and what it carried.

import package::buffers::read::{bodies, carried, parameters, plan, states};
import package::common::maths::{has, position_of, rotate, unpacked, unrotate};
import package::common::periods::{between_nearest, repeats};
import package::common::threads::{Thread, item};
import package::constants::{REPORTED, REPORT_SLEEPING, WORKGROUP};
import package::reports::append::append;
import package::shapes::nearest::nearest_on_primitive;
import package::shapes::solid::solid_of;
import package::solver::records::HistoryRecord;
import package::solver::warm_start::history_format::{
    carried_head, has_normal, has_second, is_carried_first, normal_in, slots_of,
};

// The history has no point, so that of the body's bounding box is taken.
fn report(slot: u32, partner: u32, first: HistoryRecord, last: HistoryRecord) {
    let state = states[slot];
    let other = states[partner];
    var normal = rotate(other.rotation, nearest_on_primitive(solid_of(bodies[partner]), unrotate(other.rotation, between_nearest(state, other, repeats(bodies[partner])))).xyz);
    if has_normal(first, last) {
        normal = normal_in(last);
    }
    let body = bodies[slot];
    let reach = min(dot(body.half_extents, abs(unrotate(state.rotation, normal))), body.outer_radius);
    let impulse = unpacked(first.load) * parameters.time_step;
    // A manifold's second record has the first body's whole torque, and a ball contact's only that of rolling.
    let arm = select(-body.size * normal, vec3(0.0), has_normal(first, last));
    let torque = select(vec3(0.0), unpacked(last.load) * parameters.time_step, has_second(first)) + cross(arm, impulse);
    append(vec2(slot, partner), REPORT_SLEEPING, position_of(state) - reach * normal, normal, impulse, torque, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let record = item(thread);
    if record >= plan.carried.count || !is_carried_first(carried.records[record]) {
        return;
    }
    let first = carried.records[record];
    let last = carried.records[record + u32(has_second(first))];
    let slots = slots_of(carried_head(first), first, last);
    if has(bodies[slots.x].flags | bodies[slots.y].flags, REPORTED) {
        report(slots.x, slots.y, first, last);
    }
}
