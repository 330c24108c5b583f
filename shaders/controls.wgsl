// The records of Jostle's control buffers. Vectors are in world axes, and units are SI.

struct JostleVelocity {
    linear: vec3<f32>,
    angular: vec3<f32>,
}

struct JostleJoint {
    coordinate: f32,
    // A ball joint's twist, or a wheel's steering angle.
    turn: f32,
    suspension: f32,
    speed: f32,
    force: vec3<f32>,
    effort: f32,
    torque: vec3<f32>,
    // Zero for an empty slot.
    presence: u32,
}

struct JostleForce {
    force: vec3<f32>,
    torque: vec3<f32>,
}

const JOSTLE_GOAL = 1u;
const JOSTLE_SPEED = 2u;
const JOSTLE_STEERING = 4u;

struct JostleTarget {
    // The spring's target, which is a word that WGSL reserves.
    goal: f32,
    speed: f32,
    steering: f32,
    // The sum of the constants above, for those of the three that are to be used.
    used: u32,
}
