//! The one buffer that holds every hull, mesh, heightfield and compound, each once however many bodies have it.
//!
//! A shape's records are 16 bytes each, and offsets within it count from its first.
//!
//! | Records | Hold |
//! |---|---|
//! | 0 | The body's origin in the solver's axes; the number of a hull's groups of vertices, or of a BVH's nodes; a heightfield's top level |
//! | 1 | The body's rotation in the solver's axes |
//! | 2 | A compound's core, and the offset of its envelope, a last part, or zero; the number of a hull's faces |
//! | A hull's group | The x, the y and the z of four vertices |
//! | A hull's face | The normal and distance; eight vertex numbers of a byte each, their count, and the area |
//! | After a hull's faces | The number of its triangles, and its volume; then three vertex numbers in each word |
//! | A heightfield's | Its spacing and cells; for each of 16 levels, where its pairs begin; the heights; the least and greatest of each block |
//! | A node | The low corner and the node to skip to; the high corner and the leaf's offset, or zero |
//! | A triangle | The first corner; the way to each other corner. Each has the bend of the edge that starts there |
//! | A part | The position and flags; the rotation; the half extents and the offset of its hull |

use std::collections::HashMap;
use std::ops::Range;

use glam::{DQuat, DVec3, Vec3};

use super::convert::shape_flags;
use crate::gpu::layout::constants::{HEADER, HEIGHTFIELD_HEADER};
use crate::model::shape::Node;
use crate::model::tuning::FINEST_BLOCK;
use crate::model::{Heightfield, Part, Shape};

pub type Record = [u32; 4];

fn record(vector: Vec3, word: u32) -> Record {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

fn rotation_record(rotation: DQuat) -> Record {
    rotation.as_quat().to_array().map(f32::to_bits)
}

/// Adds words, and zeros up to the end of a record.
fn extend(records: &mut Vec<Record>, words: impl Iterator<Item = u32>) {
    let mut words = words.peekable();
    while words.peek().is_some() {
        records.push([(); 4].map(|()| words.next().unwrap_or(0)));
    }
}

fn bvh_records(bvh: &[Node]) -> impl Iterator<Item = Record> {
    let leaves = HEADER + 2 * bvh.len() as u32;
    bvh.iter().flat_map(move |node| {
        [record(node.low, node.skip), record(node.high, node.item.map_or(0, |item| leaves + 3 * item))]
    })
}

fn records(shape: &Shape) -> Vec<Record> {
    let origin = shape.measures().principal.inverse();
    let header = |count: usize, core: DVec3, faces: usize| {
        vec![
            record(origin.position.as_vec3(), count as u32),
            rotation_record(origin.rotation),
            record(core.as_vec3(), faces as u32),
        ]
    };
    match shape {
        Shape::Hull(hull) => {
            let mut all = header(hull.0.vertices.len().div_ceil(4), DVec3::ZERO, hull.0.faces.len());
            for group in hull.0.vertices.chunks(4) {
                all.extend(
                    [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|index| (group[index % group.len()][axis] as f32).to_bits())),
                );
            }
            for face in &hull.0.faces {
                let corners = face.corners.iter().rev().fold(0, |bytes, &corner| bytes << 8 | u64::from(corner));
                all.push(record(face.normal.as_vec3(), (face.distance as f32).to_bits()));
                all.push([
                    corners as u32,
                    (corners >> 32) as u32,
                    face.corners.len() as u32,
                    (face.area as f32).to_bits(),
                ]);
            }
            all.push([hull.0.triangles.len() as u32, (hull.0.measures.volume as f32).to_bits(), 0, 0]);
            extend(&mut all, hull.0.triangles.iter().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0])));
            all
        }
        Shape::Mesh(mesh) => {
            let mut all = header(mesh.0.bvh.len(), DVec3::ZERO, 0);
            all.extend(bvh_records(&mesh.0.bvh));
            for triangle in &mesh.0.triangles {
                let [a, b, c] = triangle.corners;
                all.extend(
                    [a, b - a, c - a]
                        .into_iter()
                        .zip(triangle.bends)
                        .map(|(way, bend)| record(way, bytemuck::cast(bend))),
                );
            }
            all
        }
        Shape::Heightfield(Heightfield(terrain)) => {
            let mut all = header(terrain.top_level() as usize, DVec3::ZERO, 0);
            all.push([terrain.spacing.x.to_bits(), terrain.spacing.y.to_bits(), terrain.cells.x, terrain.cells.y]);
            all.resize(HEIGHTFIELD_HEADER as usize, [0; 4]);
            all.reserve_exact(
                terrain.heights.len() / 4 + terrain.levels.iter().map(|level| level.len() / 2 + 2).sum::<usize>(),
            );
            extend(&mut all, terrain.heights.iter().map(|height| height.to_bits()));
            for (level, bounds) in (FINEST_BLOCK as usize..).zip(&terrain.levels) {
                all[HEADER as usize + 1 + level / 4][level % 4] = 2 * all.len() as u32;
                extend(&mut all, bounds.as_flattened().iter().map(|height| height.to_bits()));
            }
            all
        }
        Shape::Compound(compound) => {
            let mut all = header(compound.0.bvh.len(), compound.0.core, 0);
            all.extend(bvh_records(&compound.0.bvh));
            let mut parts: Vec<_> = compound.parts().iter().map(Part::shape).zip(compound.0.poses.clone()).collect();
            if compound.0.envelope.is_some() {
                all[2][3] = (all.len() + 3 * parts.len()) as u32;
                parts.extend(compound.floats());
            }
            let (first_hull, mut hulls) = (all.len() + 3 * parts.len(), Vec::new());
            for (part, pose) in parts {
                all.push(record(pose.position.as_vec3(), shape_flags(part)));
                all.push(rotation_record(pose.rotation));
                all.push(record(part.measures().half_extents.as_vec3(), (first_hull + hulls.len()) as u32));
                hulls.extend(records(part));
            }
            [all, hulls].concat()
        }
        _ => Vec::new(),
    }
}

