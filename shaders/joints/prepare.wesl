// For each joint, at the start of a substep: its arms, axes, errors and drives, from where its bodies now are.

import package::articulations::set_anchor::set_anchor;
import package::buffers::read::{iteration, joint_targets, motions, parameters, solver_bodies, states};
import package::buffers::write::{joint_rows, joints};
import package::common::maths::{across, between, compose, has, inverse_inertia_of, is_sound, locks_of, quaternion_of};
import package::common::periods::whole_periods_in;
import package::common::threads::{Thread, item};
import package::constants::{
    JOINT_BALL, JOINT_CARRIES_SECOND, JOINT_DISTANCE, JOINT_DRIVEN, JOINT_HINGE, JOINT_WHEEL, LAUNCHED, PLACED, WORKGROUP,
};
import package::effort::pace::{effort_of_slots, pace, progress_of, take_substep};
import package::joints::coupling::begin_coupling;
import package::joints::drives::{code_of, mode_from};
import package::joints::frame::{frame_of, pivot_frame};
import package::joints::give::{eased, give_of, span_of};
import package::joints::joint::{
    axial_impulse, direction_of, is_axial, is_in_substeps, is_iterative, is_pivot, link_in, locked_bits, mask_of, masked,
    needs_axes, own_axes, write_joint_wrench,
};
import package::joints::records::{Drive, DriveRow};
import package::joints::speed::speed_of;
import package::tuning::{ARTICULATION_RECOVERY, LIMIT_RECOVERY, LOCK_PLAY, UNCAPPED};

// A dynamic body with a joint is turned in every substep.
fn rotation_now(slot: u32, sorted_index: u32) -> vec4<f32> {
    if solver_bodies[sorted_index].mass.inverse_mass > 0.0 {
        return states[slot].rotation;
    }
    return compose(quaternion_of(progress_of(sorted_index).turn), states[slot].rotation);
}

// How much further than its velocity says an anchor moves in a substep, as a rate. It moves on a curve.
fn curving_of(spin: vec3<f32>, arm: vec3<f32>) -> vec3<f32> {
    let turn = pace.substep * spin;
    return 0.5 * cross(turn, cross(spin, arm)) / (1.0 + dot(turn, turn));
}

// No less than what one body adds to a direction's K, times the number of its joints. `other` is the other body's
// place: a hinge cannot turn a body without moving one of the two.
fn share_of_k(sorted_index: u32, other: u32, joints: f32, arms: mat2x3<f32>, direction: mat2x3<f32>, is_hinge: bool) -> f32 {
    let mass = solver_bodies[sorted_index].mass;
    if mass.inverse_mass == 0.0 {
        return 0.0;
    }
    let turn = cross(arms[0], direction[0]) + direction[1];
    let own = mass.inverse_mass * dot(direction[0], direction[0]) + dot(turn, inverse_inertia_of(mass) * turn);
    let partner = solver_bodies[other].mass;
    let giving = mass.inverse_mass + partner.inverse_mass + dot(arms[1], arms[1]) * dot(partner.diagonal, vec3(1.0));
    let lever = select(vec3(0.0), across(arms[0], direction[1]), is_hinge);
    return joints * own / (1.0 + own * dot(lever, lever) / giving);
}

fn k_along(index: u32, arms: mat2x3<f32>, direction: mat2x3<f32>, is_hinge: bool) -> f32 {
    let sorted_indices = vec2(joint_rows[index].first, joint_rows[index].second);
    let counts = vec2(f32(joint_rows[index].joint_counts & 0xffffu), f32(joint_rows[index].joint_counts >> 16u));
    return share_of_k(sorted_indices.x, sorted_indices.y, counts.x, arms, direction, is_hinge) + share_of_k(sorted_indices.y, sorted_indices.x, counts.y, mat2x3(arms[1], arms[0]), direction, is_hinge);
}

// A spring that the substeps can follow is taken at the present position, which keeps its energy, and a stiffer one at the
// next, which is stable.
fn drag_of(stiffness: f32, k: f32) -> f32 {
    let whole = pace.substep * pace.substep * stiffness;
    return whole * saturate(whole * k - 1.0);
}

// With what a user's own pass asks of it.
fn drive_of(index: u32, coordinate: u32) -> Drive {
    var drive = joints[index].drives[coordinate];
    if index < parameters.controlled_joints {
        let asked = joint_targets[index];
        let used = select(0u, asked.used, is_sound(vec3(asked.goal, asked.speed, asked.steering)));
        drive.goal = select(drive.goal, asked.goal, has(used, 1u) && coordinate == 0u);
        drive.motor.x = select(drive.motor.x, asked.speed, has(used, 2u) && coordinate == 0u);
        drive.goal = select(drive.goal, asked.steering, has(used, 4u) && coordinate == 1u);
    }
    return drive;
}

