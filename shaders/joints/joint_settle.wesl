// For each joint, at the end of a substep: keeps its loads for the next step, or breaks it.

import package::buffers::atomics::counters;
import package::buffers::read::parameters;
import package::buffers::write::{breaks, joint_rows, joints};
import package::common::contacts::wrench_at;
import package::common::maths::{is_sound_impulse, item, magnitude};
import package::constants::{NONE, WORKGROUP};
import package::joints::joint::{takes_part, write_joint_wrench};
import package::joints::records::JointRows;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let rows = joint_rows[index];
    let force = magnitude(wrench_at(3u * (parameters.manifold_capacity + index))) / parameters.substep;
    if force > joints[index].break_force {
        joints[index].is_broken = 1u;
        joint_rows[index].first = NONE;
        write_joint_wrench(index, 0u, JointRows());
        breaks[atomicAdd(&counters.breaks, 1u)] = vec4(index, joints[index].generation, bitcast<u32>(force), 0u);
    } else if is_sound_impulse(rows.linear) && is_sound_impulse(rows.angular) && is_sound_impulse(rows.axial) {
        joints[index].angle = rows.coordinate;
        joints[index].force = vec4(rows.linear / parameters.substep, force);
        joint_rows[index].first_leverage = force * parameters.substep * length(joints[index].first_anchor);
        joint_rows[index].second_leverage = force * parameters.substep * length(joints[index].second_anchor);
        joints[index].torque = vec4(rows.angular / parameters.substep, 0.0);
        joints[index].axial = vec4(rows.axial / parameters.substep, 0.0);
    }
}
