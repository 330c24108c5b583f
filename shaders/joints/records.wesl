// The records of joints. A test holds the offsets of those that the host uses against `src/gpu/layout/records.rs`.

import package::common::records::Packed;

// What acts along one coordinate. `src/model/joint/drive.rs` says what each field means.
struct Drive {
    limits: vec2<f32>,
    motor: vec2<f32>,
    spring: vec2<f32>,
    goal: f32,
    cap: f32,
}

// The first body of a joint is the one that its coordinates move, which the API calls the second.
struct Joint {
    slots: vec2<u32>,
    // Zero for no joint.
    kind: u32,
    generation: u32,
    // In each body's axes. Both sets of axes turn x onto the joint's axis, and y onto a wheel's up.
    first_anchor: vec3<f32>,
    length: f32,
    second_anchor: vec3<f32>,
    angle: f32,
    first_axes: vec4<f32>,
    second_axes: vec4<f32>,
    // A hinge's or a slider's second is the passive one, and its third holds what `couple.wesl` reads.
    drives: array<Drive, 3>,
    // At the end of the last step: the loads from the locked directions, and the size of the whole force.
    force: vec3<f32>,
    tension: f32,
    torque: vec3<f32>,
    is_broken: u32,
    // Along each coordinate, from its limits, motor and spring. The third of a hinge or a slider is from its couplings.
    // A fixed joint has none, and keeps here what `weldments/loads.wesl` says.
    axial: array<Packed, 3>,
    // A bit for each coordinate that has a drive, and `JOINT_BREAKABLE`.
    traits: u32,
    // The force and the torque that break it.
    strengths: vec2<f32>,
    // These are for a hinge or a slider: the rate is that of its armature, and the offset that of its coupling.
    plain_force: f32,
    armature: f32,
    rate: f32,
    offset: f32,
}

// What the substeps change of a joint, and its bodies' rotations.
struct JointBackup {
    rotations: mat2x4<f32>,
    force: vec3<f32>,
    tension: f32,
    torque: vec3<f32>,
    is_broken: u32,
    axial: array<Packed, 3>,
    angle: f32,
    rate: f32,
}

// To insert, the anchors are the offsets from these ticks, and `first_axes` is against the world. To place its body,
// `angle` and `rate` are the coordinate and its rate.
struct JointEdit {
    joint: Joint,
    first_ticks: vec3<i32>,
    slot: u32,
    second_ticks: vec3<i32>,
    operation: u32,
}

// A drive in one substep, as impulses and the coordinate's rate.
struct DriveRow {
    // What the limits allow.
    least: f32,
    most: f32,
    // The motor's.
    speed: f32,
    strength: f32,
    // The spring and the damper give `push - drag * rate`, within `cap`.
    push: f32,
    drag: f32,
    cap: f32,
    // From the limits, the motor and the spring.
    impulses: Packed,
}

// A joint in one substep. Vectors are in world axes. In a tree its arms are in its link instead, and `coupling.wesl` uses their room.
struct JointRows {
    // The third and the first of the joint's own axes.
    axis: vec3<f32>,
    // Sorted indices. The first is `NONE` if the joint takes no part.
    first: u32,
    side: vec3<f32>,
    second: u32,
    first_arm: vec3<f32>,
    // The last substep's impulse, times the length of each body's arm.
    first_leverage: f32,
    second_arm: vec3<f32>,
    second_leverage: f32,
    linear_bias: vec3<f32>,
    kind: u32,
    angular_bias: vec3<f32>,
    // The joint's own, and in an articulation's tree what `tree_traits` gives.
    traits: u32,
    // Impulses along the locked directions.
    linear: vec3<f32>,
    // As a drive row's `drag`, across a rod or a ball joint's swing. An iterative joint has none, and keeps its stretch here:
    // its widest gap over its span, or its turn.
    side_drag: f32,
    angular: vec3<f32>,
    // A byte for each coordinate, as in `drives.wesl`.
    modes: u32,
    drive_rows: array<DriveRow, 3>,
    // How many joints each body has, in 16 bits.
    joint_counts: u32,
    // As a body's flags have them: the axes that either body has locked. Three bits lower, those that neither can turn about.
    locks: u32,
}

// For the host, and for users' own passes. `interop::ControlBuffers` describes these three.
struct JointReading {
    coordinates: vec3<f32>,
    speed: f32,
    force: vec3<f32>,
    effort: f32,
    torque: vec3<f32>,
    kind: u32,
}

struct JointTarget {
    goal: f32,
    speed: f32,
    steering: f32,
    // A bit for each of the three that is in use.
    used: u32,
}

struct Vectors {
    linear: vec3<f32>,
    angular: vec3<f32>,
}
