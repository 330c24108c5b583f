//! Bodies whose shapes or looks few others have, such as shards. A draw for each would be too many, so their triangles
//! share buffers, in which each corner names its body.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::instances::Instance;
use super::models::TexturedPart;
use super::style::fixed_point;
use super::textures::{Textures, address_of};
use super::upload::List;
use crate::{BodyDefinition, BodyKind, Gpu, Look, Result, Shape};

/// A shape or a look that more bodies have is instanced.
pub const FEW_COPIES: usize = 64;
/// A batch has the bodies of one run of so many slots, so that a body which comes or goes changes only one.
const SLOTS_IN_A_BATCH: u32 = 2048;
/// A larger model is worth a draw of its own.
const MOST_TRIANGLES: usize = 512;
const MOST_PARTS: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BatchCorner {
    position: [f32; 3],
    slot: u32,
    /// As an instance's.
    colour: [u16; 4],
    /// Zero for a flat face.
    normal: [i8; 4],
    texture_coordinates: [f32; 2],
}

#[derive(Debug)]
pub struct Batch {
    /// Holding their models keeps the addresses of those from passing to others.
    members: Vec<(Instance, Shape, Option<Look>)>,
    /// One for each texture.
    pub parts: Vec<TexturedPart>,
}

type Member<'a> = (Instance, &'a BodyDefinition);

/// A shape's faces in a batch are flat, and never clear as a container's are.
pub fn suits_a_batch(body: &BodyDefinition) -> bool {
    let is_dynamic = body.kind() == BodyKind::Dynamic;
    match (body.look(), body.shape()) {
        (Some(look), _) => look.primitives().iter().map(|part| part.triangles.len()).sum::<usize>() <= MOST_TRIANGLES,
        (_, Shape::Hull(_)) => true,
        (_, Shape::Mesh(mesh)) => is_dynamic && mesh.triangles().len() <= MOST_TRIANGLES,
        (_, shape @ Shape::Compound(whole)) => is_dynamic && whole.parts().len() <= MOST_PARTS && !shape.can_roll(),
        _ => false,
    }
}

/// Those of `earlier` that have not changed are kept.
pub fn batches(
    gpu: &Gpu,
    mut members: Vec<Member<'_>>,
    earlier: &[Arc<Batch>],
    textures: &mut Textures,
) -> Result<Vec<Arc<Batch>>> {
    let run_of = |instance: &Instance| instance.slot / SLOTS_IN_A_BATCH;
    let earlier: HashMap<_, _> = earlier.iter().map(|batch| (run_of(&batch.members[0].0), batch)).collect();
    members.sort_unstable_by_key(|member| member.0.slot);
    let batch = |members: &[Member<'_>]| match earlier.get(&run_of(&members[0].0)) {
        Some(&kept) if kept.has(members) => Ok(Arc::clone(kept)),
        _ => Batch::new(gpu, members, textures).map(Arc::new),
    };
    members.chunk_by(|one, other| run_of(&one.0) == run_of(&other.0)).map(batch).collect()
}

/// The triangles that share a texture.
#[derive(Default)]
struct Gathered<'a> {
    texture: Option<&'a Arc<[u8]>>,
    corners: Vec<BatchCorner>,
    indices: Vec<u32>,
}

impl Gathered<'_> {
    fn add(&mut self, corners: impl Iterator<Item = BatchCorner>, indices: impl Iterator<Item = u32>) {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        self.indices.extend(indices.map(|index| first + index));
    }
}

/// `all` are by the address of their texture.
fn gather<'a>(all: &mut BTreeMap<Option<usize>, Gathered<'a>>, (Instance { slot, colour, .. }, body): Member<'a>) {
    let plain = |&position: &[f32; 3]| BatchCorner { position, slot, colour, ..Zeroable::zeroed() };
    match (body.look(), body.shape()) {
        (Some(look), _) => {
            for part in look.primitives() {
                let base = fixed_point(part.base_colour, f32::from(body.kind() == BodyKind::Dynamic));
                let normal = |&normal: &[f32; 3]| (127.0 * Vec3::from(normal).normalize_or_zero()).round().extend(0.0);
                let corner = |(index, position): (usize, &[f32; 3])| BatchCorner {
                    position: position.map(|metres| metres * look.scale()),
                    slot,
                    colour: if body.colour().is_some() { colour } else { base },
                    normal: part.normals.get(index).map_or([0; 4], |own| normal(own).to_array().map(|part| part as i8)),
                    texture_coordinates: part.texture_coordinates.get(index).copied().unwrap_or_default(),
                };
                let gathered = all.entry(address_of(part.texture.as_ref())).or_default();
                gathered.texture = part.texture.as_ref();
                gathered.add(part.positions.iter().enumerate().map(corner), part.triangles.iter().flatten().copied());
            }
        }
        (_, Shape::Hull(hull)) => {
            all.entry(None).or_default().add(hull.vertices().iter().map(plain), hull.triangles().flatten())
        }
        (_, shape) => {
            let positions = shape.triangles().into_flattened();
            all.entry(None).or_default().add(positions.iter().map(plain), 0..positions.len() as u32);
        }
    }
}

impl Batch {
    fn new(gpu: &Gpu, members: &[Member<'_>], textures: &mut Textures) -> Result<Self> {
        let mut all = BTreeMap::new();
        members.iter().for_each(|&member| gather(&mut all, member));
        let part = |Gathered { texture, corners, indices }| {
            let (corners, indices) = (List::of_vertices(gpu, &corners)?, List::of_indices(gpu, &indices)?);
            Ok(TexturedPart { corners, indices, texture: textures.get(gpu, texture)? })
        };
        Ok(Self {
            members: members
                .iter()
                .map(|&(instance, body)| (instance, body.shape().clone(), body.look().cloned()))
                .collect(),
            parts: all.into_values().map(part).collect::<Result<_>>()?,
        })
    }

    fn has(&self, members: &[Member<'_>]) -> bool {
        let address = |shape: &Shape, look: Option<&Look>| look.map(Look::address).or(shape.address());
        let own = self.members.iter().map(|(instance, shape, look)| (instance, address(shape, look.as_ref())));
        own.eq(members.iter().map(|(instance, body)| (instance, address(body.shape(), body.look()))))
    }
}
