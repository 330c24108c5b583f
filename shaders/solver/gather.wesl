// For each place, or where some sleep for each of the others: sums the body's impulses in the order of its links.
// Hubs are left to `hub_gather.wesl`.

import package::buffers::read::{links, plan, ranges, solver_bodies};
import package::common::maths::item;
import package::constants::{HUB_LINKS, WORKGROUP};
import package::solver::accumulate::{TALLIED, apply, impulse_of};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    var place = item(thread);
    if place >= plan.gathered.w {
        return;
    }
    if plan.gathered.w < plan.places {
        place = ranges[plan.places - 1u - place].listed;
    }
    let range = ranges[place];
    if range.count > HUB_LINKS || (TALLIED && range.tally == 0u) {
        return;
    }
    let size = solver_bodies[place].velocity.size;
    var total = mat2x3<f32>();
    for (var index = 0u; index < range.count; index++) {
        total += impulse_of(links[range.start + index], size);
    }
    apply(place, total);
}
