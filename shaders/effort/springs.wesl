// For each joint: asks for the substeps in which a spring with little damping is followed. One that is far too stiff for
// that is as good as rigid.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{aabbs, bodies, joints, parameters, plan, states};
import package::common::maths::{has, rotate};
import package::common::threads::{Thread, item};
import package::constants::{AWAKE, DYNAMIC, GRANTING, JOINT_BALL, JOINT_DRIVEN, WORKGROUP};
import package::effort::needs::{rung_above, substeps_on};
import package::effort::passes::call_for;
import package::joints::joint::direction_of;
import package::tuning::{MOST_SWING_PARTS, MOST_TURN};

// Roughly what a body adds to K: its mass, or its moment about the joint's axis.
fn share_of(slot: u32, anchor: vec3<f32>, axis: vec3<f32>, is_sliding: bool) -> f32 {
    let inverse_mass = bodies[slot].inverse_mass;
    let lever = cross(anchor, axis);
    let turning = dot(axis * axis, bodies[slot].inverse_inertia);
    return select(turning * (inverse_mass / max(inverse_mass + turning * dot(lever, lever), 1e-37)), inverse_mass, is_sliding);
}

fn for_springs(index: u32) -> u32 {
    let slots = joints[index].slots;
    let axis = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), joints[index].kind == JOINT_BALL);
    var most = 0.0;
    for (var bits = joints[index].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let spring = joints[index].drives[firstTrailingBit(bits)].spring;
        if spring.x == 0.0 {
            continue;
        }
        let is_sliding = direction_of(joints[index].kind, firstTrailingBit(bits)) < 3u;
        let bare = share_of(slots.x, joints[index].first_anchor, rotate(joints[index].first_axes, axis), is_sliding)
            + share_of(slots.y, joints[index].second_anchor, rotate(joints[index].second_axes, axis), is_sliding);
        let k = bare / (1.0 + bare * joints[index].armature);
        let frequency = sqrt(spring.x) * sqrt(k);
        let substeps = frequency * parameters.time_step / MOST_TURN;
        // A tenth of the critical damping.
        let rings = spring.y * k < 0.2 * frequency;
        most = max(most, select(0.0, substeps, rings && substeps <= 2.0 * MOST_SWING_PARTS * f32(parameters.substeps)));
    }
    return u32(ceil(most));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u || joints[index].is_broken != 0u {
        return;
    }
    let substeps = for_springs(index);
    let slots = joints[index].slots;
    if substeps <= parameters.substeps || parameters.substep_cap == parameters.substeps || aabbs[slots.x].flags == 0u || aabbs[slots.y].flags == 0u {
        return;
    }
    for (var end = 0u; end < 2u; end++) {
        if has(bodies[slots[end]].flags, DYNAMIC) && states[slots[end]].status == AWAKE {
            call_for(GRANTING);
            if parameters.effort_passes != 0u {
                atomicMax(&effort_islands[slots[end]].substeps, substeps_on(rung_above(substeps)));
            }
        }
    }
}
