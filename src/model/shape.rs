use glam::{DVec3, Vec3};

use super::{Result, validate};

/// A body's solid form, in the body's own axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A solid ball about the origin.
    #[non_exhaustive]
    Sphere {
        /// m.
        radius: f32,
    },
    /// A solid box about the origin.
    #[non_exhaustive]
    Box {
        /// Half the length of each side, m.
        half_extents: [f32; 3],
    },
    /// Everything below local y = 0. It cannot be dynamic.
    #[non_exhaustive]
    Plane,
}

impl Shape {
    /// A solid ball; `radius` in m.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A solid box; half the length of each side in m.
    pub fn cuboid(half_extents: impl Into<[f32; 3]>) -> Self {
        Self::Box { half_extents: half_extents.into() }
    }

    /// A solid cube; half the length of a side in m.
    pub fn cube(half_extent: f32) -> Self {
        Self::cuboid([half_extent; 3])
    }

    /// Everything below local y = 0.
    pub fn plane() -> Self {
        Self::Plane
    }

    /// Half the sides of the smallest box that holds the shape, in m, or `None` if it has no end.
    pub fn half_extents(&self) -> Option<[f32; 3]> {
        match *self {
            Self::Sphere { radius } => Some([radius; 3]),
            Self::Box { half_extents } => Some(half_extents),
            Self::Plane => None,
        }
    }

    /// Volume in m³; infinite for a plane.
    pub fn volume(&self) -> f64 {
        match *self {
            Self::Sphere { radius } => 4.0 / 3.0 * std::f64::consts::PI * f64::from(radius).powi(3),
            Self::Box { half_extents } => 8.0 * Vec3::from(half_extents).as_dvec3().element_product(),
            Self::Plane => f64::INFINITY,
        }
    }

    /// The least half-size, m. Every tolerance is a fraction of it.
    pub(crate) fn inner_radius(&self) -> f64 {
        self.half_extents().map_or(f64::INFINITY, |half| Vec3::from(half).min_element().into())
    }

    /// Principal moments of inertia for each kilogram, m².
    pub(crate) fn unit_inertia(&self) -> DVec3 {
        match *self {
            Self::Sphere { radius } => DVec3::splat(0.4 * f64::from(radius).powi(2)),
            Self::Box { half_extents } => {
                let [x, y, z] = half_extents.map(|half| f64::from(half).powi(2));
                DVec3::new(y + z, x + z, x + y) / 3.0
            }
            Self::Plane => DVec3::INFINITY,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match *self {
            Self::Sphere { radius } => validate::number("radius", radius, validate::SIZE),
            Self::Box { half_extents } => validate::vector("half_extents", half_extents, validate::SIZE),
            Self::Plane => Ok(()),
        }
    }
}
