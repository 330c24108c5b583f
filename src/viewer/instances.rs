//! What is drawn for each body. It changes only when bodies come or go: poses are read on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::{BodyDefinition, BodyKind, Shape, World};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    half_extents: [f32; 3],
    slot: u32,
    /// Linear RGB; alpha is 255 for a dynamic body.
    colour: [u8; 4],
}

/// The lists, each drawn by its own pipeline.
#[derive(Clone, Copy, Debug)]
pub enum Look {
    Ball,
    Box,
    Glass,
    Plane,
}

const PALETTE: [[u8; 3]; 6] =
    [[214, 58, 34], [240, 138, 30], [228, 186, 70], [18, 128, 110], [26, 76, 150], [100, 150, 180]];
const SCENERY: [u8; 3] = [128, 130, 132];
const MACHINERY: [u8; 3] = [60, 72, 90];

#[derive(Clone, Debug, Default)]
pub struct Instances {
    /// By `Look`.
    pub lists: [Vec<Instance>; 4],
    /// The width of a middling dynamic body, m.
    pub typical_size: f32,
}

impl Instances {
    pub fn of(world: &World) -> Self {
        let dynamic = || world.bodies().map(|(_, body)| body).filter(|body| body.kind() == BodyKind::Dynamic);
        let mut sizes: Vec<_> =
            dynamic().map(|body| 2.0 * body.shape().measures().half_extents.max_element() as f32).collect();
        let middle = sizes.len() / 2;
        let typical_size = if sizes.is_empty() { 1.0 } else { *sizes.select_nth_unstable_by(middle, f32::total_cmp).1 };

        let mut lists: [Vec<Instance>; 4] = Default::default();
        for (id, body) in world.bodies() {
            let look = match body.shape() {
                Shape::Sphere { .. } => Look::Ball,
                Shape::Plane => Look::Plane,
                _ if is_wall(body, typical_size) => Look::Glass,
                _ => Look::Box,
            };
            // Scrambled, so that a lattice of any width shows no stripes.
            let scrambled = (id.slot().wrapping_mul(0x9e37_79b9) ^ id.slot() >> 3).wrapping_mul(0x85eb_ca6b) >> 16;
            let ([red, green, blue], alpha) = match body.kind() {
                BodyKind::Dynamic => (PALETTE[scrambled as usize % PALETTE.len()], 255),
                BodyKind::Static => (SCENERY, 0),
                _ => (MACHINERY, 0),
            };
            let half_extents = body.shape().measures().half_extents.as_vec3().to_array();
            lists[look as usize].push(Instance { half_extents, slot: id.slot(), colour: [red, green, blue, alpha] });
        }
        Self { lists, typical_size }
    }
}

/// A steep plate that is not dynamic, and large enough to hide several bodies.
fn is_wall(body: &BodyDefinition, typical_size: f32) -> bool {
    let half = Vec3::from(body.shape().measures().half_extents.as_vec3().to_array());
    let breadth = half.element_sum() - half.min_element() - half.max_element();
    let normal = Quat::from_array(body.rotation()) * Vec3::AXES[half.min_position()];
    body.kind() != BodyKind::Dynamic
        && breadth > 3.0 * half.min_element()
        && breadth > 1.5 * typical_size
        && normal.y.abs() < 0.75
}
