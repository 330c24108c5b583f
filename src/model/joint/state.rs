//! What a joint carries from step to step, and what can be read of it.

use glam::DVec3;

/// What a joint carries from step to step. Anchors and axes are in each body's principal axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointState {
    pub anchors: [[f64; 3]; 2],
    pub axes: [[f64; 4]; 2],
    /// Between the anchors at the start, m.
    pub length: f64,
    /// The last angle of a hinge or a wheel, rad.
    pub angle: f64,
    /// On the second body, from the locked directions, in world axes: N and N m.
    pub force: [f64; 3],
    pub torque: [f64; 3],
    /// Along each of the three coordinates, from the limits, the motor and the spring.
    pub axial: [[f64; 3]; 3],
    /// The size of the whole force, N.
    pub tension: f64,
    /// That of the coordinate after the last substep, which its armature keeps: rad/s or m/s.
    pub rate: f64,
    pub is_broken: bool,
}

/// How a joint stands, and what it carried at the end of the last step. A broken joint carries nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointReading {
    /// The coordinate that its [kind](crate::JointKind) names, rad or m.
    pub coordinate: f32,
    /// The rate of that, rad/s or m/s.
    pub speed: f32,
    /// A ball joint's twist about its axis, rad. Zero for other joints.
    pub twist: f32,
    /// A wheel's steering angle, rad. Zero for other joints.
    pub steering: f32,
    /// How far a wheel has risen on its suspension, m. Zero for other joints.
    pub suspension: f32,
    /// What the motor, the spring and the plain force give along the coordinate, N m or N.
    pub effort: f32,
    /// The whole force on the second body, in world axes, N.
    pub force: [f32; 3],
    /// The whole torque on the second body about its anchor, in world axes, N m.
    pub torque: [f32; 3],
}

impl JointReading {
    pub(crate) fn new(is_wheel: bool, coordinates: DVec3, [speed, effort]: [f64; 2], loads: [DVec3; 2]) -> Self {
        let ([coordinate, turn, suspension], [force, torque]) =
            (coordinates.as_vec3().into(), loads.map(|load| load.as_vec3().into()));
        let (twist, steering) = if is_wheel { (0.0, turn) } else { (turn, 0.0) };
        Self { coordinate, speed: speed as f32, twist, steering, suspension, effort: effort as f32, force, torque }
    }
}
