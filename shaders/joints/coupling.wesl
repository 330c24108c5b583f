// What a hinge or a slider in an articulation has for couplings, in a substep. It lies in rows that such a joint has no other use
// for: its arms, and its third drive.

import package::buffers::write::joint_rows;
import package::common::records::Packed;
import package::joints::records::DriveRow;

// A follower's rate, less its leaders' times their ratios, is to be `rate`.
struct Gear {
    // Joints. One that is not there has a ratio of zero.
    leaders: vec4<u32>,
    ratios: vec4<f32>,
    rate: f32,
}

fn begin_coupling(joint: u32, coordinate: f32) {
    joint_rows[joint].first_arm = vec3(coordinate, 0.0, 0.0);
}

fn coordinate_of(joint: u32) -> f32 {
    return joint_rows[joint].first_arm.x;
}

// The impulse that couplings give along its coordinate.
fn coupled_push(joint: u32) -> f32 {
    return joint_rows[joint].first_arm.y;
}

fn set_coupled_push(joint: u32, push: f32) {
    joint_rows[joint].first_arm.y = push;
}

// As the last solve left it.
fn probed_rate(joint: u32) -> f32 {
    return joint_rows[joint].first_arm.z;
}

fn set_probed_rate(joint: u32, rate: f32) {
    joint_rows[joint].first_arm.z = rate;
}

fn gear_of(joint: u32) -> Gear {
    let kept = joint_rows[joint].drive_rows[2];
    return Gear(vec4<u32>(vec4(kept.least, kept.most, kept.speed, kept.strength)), vec4(kept.push, kept.drag, kept.cap, kept.impulses.x), kept.impulses.y);
}

fn set_gear(joint: u32, gear: Gear) {
    let leaders = vec4<f32>(gear.leaders);
    joint_rows[joint].drive_rows[2] = DriveRow(leaders.x, leaders.y, leaders.z, leaders.w, gear.ratios.x, gear.ratios.y, gear.ratios.z, Packed(gear.ratios.w, gear.rate, 0.0));
}
