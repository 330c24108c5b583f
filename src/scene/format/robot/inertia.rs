//! A link's mass, and how it is spread.

use std::ops::{Add, Mul};

use glam::{DMat3, DVec3};

use crate::Shape;
use crate::model::Pose;
use crate::model::shape::{Integrals, Measures};

#[derive(Clone, Copy, Debug)]
pub struct Inertia {
    /// kg.
    pub mass: f64,
    /// m.
    pub centre: DVec3,
    /// About that centre, kg m².
    pub tensor: DMat3,
}

impl Default for Inertia {
    fn default() -> Self {
        Self { mass: 0.0, centre: DVec3::ZERO, tensor: DMat3::ZERO }
    }
}

impl Inertia {
    /// About the origin, from the tensor's xx, yy, zz, xy, xz and yz.
    pub fn new(mass: f64, [xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Self {
        Self { mass, centre: DVec3::ZERO, tensor: DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]) }
    }

    /// The same six.
    pub fn entries(&self) -> [f64; 6] {
        let [xx, xy, xz, _, yy, yz, _, _, zz] = self.tensor.to_cols_array();
        [xx, yy, zz, xy, xz, yz]
    }

    /// At a density of 1 kg/m³.
    pub fn of_measures(Measures { volume, principal, moments, .. }: Measures) -> Self {
        Self { mass: volume, centre: DVec3::ZERO, tensor: DMat3::from_diagonal(moments * volume) }.placed(&principal)
    }

    /// Likewise. A surface has none.
    pub fn of_shape(shape: &Shape) -> Self {
        if shape.is_surface() { Self::default() } else { Self::of_measures(shape.measures()) }
    }

    /// Likewise.
    pub fn of_integrals(Integrals(volume, first, second): Integrals) -> Self {
        if volume > 0.0 { Self::of_measures(Measures::from_integrals(volume, first, second)) } else { Self::default() }
    }

    /// In the axes that `pose` is given in.
    pub fn placed(self, pose: &Pose) -> Self {
        let axes = DMat3::from_quat(pose.rotation);
        Self { centre: pose.point(self.centre), tensor: axes * self.tensor * axes.transpose(), ..self }
    }

    /// The tensor about another point.
    pub fn about(&self, point: DVec3) -> DMat3 {
        let arm = self.centre - point;
        let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        self.tensor + (DMat3::IDENTITY * arm.length_squared() - outer) * self.mass
    }

    /// The mean of the principal moments.
    pub fn mean_moment(&self) -> f64 {
        self.tensor.diagonal().element_sum() / 3.0
    }

    /// The principal axes at the centre, and the moments about them.
    pub fn principal(&self) -> (Pose, DVec3) {
        let spread = DMat3::IDENTITY * (1.5 * self.mean_moment()) - self.tensor;
        let Measures { principal, moments, .. } = Measures::from_integrals(1.0, DVec3::ZERO, spread);
        (Pose { position: self.centre, ..principal }, moments)
    }

    /// With its principal moments changed.
    pub fn with_moments(self, change: impl FnOnce(DVec3) -> DVec3) -> Self {
        let (axes, moments) = self.principal();
        let changed = change(moments);
        let along_axes = Self { centre: DVec3::ZERO, tensor: DMat3::from_diagonal(changed), ..self };
        if changed == moments { self } else { along_axes.placed(&axes) }
    }
}

impl Add for Inertia {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        let centre = self.centre.lerp(other.centre, if mass > 0.0 { other.mass / mass } else { 0.0 });
        Self { mass, centre, tensor: self.about(centre) + other.about(centre) }
    }
}

impl Mul<f64> for Inertia {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, tensor: self.tensor * factor, ..self }
    }
}
