//! Bodies whose shapes few others have, such as shards. A draw for each shape would be too many, so their triangles
//! share buffers, in which each corner names its body.

use std::collections::HashMap;
use std::sync::Arc;

use super::instances::Instance;
use super::upload::List;
use crate::{BodyDefinition, BodyKind, Gpu, Result, Shape};

/// A shape that more bodies have is instanced.
pub const FEW_COPIES: usize = 64;
/// A batch has the bodies of one run of so many slots, so that a body which comes or goes changes only one.
const SLOTS_IN_A_BATCH: u32 = 2048;
/// A larger shape is worth a draw of its own.
const MOST_TRIANGLES: usize = 512;
const MOST_PARTS: usize = 16;

#[derive(Debug)]
pub struct Batch {
    /// Holding the shapes keeps their addresses from passing to others.
    members: Vec<(Instance, Shape)>,
    /// Each is its body's `Instance`, with a position in place of the half extents.
    pub corners: List,
    pub indices: List,
}

/// Faces in a batch are flat, and never clear as a container's are.
pub fn suits_a_batch(body: &BodyDefinition) -> bool {
    let is_dynamic = body.kind() == BodyKind::Dynamic;
    match body.shape() {
        Shape::Hull(_) => true,
        Shape::Mesh(mesh) => is_dynamic && mesh.triangles().len() <= MOST_TRIANGLES,
        Shape::Compound(compound) => is_dynamic && compound.parts().len() <= MOST_PARTS && !body.shape().can_roll(),
        _ => false,
    }
}

/// Those of `earlier` that have not changed are kept.
pub fn batches(gpu: &Gpu, mut members: Vec<(Instance, &Shape)>, earlier: &[Arc<Batch>]) -> Result<Vec<Arc<Batch>>> {
    let run_of = |instance: &Instance| instance.slot / SLOTS_IN_A_BATCH;
    let earlier: HashMap<_, _> = earlier.iter().map(|batch| (run_of(&batch.members[0].0), batch)).collect();
    members.sort_unstable_by_key(|member| member.0.slot);
    let batch = |members: &[(Instance, &Shape)]| match earlier.get(&run_of(&members[0].0)) {
        Some(&kept) if kept.has(members) => Ok(Arc::clone(kept)),
        _ => Batch::new(gpu, members).map(Arc::new),
    };
    members.chunk_by(|one, other| run_of(&one.0) == run_of(&other.0)).map(batch).collect()
}

impl Batch {
    fn new(gpu: &Gpu, members: &[(Instance, &Shape)]) -> Result<Self> {
        let (mut corners, mut indices) = (Vec::new(), Vec::new());
        for &(instance, shape) in members {
            let (first, corner) =
                (corners.len() as u32, |&half_extents: &[f32; 3]| Instance { half_extents, ..instance });
            if let Shape::Hull(hull) = shape {
                corners.extend(hull.vertices().iter().map(corner));
                indices.extend(hull.triangles().flatten().map(|index| first + index));
            } else {
                corners.extend(shape.triangles().as_flattened().iter().map(corner));
                indices.extend(first..corners.len() as u32);
            }
        }
        Ok(Self {
            members: members.iter().map(|&(instance, shape)| (instance, shape.clone())).collect(),
            corners: List::of_vertices(gpu, &corners)?,
            indices: List::of_indices(gpu, &indices)?,
        })
    }

    fn has(&self, members: &[(Instance, &Shape)]) -> bool {
        let own = self.members.iter().map(|(instance, shape)| (instance, shape.address()));
        own.eq(members.iter().map(|(instance, shape)| (instance, shape.address())))
    }
}
