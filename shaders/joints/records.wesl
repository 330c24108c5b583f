// The records of joints. A test holds every offset against `src/gpu/records.rs`.

// The first body of a joint is the one that its coordinate moves, which the API calls the second.
struct Joint {
    slots: vec2<u32>,
    // Zero for no joint.
    kind: u32,
    generation: u32,
    // In each body's axes. Both sets of axes turn x onto the joint's axis.
    first_anchor: vec3<f32>,
    length: f32,
    second_anchor: vec3<f32>,
    angle: f32,
    first_axes: vec4<f32>,
    second_axes: vec4<f32>,
    limits: vec2<f32>,
    // Speed and greatest force; stiffness and damping.
    motor: vec2<f32>,
    spring: vec2<f32>,
    break_force: f32,
    is_broken: u32,
    // At the end of the last step: from the locked directions, and along the coordinate from limit, motor and spring.
    // The whole force's size is in `force.w`.
    force: vec4<f32>,
    torque: vec4<f32>,
    axial: vec4<f32>,
}

// To insert, the anchors are the offsets from these ticks, and `first_axes` is against the world.
struct JointEdit {
    joint: Joint,
    first_ticks: vec3<i32>,
    slot: u32,
    second_ticks: vec3<i32>,
    operation: u32,
}

// A joint in one substep, in world axes.
struct JointRows {
    axis: vec3<f32>,
    coordinate: f32,
    first_arm: vec3<f32>,
    // `NONE` if the joint takes no part.
    first: u32,
    second_arm: vec3<f32>,
    second: u32,
    linear_bias: vec3<f32>,
    // What curved paths add to the coordinate's rate.
    axial_drift: f32,
    angular_bias: vec3<f32>,
    // Impulses, as the joint's forces are.
    linear: vec3<f32>,
    // The last substep's impulse, times the length of each body's arm.
    first_leverage: f32,
    angular: vec3<f32>,
    second_leverage: f32,
    axial: vec3<f32>,
}
