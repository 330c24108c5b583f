//! Keeps bodies out of meshes, however hard they are pressed.
//!
//! A triangle pushes a body to the side that its centre is on. So no centre may ever get across.

use glam::DVec3;

use super::body::{Body, Motion};
use super::rows::Constraint;
use crate::model::Shape;
use crate::model::tuning::MESH_DEPTH;

/// After the substeps: moves each body out of its deepest triangle, three times over, as a corner has three walls.
pub fn lift(bodies: &[Body], constraints: &[Constraint], motions: &mut [Motion]) {
    let on_meshes =
        || constraints.iter().filter(|one| matches!(bodies[one.manifold.bodies[1]].shape(), Shape::Mesh(_)));
    for _ in 0..3 {
        let mut lifts = vec![DVec3::ZERO; motions.len()];
        for constraint in on_meshes() {
            let manifold = &constraint.manifold;
            let start = manifold.points.iter().map(|point| point.separation).fold(0.0, f64::min);
            let end = constraint.points().map(|point| constraint.separation(point, motions)).fold(0.0, f64::min);
            let excess = start.min(-MESH_DEPTH * manifold.size) - end;
            if excess > lifts[manifold.bodies[0]].length() {
                lifts[manifold.bodies[0]] = manifold.normal * excess;
            }
        }
        motions.iter_mut().zip(lifts).for_each(|(motion, lift)| motion.moved.linear += lift);
    }
}