// The least and the greatest rate. A limit may be reached within the substep and no more, and is got back to a fraction
// at a time. `rooms` are the distances to the two.
fn rates_within(rooms: vec2<f32>, recovery: f32, is_held: bool) -> vec2<f32> {
    return vec2(-1.0, 1.0) * rooms * select(vec2(recovery), vec2(1.0 / pace.substep), (rooms > vec2(0.0)) & vec2(!is_held));
}

// Rounding turns a body about a locked axis, and nothing can turn it back. Trying to would only load the joint.
fn curable(error: vec3<f32>, locks: u32) -> vec3<f32> {
    let play = select(vec3(0.0), vec3(LOCK_PLAY), locks_of(locks));
    return select(error - clamp(error, -play, play), vec3(0.0), locks_of(locks << 3u));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !is_in_substeps(index) || !take_substep(effort_of_slots(joints[index].slots)) {
        return;
    }
    let h = pace.substep;
    let joint = joints[index];
    let sorted_indices = vec2(joint_rows[index].first, joint_rows[index].second);
    let traits = joint_rows[index].traits;
    var centres = between(states[joint.slots.x], states[joint.slots.y]) + (progress_of(sorted_indices.x).translation - progress_of(sorted_indices.y).translation);
    let rotations = mat2x4(rotation_now(joint.slots.x, sorted_indices.x), rotation_now(joint.slots.y, sorted_indices.y));
    var frame = pivot_frame(joint, rotations[0], rotations[1], centres);
    if !is_pivot(joint.kind, traits) {
        frame = frame_of(joints[index], rotations[0], rotations[1], centres);
    }
    centres -= whole_periods_in(centres + frame.arms[0] - frame.arms[1]);
    let axes = own_axes(frame.axis, frame.side);
    // Both impulses act at one anchor, so that they keep the angular momentum. A rod's may act at either, and a tree is
    // more precise with that of the body which hangs from it.
    var arms = mat2x3(frame.arms[0], centres + frame.arms[0]);
    if joint.kind == JOINT_DISTANCE && has(traits, JOINT_CARRIES_SECOND) {
        arms = mat2x3(frame.arms[1] - centres, frame.arms[1]);
    }

    let spins = mat2x3(motions[sorted_indices.x].free_angular, motions[sorted_indices.y].free_angular);
    let recovery = select(ARTICULATION_RECOVERY / h, pace.recovery, is_iterative(traits));
    // Curves are reckoned from the last substep's motion. With the share left out that recovery makes up, the lag does
    // no work.
    let foreseen = 1.0 - h * recovery;
    let curving = foreseen * (curving_of(spins[0], frame.arms[0]) - curving_of(spins[1], frame.arms[1]));
    // What curved paths add to the coordinate's rate.
    var drift = 0.0;
    var side_drag = 0.0;
    if joint.kind == JOINT_DISTANCE {
        let rate = motions[sorted_indices.x].free_linear + cross(spins[0], frame.arms[0]) - motions[sorted_indices.y].free_linear - cross(spins[1], frame.arms[1]);
        let sideways = h * across(rate, frame.axis);
        let stretch = dot(sideways, sideways) / max(length(frame.apart) + length(frame.apart + sideways), 1e-20);
        drift = dot(curving, frame.axis) + foreseen * stretch / h;
        // Tension swings a rod into line like a spring.
        let ks = vec2(k_along(index, frame.arms, mat2x3(axes[0], vec3(0.0)), false), k_along(index, frame.arms, mat2x3(axes[1], vec3(0.0)), false));
        side_drag = drag_of(joints[index].tension / max(length(frame.apart), 1e-6), ks.x + ks.y);
    }

    // Its widest gap, m, and its turn, rad.
    var errors = vec2(0.0);
    var give = vec2(3e38);
    var recoveries = vec2(recovery);
    if is_iterative(traits) {
        let locked = masked(transpose(axes) * mat2x3(frame.apart, frame.twisted), locked_bits(joint.kind));
        errors = vec2(length(locked[0]), length(locked[1]));
        give = give_of(index, arms, axes);
        recoveries *= vec2(eased(errors.x, give.x), eased(errors.y, give.y));
    }
    var modes = 0u;
    for (var bits = traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let drive = drive_of(index, coordinate);
        let value = dot(frame.coordinates, vec3<f32>(vec3(select(coordinate, 0u, is_axial(joint.kind))) == vec3(0u, 1u, 2u)));
        let rooms = vec2(value - drive.limits.x, drive.limits.y - value) * select(1.0, frame.twist_lever, coordinate == 1u);
        let excess = -min(rooms.x, rooms.y);
        let slides = direction_of(joint.kind, coordinate) < 3u;
        errors = max(errors, select(vec2(0.0, excess), vec2(excess, 0.0), slides));
        let is_rigid = drive.limits.x == drive.limits.y;
        let returning = select(recovery, min(recovery, LIMIT_RECOVERY), is_axial(joint.kind) && !is_rigid);
        let rates = rates_within(rooms, returning * eased(excess, select(give.y, give.x, slides)), is_rigid) - drift;
        var drag = 0.0;
        if drive.spring.x > 0.0 {
            let direction = axes * mask_of(1u << direction_of(joint.kind, coordinate));
            let k = k_along(index, arms, direction, joint.kind == JOINT_HINGE);
            drag = drag_of(drive.spring.x, k / (1.0 + k * joint.armature));
            // A ball joint's spring is as stiff whichever way it swings.
            if joint.kind == JOINT_BALL {
                side_drag = select(drag_of(drive.spring.x, k_along(index, arms, mat2x3(vec3(0.0), axes[1]), false)), 0.0, drive.cap < UNCAPPED);
            }
        }
        var push = h * (drive.spring.x * (drive.goal - value) + select(0.0, drive.spring.y * drive.motor.x, drive.motor.y == 0.0));
        push += select(0.0, h * joint.plain_force, coordinate == 0u);
        // An armature takes the impulse that changes its rate.
        if coordinate == 1u && joint.armature > 0.0 {
            var rate = joint.rate;
            if iteration.index == 0u && has(states[joint.slots.x].marks | states[joint.slots.y].marks, PLACED | LAUNCHED) {
                rate = speed_of(joint.kind, frame, states[joint.slots.x], states[joint.slots.y]);
            }
            push += joint.armature * rate;
            drag += joint.armature;
        }
        let drive_row = DriveRow(rates.x, rates.y, drive.motor.x, h * drive.motor.y, push, drag + h * drive.spring.y, h * drive.cap, joint_rows[index].drive_rows[coordinate].impulses);
        joint_rows[index].drive_rows[coordinate].push = push;
        // What holds for the step is written once.
        if iteration.index == 0u || coordinate == 0u || !is_axial(joint.kind) {
            joint_rows[index].drive_rows[coordinate].least = drive_row.least;
            joint_rows[index].drive_rows[coordinate].most = drive_row.most;
        }
        if iteration.index == 0u || drive.spring.x > 0.0 {
            joint_rows[index].drive_rows[coordinate].drag = drive_row.drag;
        }
        if iteration.index == 0u {
            joint_rows[index].drive_rows[coordinate].speed = drive_row.speed;
            joint_rows[index].drive_rows[coordinate].strength = drive_row.strength;
            joint_rows[index].drive_rows[coordinate].cap = drive_row.cap;
        }
        modes |= code_of(mode_from(drive_row), coordinate);
    }

    if (joint.kind == JOINT_HINGE || joint.kind == JOINT_WHEEL) && is_sound(frame.coordinates) {
        joints[index].angle = frame.coordinates.x;
    }
    joint_rows[index].linear_bias = recoveries.x * frame.apart + curving;
    if joint.kind != JOINT_BALL {
        joint_rows[index].angular_bias = recoveries.y * curable(frame.twisted, joint_rows[index].locks);
    }
    if has(traits, JOINT_DRIVEN) {
        joint_rows[index].side_drag = side_drag;
        joint_rows[index].modes = modes;
    }
    if needs_axes(joint.kind, traits) {
        joint_rows[index].axis = frame.axis;
        joint_rows[index].side = frame.side;
    }
    if !is_iterative(traits) {
        let is_second = has(traits, JOINT_CARRIES_SECOND);
        set_anchor(link_in(traits), mat2x3(select(arms[0], arms[1], is_second), select(arms[1], arms[0], is_second)), frame.axis, frame.side);
        @if(COUPLED) if is_axial(joint.kind) {
            begin_coupling(index, frame.coordinates.x);
        }
        return;
    }
    joint_rows[index].side_drag = max(errors.x / span_of(index), errors.y);
    joint_rows[index].first_arm = arms[0];
    joint_rows[index].second_arm = arms[1];
    if is_pivot(joint.kind, traits) {
        write_joint_wrench(index, arms, mat2x3(joint_rows[index].linear, vec3(0.0)));
        return;
    }
    let held = axes * masked(transpose(axes) * mat2x3(joint_rows[index].linear, joint_rows[index].angular), locked_bits(joint.kind));
    joint_rows[index].linear = held[0];
    joint_rows[index].angular = held[1];
    write_joint_wrench(index, arms, held + axial_impulse(index));
}
