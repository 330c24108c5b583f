//! A shape at another size.

use glam::{Vec2, Vec3};

use super::mass::Measures;
use super::{Compound, Heightfield, Hull, Part, Pose, Shape};
use crate::model::{Result, validate};

impl Measures {
    /// The volume, the principal pose and the moments.
    fn scaled(self, factor: f32) -> Self {
        let by = f64::from(factor);
        let principal = Pose { position: self.principal.position * by, ..self.principal };
        Self { volume: self.volume * by.powi(3), principal, moments: self.moments * by * by, ..self }
    }
}

impl Compound {
    fn scaled(&self, factor: f32) -> Result<Self> {
        let part = |part: &Part| {
            let position = Vec3::from(part.position()) * factor;
            Ok(Part::new(part.shape().scaled(factor)?).with_position(position).with_rotation(part.rotation()))
        };
        let parts = self.parts().iter().map(part).collect::<Result<_>>()?;
        Self::as_weighed(parts, self.weighed().map(|own| own.scaled(factor)), self.is_clump())
    }
}

impl Shape {
    /// The same shape, `factor` times as large about its origin.
    pub fn scaled(&self, factor: f32) -> Result<Self> {
        validate::number("scale", factor, 1e-12..=1e12)?;
        let moved = |point: [f32; 3]| (Vec3::from(point) * factor).to_array();
        Ok(match *self {
            _ if factor == 1.0 => self.clone(),
            Self::Plane => Self::Plane,
            Self::Sphere { radius } => Self::sphere(radius * factor),
            Self::Box { half_extents } => Self::cuboid(moved(half_extents)),
            Self::Capsule { radius, half_height } => Self::capsule(radius * factor, half_height * factor),
            Self::Cylinder { radius, half_height } => Self::cylinder(radius * factor, half_height * factor),
            Self::Hull(ref hull) => {
                let (vertices, weighed) = (hull.vertices().iter().copied().map(moved), hull.weighed());
                let triangles = hull.0.triangles.clone();
                Self::Hull(Hull::from_surface(vertices.collect(), triangles, weighed.map(|own| own.scaled(factor)))?)
            }
            Self::Compound(ref compound) => Self::Compound(compound.scaled(factor)?),
            Self::Mesh(ref mesh) => {
                let scaled = super::Mesh::new(mesh.triangles().map(|corners| corners.map(moved)))?;
                scaled.keep_pieces(mesh.known_pieces().map(|pieces| pieces.scaled(factor)).transpose()?);
                Self::Mesh(scaled)
            }
            Self::Heightfield(ref field) => {
                let heights = field.heights().iter().map(|height| height * factor).collect();
                let spacing = Vec2::from(field.spacing()) * factor;
                Self::Heightfield(Heightfield::new(heights, field.columns(), spacing.into())?)
            }
        })
    }
}
