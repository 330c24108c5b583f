//! A shape at another size.

use glam::Vec3;

use crate::{Part, Result, Shape};

/// The same shape, so many times as large.
pub fn scaled(shape: &Shape, factor: f32) -> Result<Shape> {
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
        Shape::Compound(ref clump) if clump.is_clump() => Shape::clump(
            clump
                .parts()
                .iter()
                .map(|ball| (Vec3::from(ball.position()) * factor, ball.shape().outer_radius() * factor)),
        ),
        Shape::Compound(ref compound) => {
            Shape::compound(compound.parts().iter().map(part).collect::<Result<Vec<_>>>()?)
        }
        Shape::Plane | Shape::Mesh(_) => Ok(shape.clone()),
    }
}
