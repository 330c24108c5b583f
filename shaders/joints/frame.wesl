// A joint's frame, given where its bodies are.

import package::common::maths::{across, angle_of, basis_of, compose, conjugate, rotate, side, unit_or};
import package::common::periods::shortest;
import package::constants::{JOINT_BALL, JOINT_DISTANCE, JOINT_HINGE, JOINT_SLIDER, JOINT_WHEEL};
import package::joints::records::Joint;

struct Frame {
    // As in `JointRows`.
    axis: vec3<f32>,
    side: vec3<f32>,
    // From each centre of mass to the body's own anchor.
    arms: mat2x3<f32>,
    // From the second anchor to the first, and the turn by which the locked directions are out.
    apart: vec3<f32>,
    twisted: vec3<f32>,
    coordinates: vec3<f32>,
    // The turn about `side` that changes a ball joint's twist by a radian.
    twist_lever: f32,
}

// With as many whole turns as bring it nearest to the last.
fn counted_on(last: f32, angle: f32) -> f32 {
    let change = angle - last;
    return last + change - 6.2831853 * round(change / 6.2831853);
}

// For a joint that has no use for its axes.
fn pivot_frame(joint: Joint, first_rotation: vec4<f32>, second_rotation: vec4<f32>, between: vec3<f32>) -> Frame {
    let arms = mat2x3(rotate(first_rotation, joint.first_anchor), rotate(second_rotation, joint.second_anchor));
    return Frame(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), arms, shortest(between + arms[0] - arms[1]), vec3(0.0), vec3(0.0), 1.0);
}

// `between` leads from the second centre of mass to the first.
fn frame_of(joint: Joint, first_rotation: vec4<f32>, second_rotation: vec4<f32>, between: vec3<f32>) -> Frame {
    let first_axes = compose(first_rotation, joint.first_axes);
    let second_axes = compose(second_rotation, joint.second_axes);
    let turned = compose(conjugate(second_axes), first_axes);
    let first_axis = rotate(first_axes, vec3(1.0, 0.0, 0.0));
    let axis = rotate(second_axes, vec3(1.0, 0.0, 0.0));
    let up = rotate(second_axes, vec3(0.0, 1.0, 0.0));
    let swing = cross(axis, first_axis);
    let pivot = pivot_frame(joint, first_rotation, second_rotation, between);
    let apart = pivot.apart;

    var frame = Frame(axis, up, pivot.arms, apart, rotate(second_axes, 2.0 * side(turned.w) * turned.xyz), vec3(0.0), 1.0);
    if joint.kind == JOINT_HINGE {
        frame.coordinates.x = counted_on(joint.angle, 2.0 * angle_of(turned.w, turned.x));
        frame.twisted = swing;
    } else if joint.kind == JOINT_BALL {
        frame.coordinates = vec3(angle_of(dot(axis, first_axis), length(swing)), 2.0 * angle_of(abs(turned.w), side(turned.w) * turned.x), 0.0);
        frame.twist_lever = 0.5 * length(axis + first_axis);
        frame.side = select(up, (axis + first_axis) * (0.5 / max(frame.twist_lever, 1e-4)), frame.twist_lever > 1e-4);
        // So slight a swing has no direction but that of rounding.
        let square = across(swing, frame.side);
        frame.axis = select(basis_of(frame.side)[0], unit_or(square, axis), length(square) > 1e-6);
    } else if joint.kind == JOINT_DISTANCE {
        frame.coordinates.x = length(apart) - joint.length;
        frame.axis = unit_or(apart, axis);
        frame.side = basis_of(frame.axis)[0];
    } else if joint.kind == JOINT_SLIDER {
        frame.coordinates.x = dot(apart, axis);
    } else if joint.kind == JOINT_WHEEL {
        frame.axis = unit_or(across(first_axis, up), axis);
        frame.twisted = cross(frame.axis, first_axis);
        let spoke = rotate(first_axes, vec3(0.0, 1.0, 0.0));
        let spin = angle_of(dot(up, spoke), dot(cross(up, spoke), frame.axis));
        let steering = angle_of(dot(axis, frame.axis), dot(cross(axis, frame.axis), up));
        frame.coordinates = vec3(counted_on(joint.angle, spin), steering, dot(apart, up));
    }
    return frame;
}
