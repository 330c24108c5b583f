//! The surfaces of a world's water.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::upload::List;
use crate::{Field, Gpu, Result, Shape, World};

/// A surface reaches as far as its region does at the height of the region's middle. Any region is a box, rounded in
/// its level plane for a cylinder, and all round for a ball or a capsule.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Water {
    /// On the surface, above or below the region's middle, m.
    middle: Vec3,
    rotation: [f32; 4],
    half_extents: [f32; 3],
    /// The two roundings, m.
    radii: [f32; 2],
}

/// Beyond any horizon, m.
const ENDLESS: f32 = 1e30;

fn surface_of(field: &Field, up: DVec3) -> Option<Water> {
    let (shape, position, rotation) = field.region().unwrap_or((&Shape::Plane, [0.0; 3], [0.0, 0.0, 0.0, 1.0]));
    let middle = (DVec3::from(position).reject_from_normalized(up) + field.level()? * up).as_vec3();
    let (half_extents, radii) = match *shape {
        Shape::Box { half_extents } => (half_extents, [0.0; 2]),
        Shape::Cylinder { radius, half_height } => ([0.0, half_height, 0.0], [radius, 0.0]),
        Shape::Capsule { radius, half_height } => ([0.0, half_height, 0.0], [0.0, radius]),
        Shape::Sphere { radius } => ([0.0; 3], [0.0, radius]),
        _ => ([ENDLESS; 3], [0.0; 2]),
    };
    Some(Water { middle, rotation: glam::Quat::from_array(rotation).normalize().into(), half_extents, radii })
}

/// Of the water that acts in the next step.
pub fn surfaces(gpu: &Gpu, world: &World) -> Result<Option<List>> {
    let (settings, fields) = (world.settings(), world.fields().iter());
    let acting = fields.filter(|field| field.acts_at(world.time() + 0.5 * settings.time_step()));
    let all: Vec<_> =
        acting.filter_map(|field| surface_of(field, Vec3::from(settings.up().direction()).into())).collect();
    (!all.is_empty()).then(|| List::of_vertices(gpu, &all)).transpose()
}
