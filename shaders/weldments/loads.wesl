// What the kernels that find the loads in welds share.
//
// The loads that give each member what it has borne are many. They take those of the least elastic energy, by conjugate
// gradients, `LOAD_ROUNDS` in a step. A weld keeps its direction in its first two `axial`, and in the third the roots of the
// last two residuals, and 1 if it is still far from its load.

import package::buffers::read::joints;
import package::common::maths::unpacked;
import package::weldments::sums::{RESIDUALS, TOLERANCE, WORKS, sum_of};

// Whether a round has left enough to go on. One that has not run has left nothing.
fn goes_on(weldment: u32, round: u32) -> bool {
    return sum_of(weldment, RESIDUALS + round) > sum_of(weldment, TOLERANCE);
}

// How far the loads are to go along the direction of the round before.
fn stride_before(weldment: u32, round: u32) -> f32 {
    if round == 0u || !goes_on(weldment, round - 1u) {
        return 0.0;
    }
    return sum_of(weldment, RESIDUALS + round - 1u) / max(sum_of(weldment, WORKS + round - 1u), 1e-9);
}

fn direction_of(joint: u32) -> mat2x3<f32> {
    return mat2x3(unpacked(joints[joint].axial[0]), unpacked(joints[joint].axial[1]));
}

// On its first body.
fn load_of(joint: u32, stride: f32) -> mat2x3<f32> {
    var load = mat2x3(joints[joint].force, joints[joint].torque);
    if stride != 0.0 {
        load += direction_of(joint) * stride;
    }
    return load;
}
