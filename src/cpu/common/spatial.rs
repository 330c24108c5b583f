//! Matrices of 6 by 6 between twists, for articulations.

use std::ops::{Add, Mul};

use glam::{DMat3, DVec3};

/// An inertia, or its inverse, a mobility. It is its columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spatial([Twist; 6]);

impl Twist {
    /// Along x, y and z, and then about them.
    pub const UNITS: [Self; 6] = [
        Self::along(DVec3::X),
        Self::along(DVec3::Y),
        Self::along(DVec3::Z),
        Self::about(DVec3::X),
        Self::about(DVec3::Y),
        Self::about(DVec3::Z),
    ];

    pub const fn along(linear: DVec3) -> Self {
        Self { linear, angular: DVec3::ZERO }
    }

    pub const fn about(angular: DVec3) -> Self {
        Self { linear: DVec3::ZERO, angular }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    /// A motion, at the end of `arm`.
    pub fn at(self, arm: DVec3) -> Self {
        Self { linear: self.linear + self.angular.cross(arm), ..self }
    }

    /// An impulse that acts at the end of `arm`, about its start.
    pub fn levered(self, arm: DVec3) -> Self {
        Self { angular: self.angular + arm.cross(self.linear), ..self }
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl std::ops::Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Twist {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

impl Spatial {
    /// The matrix of a linear map.
    pub fn of(map: impl Fn(Twist) -> Twist) -> Self {
        Self(Twist::UNITS.map(map))
    }

    pub fn of_body(linear: f64, angular: DMat3) -> Self {
        Self::of(|twist| Twist { linear: linear * twist.linear, angular: angular * twist.angular })
    }

    /// Less `factor` times the product of a column with itself.
    pub fn less(self, column: Twist, factor: f64) -> Self {
        Self::of(|twist| self * twist - column * (factor * column.dot(twist)))
    }
}

impl Mul<Twist> for Spatial {
    type Output = Twist;

    fn mul(self, twist: Twist) -> Twist {
        self.0
            .into_iter()
            .zip(Twist::UNITS)
            .fold(Twist::default(), |sum, (column, unit)| sum + column * unit.dot(twist))
    }
}

/// A linear and an angular part: of a velocity, or of a small displacement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl std::ops::AddAssign for Twist {
    fn add_assign(&mut self, other: Self) {
        self.linear += other.linear;
        self.angular += other.angular;
    }
}
