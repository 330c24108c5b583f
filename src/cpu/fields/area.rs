//! The area that a body shows along a direction.

use std::f64::consts::PI;

use glam::{DVec3, Vec3Swizzles};

use crate::model::Shape;

fn box_area(half: DVec3, direction: DVec3) -> f64 {
    4.0 * (half.yzx() * half.zxy()).dot(direction.abs())
}

/// Along a unit direction in its principal axes. A compound's parts hide each other, so it shows no more than its box.
pub fn area_of(shape: &Shape, direction: DVec3) -> f64 {
    let (half, across) = (shape.measures().half_extents, direction.xz().length());
    match shape {
        Shape::Sphere { .. } | Shape::Capsule { .. } => half.x * (PI * half.x + 4.0 * (half.y - half.x) * across),
        Shape::Cylinder { .. } => half.x * (PI * half.x * direction.y.abs() + 4.0 * half.y * across),
        Shape::Hull(hull) => hull.0.faces.iter().map(|face| face.area * face.normal.dot(direction).max(0.0)).sum(),
        Shape::Compound(compound) => {
            let parts = compound.parts().iter().zip(&compound.0.poses);
            let areas = parts.map(|(part, pose)| area_of(part.shape(), pose.rotation.inverse() * direction));
            areas.sum::<f64>().min(box_area(half, direction))
        }
        _ => box_area(half, direction),
    }
}
