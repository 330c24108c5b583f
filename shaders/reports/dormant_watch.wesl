// For each sleeper's contact with a body that is reported on: reports that it is still there, and what it carried.

import package::buffers::read::{bodies, carried, parameters, plan, states};
import package::common::maths::{has, item, position_of, rotate, unpacked, unrotate};
import package::common::periods::{between_nearest, repeats};
import package::constants::{FIRST_RECORD, REPORTED, REPORT_DORMANT, WORKGROUP};
import package::dialects::portable::Thread;
import package::reports::append::append;
import package::shapes::nearest::nearest_on_primitive;
import package::shapes::solid::solid_of;
import package::solver::history_key::slots_of;

// The history has no point, so that of the body's bounding box is taken.
fn report(slot: u32, partner: u32, record: u32) {
    let state = states[slot];
    let other = states[partner];
    var normal = rotate(other.rotation, nearest_on_primitive(solid_of(bodies[partner]), unrotate(other.rotation, between_nearest(state, other, repeats(bodies[partner])))).xyz);
    if has(carried[record].link.key, 1u) && carried[record + 1u].link.key != 0u {
        normal = normalize(unpack4x8snorm(carried[record + 1u].link.key).xyz);
    }
    let body = bodies[slot];
    let reach = min(dot(body.half_extents, abs(unrotate(state.rotation, normal))), body.outer_radius);
    let impulse = unpacked(carried[record].load) * parameters.time_step;
    append(vec2(slot, partner), REPORT_DORMANT, position_of(state) - reach * normal, normal, impulse, 4u * record);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let record = item(thread);
    if record >= plan.carried.w || !has(carried[record].link.next, FIRST_RECORD) {
        return;
    }
    let link = carried[record].link;
    let slots = slots_of(link.next & ~FIRST_RECORD, link.key, carried[record + (link.key & 1u)].link.next);
    if has(bodies[slots.x].flags | bodies[slots.y].flags, REPORTED) {
        report(slots.x, slots.y, record);
    }
}
