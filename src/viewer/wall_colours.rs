//! The meshes that have wall maps, with a level of the colour ramp for each triangle.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Colouring;
use super::upload::List;
use crate::model::validate;
use crate::{BodyDefinition, BodyKind, Gpu, Result, Shape, World};

/// This share of the triangles that were touched lie beyond the top of the ramp, so that one sliver does not set the
/// scale.
const BEYOND: f32 = 0.01;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MappedCorner {
    position: Vec3,
    slot: u32,
    /// As a share of the top of the ramp.
    level: f32,
}

#[derive(Clone, Debug)]
pub struct WallColours {
    /// For each mesh.
    pub corners: Vec<List>,
    /// The value at the top of the ramp.
    pub top: f32,
}

/// Whether it can have a map.
pub fn is_wall(body: &BodyDefinition) -> bool {
    matches!(body.shape(), Shape::Mesh(_)) && body.kind() != BodyKind::Dynamic
}

/// If no mesh has a map, each gets one.
pub fn ask_for_maps(world: &mut World) -> Result<()> {
    let meshes: Vec<_> = world.bodies().filter(|(_, body)| is_wall(body)).map(|(id, _)| id).collect();
    if world.wall_maps().next().is_some() {
        Ok(())
    } else {
        meshes.into_iter().try_for_each(|id| world.start_wall_map(id))
    }
}

impl WallColours {
    /// `None` if the colouring is of bodies. It waits for the GPU.
    pub async fn of(gpu: &Gpu, world: &mut World, colouring: Colouring) -> Result<Option<Self>> {
        if colouring.wall_unit().is_none() {
            return Ok(None);
        }
        let mut maps = Vec::new();
        for id in world.wall_maps().collect::<Vec<_>>() {
            let map = world.read_wall_map(id).await?;
            maps.push((
                id,
                match colouring {
                    Colouring::Pressure => map.pressure,
                    Colouring::Shear => map.shear,
                    _ => map.wear,
                },
            ));
        }
        if maps.is_empty() {
            return Err(validate::invalid("colouring", "shows the wall maps of meshes, and this world has none"));
        }
        let mut touched: Vec<_> = maps.iter().flat_map(|map| &map.1).copied().filter(|&value| value > 0.0).collect();
        touched.sort_unstable_by(|one, other| other.total_cmp(one));
        let top = touched.get((BEYOND * touched.len() as f32) as usize).copied().unwrap_or(0.0);
        let mut corners = Vec::new();
        for (id, values) in maps {
            let of_triangle = |(corners, value): ([[f32; 3]; 3], f32)| {
                corners.map(|corner| MappedCorner {
                    position: corner.into(),
                    slot: id.slot(),
                    level: value / top.max(f32::MIN_POSITIVE),
                })
            };
            let all: Vec<_> =
                world.definition(id)?.shape().triangles().into_iter().zip(values).flat_map(of_triangle).collect();
            corners.push(List::of_vertices(gpu, &all)?);
        }
        Ok(Some(Self { corners, top }))
    }
}