#[derive(Clone, Debug)]
struct Held {
    shape: Shape,
    range: Range<u64>,
    users: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Pool {
    held: HashMap<usize, Held>,
    /// In order. Each may be written again once so many jobs are done, as a replay of an earlier one would still read
    /// it.
    free: Vec<(Range<u64>, u64)>,
    /// One more than the last record that is held or free.
    pub end: u64,
}

impl Pool {
    /// Finds room for a shape that is not here yet, and gives its first record and what to write there.
    pub fn admit(&mut self, shape: &Shape, jobs_done: u64) -> Option<(u64, Vec<Record>)> {
        let key = shape.address().filter(|key| !self.held.contains_key(key))?;
        let records = records(shape);
        let length = records.len() as u64;
        let fits = |(range, jobs): &(Range<u64>, u64)| {
            *jobs <= jobs_done && (range.end - range.start >= length || range.end == self.end)
        };
        let start = self.free.iter().position(fits).map_or(self.end, |index| {
            self.free[index].0.start += length;
            self.free[index].0.start - length
        });
        self.free.retain(|(range, _)| !range.is_empty());
        self.end = self.end.max(start + length);
        self.held.insert(key, Held { shape: shape.clone(), range: start..start + length, users: 0 });
        Some((start, records))
    }

    /// As `admit` gives them, for the shapes that another state of the pool does not have in the same place.
    pub fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (u64, Vec<Record>)> + 'a {
        let is_missing = |(key, held): &(&usize, &Held)| other.held.get(key).is_none_or(|its| its.range != held.range);
        self.held.iter().filter(is_missing).map(|(_, held)| (held.range.start, records(&held.shape)))
    }

    /// The shape's first record; zero if it has none.
    pub fn start(&self, shape: &Shape) -> u32 {
        shape.address().and_then(|key| self.held.get(&key)).map_or(0, |held| held.range.start as u32)
    }

    /// Counts a body that takes up the shape or, with -1, gives it up. With no body left, its room is free after
    /// `jobs`.
    pub fn count(&mut self, shape: &Shape, change: i32, jobs: u64) {
        let Some((key, held)) = shape.address().and_then(|key| Some((key, self.held.get_mut(&key)?))) else { return };
        held.users = held.users.saturating_add_signed(change);
        if held.users == 0 {
            let range = held.range.clone();
            self.held.remove(&key);
            self.free.insert(self.free.partition_point(|free| free.0.start < range.start), (range, jobs));
            self.free.dedup_by(|later, earlier| {
                let is_adjacent = earlier.0.end == later.0.start;
                if is_adjacent {
                    *earlier = (earlier.0.start..later.0.end, earlier.1.max(later.1));
                }
                is_adjacent
            });
        }
    }

    /// Forgets the room beyond `end`, which nothing has been written to.
    pub fn truncate(&mut self, end: u64) {
        self.end = end;
        self.free.iter_mut().for_each(|(range, _)| range.end = range.end.min(end));
        self.free.retain(|(range, _)| !range.is_empty());
    }
}
