//! How round two pieces are where they touch.

use super::pieces::piece;
use crate::cpu::body::Body;
use crate::model::{Pose, Shape};

/// The sum of their inverse radii, 1/m.
pub fn curvature_of(bodies: [&Body; 2], nodes: [u32; 2]) -> f64 {
    let radius =
        |side: usize| piece(bodies[side].shape(), Pose::default(), nodes[side]).shape().map(Shape::rolling_radius);
    (0..2).filter_map(radius).map(f64::recip).sum()
}
