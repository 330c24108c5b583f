//! The triangles of a shape or a look, on the GPU, for all the bodies that have it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::style::fixed_point;
use super::textures::{Texture, Textures};
use super::upload::List;
use crate::{Gpu, Look, Primitive, Result, Shape};

/// So many of a shape's triangles share a buffer, which any device can hold.
const FACETS_IN_A_LIST: usize = 1 << 20;

#[derive(Debug)]
pub struct ShapeModel {
    /// Keeps its address from passing to another shape.
    _shape: Shape,
    /// Each corner is a position and a normal.
    pub corners: Vec<List>,
    /// Whether, as scenery, it would hide what it holds: a hopper does, and hills do not.
    pub is_container: bool,
}

impl ShapeModel {
    pub fn new(gpu: &Gpu, shape: &Shape, up: Vec3) -> Result<Self> {
        let facets = shape.facets();
        let is_container = matches!(shape, Shape::Mesh(_) | Shape::Compound(_)) && holds(&facets, up);
        let corners = facets.chunks(FACETS_IN_A_LIST).map(|facets| List::of_vertices(gpu, facets.as_flattened()));
        Ok(Self { _shape: shape.clone(), corners: corners.collect::<Result<_>>()?, is_container })
    }
}

fn holds(facets: &[[[Vec3; 2]; 3]], up: Vec3) -> bool {
    let middle = facets.iter().map(|facet| facet[0][0]).sum::<Vec3>() / facets.len() as f32;
    // 1 for a facet that is upright or slopes steeply towards the middle, and 0 for one that is level or slopes away.
    let holding = |&[point, normal]: &[Vec3; 2]| {
        let inwards = (middle - point).reject_from_normalized(up).normalize_or_zero();
        if normal.dot(up).abs() < 0.3 { 1.0 } else { (normal * normal.dot(up).signum()).dot(inwards).max(0.0) }
    };
    let area = |[a, b, c]: &[[Vec3; 2]; 3]| (b[0] - a[0]).cross(c[0] - a[0]).length();
    facets.iter().map(|facet| area(facet) * (holding(&facet[0]) - 0.3)).sum::<f32>() > 0.0
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct LookCorner {
    position: [f32; 3],
    /// Zero for a flat face.
    normal: [f32; 3],
    texture_coordinates: [f32; 2],
    base_colour: [u16; 4],
}

#[derive(Debug)]
pub struct LookPart {
    pub corners: List,
    pub indices: List,
    pub texture: Arc<Texture>,
}

#[derive(Debug)]
pub struct LookModel {
    /// Keeps its address from passing to another look.
    _look: Look,
    pub parts: Vec<LookPart>,
}

impl LookModel {
    pub fn new(gpu: &Gpu, look: &Look, textures: &mut Textures) -> Result<Self> {
        let part = |primitive: &Primitive| {
            let base_colour = fixed_point(primitive.base_colour, 1.0);
            let corner = |(index, &position): (usize, _)| LookCorner {
                position,
                normal: primitive.normals.get(index).copied().unwrap_or_default(),
                texture_coordinates: primitive.texture_coordinates.get(index).copied().unwrap_or_default(),
                base_colour,
            };
            Ok(LookPart {
                corners: List::of_vertices(
                    gpu,
                    &primitive.positions.iter().enumerate().map(corner).collect::<Vec<_>>(),
                )?,
                indices: List::of_indices(gpu, primitive.triangles.as_flattened())?,
                texture: textures.get(gpu, primitive.texture.as_ref())?,
            })
        };
        Ok(Self { _look: look.clone(), parts: look.primitives().iter().map(part).collect::<Result<_>>()? })
    }
}
