// For each sleeper: reports that its contacts with bodies that are reported on are still there, and what they carried.

import package::buffers::read::{bodies, carried, parameters, placements, plan, states};
import package::common::maths::{between, has, item, position_of, rotate, unpacked, unrotate};
import package::constants::{REPORTED, REPORT_DORMANT, WORKGROUP};
import package::reports::append::append;
import package::shapes::nearest::nearest_on_primitive;
import package::shapes::solid::solid_of;

// The history has no point, so that of the body's bounding box is taken.
fn report(slot: u32, partner: u32, record: u32) {
    let state = states[slot];
    let other = states[partner];
    var normal = rotate(other.rotation, nearest_on_primitive(solid_of(bodies[partner]), unrotate(other.rotation, between(state, other))).xyz);
    if has(carried[record].link.key, 1u) && carried[record + 1u].link.key != 0u {
        normal = normalize(unpack4x8snorm(carried[record + 1u].link.key).xyz);
    }
    let body = bodies[slot];
    let reach = min(dot(body.half_extents, abs(unrotate(state.rotation, normal))), body.outer_radius);
    let impulse = unpacked(carried[record].load) * parameters.time_step;
    append(vec2(slot, partner), REPORT_DORMANT, position_of(state) - reach * normal, normal, impulse, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].carried == 0u {
        return;
    }
    for (var next = placements[slot].carried - 1u; next != 0u; next = carried[next - 1u].link.next) {
        let partner = carried[next - 1u].link.key / 2u;
        if has(bodies[slot].flags | bodies[partner].flags, REPORTED) {
            report(slot, partner, next - 1u);
        }
    }
}
