// For each member, after a gather: adds its momentum to its weldment's, beyond what it would have if it moved as the root's
// free velocities say. Most have none. With `IMPACT` it adds the impulses of the round, and counts them.

import package::buffers::atomics::weldments;
import package::buffers::read::{adjacencies, iteration};
import package::buffers::write::members;
import package::common::maths::{has, rotate};
import package::common::spatial::{impulse_from, motion_at};
import package::common::threads::Thread;
import package::constants::{NONE, QUIET, TORN, WORKGROUP};
import package::weldments::member::{free_of, impulse_on, member_of, momentum_of, unrotated};
import package::weldments::sums::{MASS_UNIT, MOMENTUM, REACH_UNIT, add_three_to, unit_of};

fn add_momentum(index: u32, momentum: mat2x3<f32>) {
    let weldment = members[index].weldment;
    let own = impulse_from(unrotated(weldments[weldment].after.rotation, momentum), members[index].arm) * (1.0 / unit_of(weldment, MASS_UNIT));
    add_three_to(weldment, MOMENTUM, own[0]);
    add_three_to(weldment, MOMENTUM + 3u, own[1] / unit_of(weldment, REACH_UNIT));
}

@if(IMPACT) fn add(index: u32) {
    let kicks = adjacencies[members[index].sorted_index].kicks;
    if kicks != 0u {
        atomicAdd(&weldments[members[index].weldment].kicks, kicks);
        atomicMax(&weldments[members[index].weldment].first_kicked, ~members[index].slot);
        add_momentum(index, impulse_on(index));
    }
}

@if(!IMPACT) fn add(index: u32) {
    let flags = members[index].flags;
    if has(flags, TORN) || (has(flags, QUIET) && iteration.in_substep != 0u) {
        return;
    }
    let sorted_index = members[index].sorted_index;
    let weldment = members[index].weldment;
    let rotation = weldments[weldment].after.rotation;
    let arm = rotate(rotation, members[index].arm);
    let reference = free_of(weldments[weldment].root);
    let departure = free_of(sorted_index) - motion_at(reference, arm);
    let rounding = 1e-6 * (length(reference[0]) + length(reference[1]) * unit_of(weldment, REACH_UNIT));
    let is_quiet = length(departure[0]) + length(departure[1]) * members[index].outer_radius <= rounding && adjacencies[sorted_index].degree == 0u;
    members[index].flags = select(0u, QUIET, is_quiet);
    if !is_quiet {
        add_momentum(index, impulse_on(index) + momentum_of(index, rotation, departure));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = member_of(thread);
    if index != NONE {
        add(index);
    }
}
