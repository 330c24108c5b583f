// For each member: gives it its weldment's velocity, and after a substep's last iteration moves it with that. One that is
// pushed harder than its welds can bear is torn off, and is a body of its own for the rest of the step.

import package::buffers::atomics::weldments;
import package::buffers::read::solver_bodies;
import package::buffers::write::{links, members, motions};
import package::common::maths::{has, inverse_inertia_of, magnitude, rotate, unrotate};
import package::common::spatial::{motion_at, whole_of};
import package::common::threads::Thread;
import package::constants::{NONE, QUIET, TORN, WORKGROUP};
import package::effort::pace::{is_last_substep, pace};
import package::solver::accumulate::{end_iteration, ends_substep};
import package::weldments::member::{free_of, impulse_on, member_of, momentum_of, moved_by, unrotated, weigh};
import package::weldments::sums::{FORCE_UNIT, offer_unit};

// The force and the torque that keep it on its curved path, in the weldment's axes.
fn whirling_load(index: u32) -> mat2x3<f32> {
    let weldment = members[index].weldment;
    let spin = unrotate(weldments[weldment].before.rotation, weldments[weldment].velocity[1]);
    let precession = weldments[weldment].precession;
    let arm = members[index].arm - weldments[weldment].centre;
    let inertia = whole_of(members[index].inertia);
    return mat2x3(members[index].mass * (cross(precession, arm) + cross(spin, cross(spin, arm))), inertia * precession + cross(spin, inertia * spin));
}

// `given` is by its welds.
fn end_substep(index: u32, rigid: mat2x3<f32>, given: mat2x3<f32>) {
    let sorted_index = members[index].sorted_index;
    let weldment = members[index].weldment;
    let after = weldments[weldment].after;
    let arm = members[index].arm;
    members[index].borne += unrotated(weldments[weldment].before.rotation, given) + whirling_load(index) * pace.substep;

    let change = rigid - free_of(sorted_index);
    let curving = motion_at(weldments[weldment].next_velocity, rotate(after.rotation, arm)) - rigid;
    motions[sorted_index].free_linear += curving[0];
    motions[sorted_index].free_angular += curving[1];
    let turned = motions[sorted_index].progress.turn + weldments[weldment].turn;
    end_iteration(sorted_index, change[0], change[1]);
    motions[sorted_index].progress.translation = after.translation + moved_by(after.rotation, arm);
    motions[sorted_index].progress.turn = turned;
    links[members[index].link].spin = weldments[weldment].turn;
}

// Once it has borne all that it will.
fn offer_force(index: u32, rigid: mat2x3<f32>) {
    let borne = members[index].borne;
    let noise = 1e-5 * members[index].mass * (length(rigid[0]) + length(rigid[1]) * members[index].outer_radius) / pace.time_step;
    members[index].noise = noise;
    offer_unit(members[index].weldment, FORCE_UNIT, max(noise, max(magnitude(borne[0]), magnitude(borne[1]) / members[index].outer_radius) / pace.time_step));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = member_of(thread);
    if index == NONE || (has(members[index].flags, QUIET) && !ends_substep()) {
        return;
    }
    let sorted_index = members[index].sorted_index;
    let free = free_of(sorted_index);
    let impulse = impulse_on(index);
    if !has(members[index].flags, TORN) {
        let weldment = members[index].weldment;
        let rotation = weldments[weldment].before.rotation;
        let rigid = motion_at(weldments[weldment].velocity, rotate(rotation, members[index].arm));
        let given = momentum_of(index, rotation, rigid - free) - impulse;
        let tears = magnitude(given[0]) > members[index].strength * pace.substep;
        if ends_substep() {
            end_substep(index, rigid, given);
        } else if !tears {
            end_iteration(sorted_index, rigid[0] - free[0], rigid[1] - free[1]);
        }
        if tears || (ends_substep() && is_last_substep()) {
            offer_force(index, rigid);
        }
        if tears {
            members[index].flags = TORN;
            weigh(index, -1.0);
        }
        if ends_substep() || !tears {
            return;
        }
    }
    let mass = solver_bodies[sorted_index].mass;
    let spin = inverse_inertia_of(mass) * impulse[1];
    links[members[index].link].spin = pace.substep * (free[1] + spin);
    end_iteration(sorted_index, impulse[0] * mass.inverse_mass, spin);
}
