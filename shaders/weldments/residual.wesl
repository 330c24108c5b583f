// For each member, in a round of finding the loads: what its welds' loads lack of what it has borne. Over their stiffness,
// that is its `potential`.

import package::buffers::atomics::weldments;
import package::buffers::read::{adjacencies, iteration, joint_lists, joint_rows, placements, plan};
import package::buffers::write::members;
import package::common::maths::has;
import package::common::spatial::impulse_from;
import package::common::threads::{Thread, item};
import package::constants::{JOINT_WELDED, WORKGROUP};
import package::effort::pace::{pace, take_pace};
import package::tuning::LOAD_TOLERANCE;
import package::weldments::loads::{load_of, stride_before};
import package::weldments::sums::{FORCE_UNIT, RESIDUALS, TOLERANCE, add_to, unit_of};

// In integers of two digits, as its list of joints is in no order.
struct Digits {
    coarse: vec3<i32>,
    fine: vec3<i32>,
}

fn with_term(sum: Digits, term: vec3<f32>) -> Digits {
    let scaled = clamp(1024.0 * term, vec3(-1e9), vec3(1e9));
    return Digits(sum.coarse + vec3<i32>(round(scaled)), sum.fine + vec3<i32>(round((scaled - round(scaled)) * 65536.0)));
}

fn total_of(sum: Digits) -> vec3<f32> {
    return (vec3<f32>(sum.coarse) + vec3<f32>(sum.fine) / 65536.0) / 1024.0;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.welded.count {
        return;
    }
    let weldment = members[index].weldment;
    let stride = stride_before(weldment, iteration.index);
    if iteration.index != 0u && stride == 0.0 {
        return;
    }
    take_pace(adjacencies[members[index].sorted_index].effort);
    // Forces are in the weldment's unit, and torques in that times the member's radius.
    let unit = unit_of(weldment, FORCE_UNIT);
    let radius = members[index].outer_radius;
    let slot = members[index].slot;
    var forces = Digits();
    var torques = Digits();
    for (var next = placements[slot].joints; next != 0u; ) {
        let edge = joint_lists[next - 1u];
        if has(joint_rows[next - 1u].traits, JOINT_WELDED) {
            let arm = select(joint_rows[next - 1u].second_arm, joint_rows[next - 1u].first_arm, edge.x == slot);
            let load = impulse_from(load_of(next - 1u, stride), arm) * (select(-1.0, 1.0, edge.x == slot) / unit);
            forces = with_term(forces, load[0]);
            torques = with_term(torques, load[1] / radius);
        }
        next = select(edge.w, edge.z, edge.x == slot);
    }
    let borne = members[index].borne * (1.0 / (unit * pace.time_step));
    let wanted = mat2x3(borne[0], borne[1] / radius);
    let lack = wanted - mat2x3(total_of(forces), total_of(torques));
    let ease = weldments[weldment].size / (members[index].welds * members[index].size);
    members[index].potential = mat2x3(lack[0], lack[1] * (3.0 / radius)) * ease;
    add_to(weldment, RESIDUALS + iteration.index, ease * (dot(lack[0], lack[0]) + 3.0 * dot(lack[1], lack[1])));
    if iteration.index == 0u {
        let rounding = 1e-5 + members[index].noise / unit;
        add_to(weldment, TOLERANCE, ease * (LOAD_TOLERANCE * LOAD_TOLERANCE * (dot(wanted[0], wanted[0]) + 3.0 * dot(wanted[1], wanted[1])) + rounding * rounding));
    }
}
