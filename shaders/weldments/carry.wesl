// For each member: gives it its weldment's velocity, and after a substep's last iteration moves it with that. One that is
// pushed harder than its welds can bear keeps the rest of the push, and is torn off if that lasts to the substep's end.

import package::buffers::atomics::weldments;
import package::buffers::read::solver_bodies;
import package::buffers::write::{links, members, motions};
import package::common::maths::{has, inverse_inertia_of, magnitude, rotate, unrotate};
import package::common::spatial::{motion_at, whole_of};
import package::common::threads::Thread;
import package::constants::{NONE, OVERLOADED, QUIET, TORN, WORKGROUP};
import package::effort::pace::{is_last_substep, pace};
import package::solver::accumulate::{end_iteration, ends_substep};
import package::weldments::member::{free_of, impulse_on, member_of, momentum_of, moved_by, unrotated, weigh};
import package::weldments::sums::{FORCE_UNIT, offer_unit};

fn own_change(sorted_index: u32, impulse: mat2x3<f32>) -> mat2x3<f32> {
    let mass = solver_bodies[sorted_index].mass;
    return mat2x3(impulse[0] * mass.inverse_mass, inverse_inertia_of(mass) * impulse[1]);
}

// The force and the torque that keep it on its curved path, in the weldment's axes.
fn whirling_load(index: u32) -> mat2x3<f32> {
    let weldment = members[index].weldment;
    let spin = unrotate(weldments[weldment].before.rotation, weldments[weldment].velocity[1]);
    let precession = weldments[weldment].precession;
    let arm = members[index].arm - weldments[weldment].centre;
    let inertia = whole_of(members[index].inertia);
    return mat2x3(members[index].mass * (cross(precession, arm) + cross(spin, cross(spin, arm))), inertia * precession + cross(spin, inertia * spin));
}

// `given` is by its welds, and `own` is its velocity beyond the weldment's.
fn end_substep(index: u32, rigid: mat2x3<f32>, given: mat2x3<f32>, own: mat2x3<f32>, tears: bool) {
    let sorted_index = members[index].sorted_index;
    let weldment = members[index].weldment;
    let after = weldments[weldment].after;
    let arm = members[index].arm;
    let borne = members[index].borne + unrotated(weldments[weldment].before.rotation, given) + whirling_load(index) * pace.substep;
    members[index].borne = borne;
    if is_last_substep() || tears {
        let noise = 1e-5 * members[index].mass * (length(rigid[0]) + length(rigid[1]) * members[index].outer_radius) / pace.time_step;
        members[index].noise = noise;
        offer_unit(weldment, FORCE_UNIT, max(noise, max(magnitude(borne[0]), magnitude(borne[1]) / members[index].outer_radius) / pace.time_step));
    }

    let change = rigid + own - free_of(sorted_index);
    let curving = motion_at(weldments[weldment].next_velocity, rotate(after.rotation, arm)) - rigid;
    motions[sorted_index].free_linear += curving[0];
    motions[sorted_index].free_angular += curving[1];
    let parting = own * select(0.0, pace.substep, tears);
    let turn = weldments[weldment].turn + parting[1];
    let turned = motions[sorted_index].progress.turn + turn;
    end_iteration(sorted_index, change[0], change[1]);
    motions[sorted_index].progress.translation = after.translation + moved_by(after.rotation, arm) + parting[0];
    motions[sorted_index].progress.turn = turned;
    links[members[index].link].spin = turn;
    if tears {
        members[index].flags = TORN;
        weigh(index, -1.0);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = member_of(thread);
    if index == NONE || (has(members[index].flags, QUIET) && !ends_substep()) {
        return;
    }
    let flags = members[index].flags;
    let sorted_index = members[index].sorted_index;
    let free = free_of(sorted_index);
    let impulse = impulse_on(index);
    if has(flags, TORN) {
        let change = own_change(sorted_index, impulse);
        links[members[index].link].spin = pace.substep * (free[1] + change[1]);
        end_iteration(sorted_index, change[0], change[1]);
        return;
    }
    let weldment = members[index].weldment;
    let rotation = weldments[weldment].before.rotation;
    let rigid = motion_at(weldments[weldment].velocity, rotate(rotation, members[index].arm));
    let surplus = impulse + momentum_of(index, rotation, free - rigid);
    let is_overloaded = magnitude(surplus[0]) > members[index].strength * pace.substep;
    members[index].flags = (flags & QUIET) | select(0u, OVERLOADED, is_overloaded);
    var kept = mat2x3<f32>();
    var own = mat2x3<f32>();
    if has(flags, OVERLOADED) {
        kept = members[index].kept;
        own = own_change(sorted_index, kept);
    }
    if ends_substep() {
        end_substep(index, rigid, kept - surplus, own, is_overloaded && any(kept[0] != vec3(0.0)));
    } else {
        end_iteration(sorted_index, rigid[0] + own[0] - free[0], rigid[1] + own[1] - free[1]);
    }
}
