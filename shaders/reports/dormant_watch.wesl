// For each sleeper: reports that its contacts with bodies that are reported on are still there.

import package::buffers::read::{bodies, carried, parameters, placements, plan};
import package::common::maths::{has, item};
import package::constants::{REPORTED, REPORT_DORMANT, WORKGROUP};
import package::reports::append::append;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].carried == 0u {
        return;
    }
    for (var next = placements[slot].carried - 1u; next != 0u; next = carried[next - 1u].link.next) {
        let partner = carried[next - 1u].link.key / 2u;
        if has(bodies[slot].flags | bodies[partner].flags, REPORTED) {
            append(vec2(slot, partner), REPORT_DORMANT, vec3(0.0), vec3(0.0), 0u);
        }
    }
}
