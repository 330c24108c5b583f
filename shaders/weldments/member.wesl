// What the kernels that move a weldment's members share.

import package::buffers::read::{adjacencies, members, motions, plan};
import package::common::maths::{rotate, unrotate};
import package::common::spatial::whole_of;
import package::common::threads::{Thread, item};
import package::common::wrenches::gathered_of;
import package::constants::NONE;
import package::effort::pace::take_substep;
import package::weldments::sums::{INERTIA, MASS, MASS_UNIT, MOMENT, REACH_UNIT, add_three_to, add_to, unit_of};

// It takes the member's pace. `NONE` past the last, or after its last substep.
fn member_of(thread: Thread) -> u32 {
    let index = item(thread);
    return select(NONE, index, index < plan.welded.count && take_substep(adjacencies[members[index].sorted_index].effort));
}

// How far a rotation moves a point, as precise for a slight one as for any.
fn moved_by(rotation: vec4<f32>, point: vec3<f32>) -> vec3<f32> {
    let across = 2.0 * cross(rotation.xyz, point);
    return rotation.w * across + cross(rotation.xyz, across);
}

fn rotated(rotation: vec4<f32>, pair: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(rotate(rotation, pair[0]), rotate(rotation, pair[1]));
}

fn unrotated(rotation: vec4<f32>, pair: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(unrotate(rotation, pair[0]), unrotate(rotation, pair[1]));
}

fn free_of(sorted_index: u32) -> mat2x3<f32> {
    return mat2x3(motions[sorted_index].free_linear, motions[sorted_index].free_angular);
}

// In world axes, where its weldment has this rotation.
fn momentum_of(index: u32, rotation: vec4<f32>, motion: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(members[index].mass * motion[0], rotate(rotation, whole_of(members[index].inertia) * unrotate(rotation, motion[1])));
}

// What its edges give it: their lasting impulses, or with `IMPACT` those of the round.
fn impulse_on(index: u32) -> mat2x3<f32> {
    @if(IMPACT) let has_sums = adjacencies[members[index].sorted_index].kicks != 0u;
    @else let has_sums = adjacencies[members[index].sorted_index].gathered != 0u;
    if has_sums {
        return gathered_of(members[index].link);
    }
    return mat2x3<f32>();
}

// That of a unit mass at the end of `arm`, as `half_of` gives it.
fn inertia_at(arm: vec3<f32>) -> mat2x3<f32> {
    return mat2x3(arm.yzx * arm.yzx + arm.zxy * arm.zxy, -arm.yzx * arm.zxy);
}

// Adds its mass to its weldment's, or with a `sense` of -1 takes it out.
fn weigh(index: u32, sense: f32) {
    let weldment = members[index].weldment;
    let reach = unit_of(weldment, REACH_UNIT);
    let share = members[index].mass / unit_of(weldment, MASS_UNIT);
    let arm = members[index].arm / reach;
    let inertia = (inertia_at(arm) + members[index].inertia * (1.0 / (members[index].mass * reach * reach))) * (sense * share);
    add_to(weldment, MASS, sense * share);
    add_three_to(weldment, MOMENT, arm * (sense * share));
    add_three_to(weldment, INERTIA, inertia[0]);
    add_three_to(weldment, INERTIA + 3u, inertia[1]);
}
