//! A shape or a body at another size.

use glam::Vec3;

use crate::model::Pose;
use crate::model::shape::Measures;
use crate::{BodyDefinition, Compound, Part, Result, Shape};

/// The same shape, so many times as large.
fn scaled(shape: &Shape, factor: f32) -> Result<Shape> {
    let part = |part: &Part| {
        Ok(Part::new(scaled(part.shape(), factor)?)
            .with_position(Vec3::from(part.position()) * factor)
            .with_rotation(part.rotation()))
    };
    match *shape {
        _ if factor == 1.0 => Ok(shape.clone()),
        Shape::Sphere { radius } => Ok(Shape::sphere(radius * factor)),
        Shape::Box { half_extents } => Ok(Shape::cuboid(Vec3::from(half_extents) * factor)),
        Shape::Capsule { radius, half_height } => Ok(Shape::capsule(radius * factor, half_height * factor)),
        Shape::Cylinder { radius, half_height } => Ok(Shape::cylinder(radius * factor, half_height * factor)),
        Shape::Hull(ref hull) => Shape::hull(hull.vertices().iter().map(|&vertex| Vec3::from(vertex) * factor)),
        Shape::Compound(ref compound) => {
            let by = f64::from(factor);
            let weighed = compound.weighed().map(|own| Measures {
                volume: own.volume * by.powi(3),
                principal: Pose { position: own.principal.position * by, ..own.principal },
                moments: own.moments * by * by,
                ..own
            });
            let parts = compound.parts().iter().map(part).collect::<Result<_>>()?;
            Compound::as_weighed(parts, weighed, compound.is_clump()).map(Shape::Compound)
        }
        Shape::Plane | Shape::Mesh(_) => Ok(shape.clone()),
    }
}

/// The same body at the same density, so many times as large.
pub fn scaled_body(body: &BodyDefinition, factor: f32) -> Result<BodyDefinition> {
    let inertia = body
        .given_inertia()
        .map(|moments| (Vec3::from(moments).as_dvec3() * f64::from(factor).powi(5)).as_vec3().into());
    let centre = body.given_centre_of_mass().map(|centre| (Vec3::from(centre) * factor).into());
    Ok(body.clone().with_density(body.density() as f32).balanced(scaled(body.shape(), factor)?, inertia, centre))
}
