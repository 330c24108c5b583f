//! What is drawn for each body. It changes only when bodies come or go: poses are read on the GPU.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat};

use super::walls::walls_of;
use crate::{BodyKind, JointDefinition, JointKind, Shape, Up, World};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    half_extents: [f32; 3],
    slot: u32,
    /// Linear RGB; alpha is 255 for a dynamic body.
    colour: [u8; 4],
}

/// A distance joint: the two slots, and the anchor in each body's axes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rod([u32; 2], [[f32; 3]; 2]);

/// What draws a list of instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Look {
    Box,
    Ball,
    /// Triangles, named by the address of the shape's data or by a small number.
    Model {
        name: usize,
        is_scenery: bool,
    },
    Plane,
    GlassBox,
}

const PALETTE: [[u8; 3]; 6] =
    [[214, 48, 26], [240, 118, 18], [232, 176, 44], [10, 122, 100], [18, 66, 150], [84, 142, 184]];
const SCENERY: [u8; 3] = [128, 130, 132];
const MACHINERY: [u8; 3] = [60, 72, 90];

#[derive(Clone, Debug, Default)]
pub struct Instances {
    /// Each list, with the shape that a model is made from.
    pub lists: BTreeMap<Look, (Shape, Vec<Instance>)>,
    pub rods: Vec<Rod>,
    /// The width of a middling dynamic body, m.
    pub typical_size: f32,
    pub up: Up,
}

impl Instances {
    pub fn of(world: &World) -> Self {
        let dynamic = world.bodies().filter(|(_, body)| body.kind() == BodyKind::Dynamic);
        let mut sizes: Vec<_> =
            dynamic.map(|(_, body)| 2.0 * body.shape().measures().half_extents.max_element() as f32).collect();
        let middle = sizes.len() / 2;
        let typical_size = if sizes.is_empty() { 1.0 } else { *sizes.select_nth_unstable_by(middle, f32::total_cmp).1 };

        let (mut lists, walls) = (BTreeMap::new(), walls_of(world, typical_size));
        for (id, body) in
            world.bodies().filter(|(_, body)| !body.is_sensor() || matches!(body.shape(), Shape::Box { .. }))
        {
            let model = |name: usize| Look::Model { name, is_scenery: body.kind() != BodyKind::Dynamic };
            let (look, unit, half_extents) = match *body.shape() {
                Shape::Plane => (Look::Plane, None, [0.0; 3]),
                Shape::Sphere { radius } => (Look::Ball, None, [radius; 3]),
                Shape::Box { half_extents } if body.is_sensor() || walls.contains(&id) => {
                    (Look::GlassBox, None, half_extents)
                }
                Shape::Box { half_extents } => (Look::Box, None, half_extents),
                Shape::Capsule { radius, half_height } => {
                    (model(0), Some(Shape::capsule(1.0, 1.0)), [radius, half_height, -1.0])
                }
                Shape::Cylinder { radius, half_height } => {
                    (model(1), Some(Shape::cylinder(1.0, 1.0)), [radius, half_height, radius])
                }
                ref other => (model(other.address().unwrap_or(2)), None, [1.0; 3]),
            };
            // Scrambled, so that a lattice of any width shows no stripes.
            let scrambled = (id.slot().wrapping_mul(0x9e37_79b9) ^ id.slot() >> 3).wrapping_mul(0x85eb_ca6b) >> 16;
            let ([red, green, blue], alpha) = match body.kind() {
                BodyKind::Dynamic => (PALETTE[scrambled as usize % PALETTE.len()], 255),
                BodyKind::Static
                    if matches!(look, Look::Plane | Look::Box) || matches!(body.shape(), Shape::Mesh(_)) =>
                {
                    (SCENERY, 0)
                }
                _ => (MACHINERY, 0),
            };
            let list = lists.entry(look).or_insert_with(|| (unit.unwrap_or_else(|| body.shape().clone()), Vec::new()));
            list.1.push(Instance { half_extents, slot: id.slot(), colour: [red, green, blue, alpha] });
        }
        Self {
            lists,
            rods: world.joints().filter_map(|(_, joint)| rod(world, joint)).collect(),
            typical_size,
            up: world.settings().up(),
        }
    }
}

/// The joint is taken to have been made where its bodies started. One that may break is not drawn.
fn rod(world: &World, joint: &JointDefinition) -> Option<Rod> {
    let local = |side: usize| {
        let body = world.definition(joint.bodies()[side]).ok()?;
        let arm = (DVec3::from(joint.anchors[side]) - DVec3::from(body.position())).as_vec3();
        Some((Quat::from_array(body.rotation()).inverse() * arm).into())
    };
    let is_shown = joint.kind() == JointKind::Distance && joint.break_force.is_none();
    is_shown.then_some(Rod(joint.bodies().map(crate::BodyId::slot), [local(0)?, local(1)?]))
}
