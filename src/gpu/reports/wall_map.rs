//! Where each mesh's sums lie in their buffer. It has them by node of its BVH, as contacts name those.

use crate::gpu::GpuWorld;
use crate::gpu::jobs::pending::Pending;
use crate::gpu::jobs::work::Work;
use crate::gpu::layout::buffers::{Buffer, Unit};
use crate::gpu::readback::download::records;
use crate::model::{Mesh, Result, WallSums};

/// The lowest word first.
type Words = [[u32; 4]; 3];

impl GpuWorld {
    /// Gives a slot these sums. No step may be unfinished, as one that is run again would add to them twice.
    pub fn start_wall_map(&mut self, slot: u32, mesh: &Mesh, sums: &[WallSums]) -> Result<()> {
        let mut taken: Vec<_> = self.wall_maps.iter().filter(|map| *map.0 != slot).map(|map| map.1.clone()).collect();
        taken.sort_unstable_by_key(|range| range.start);
        let count = mesh.0.bvh.len() as u32;
        let start = taken.iter().fold(0, |start, range| if start + count <= range.start { start } else { range.end });
        self.resize(|capacity| capacity.reserve(Unit::WallSums, 3 * (u64::from(start) + u64::from(count))))?;
        self.wall_maps.insert(slot, start..start + count);
        self.features.has_wall_maps = true;
        let words_of =
            |triangle: u32| sums[triangle as usize].map(|sum| [0, 32, 64, 96].map(|shift| (sum >> shift) as u32));
        let words: Vec<Words> = mesh.0.bvh.iter().map(|node| node.item.map(words_of).unwrap_or_default()).collect();
        let offset = 3 * u64::from(start) * Buffer::WallSums.stride();
        self.push(Work::Write(Buffer::WallSums, offset, bytemuck::cast_slice(&words).to_vec()));
        Ok(())
    }

    pub fn stop_wall_map(&mut self, slot: u32) {
        self.wall_maps.remove(&slot);
        self.features.has_wall_maps = !self.wall_maps.is_empty();
    }

    /// Of a slot that has a map.
    pub fn wall_sums(&mut self, slot: u32, mesh: Mesh) -> Pending<Vec<WallSums>> {
        let (range, stride) = (self.wall_maps[&slot].clone(), 3 * Buffer::WallSums.stride());
        let bytes = u64::from(range.start) * stride..u64::from(range.end) * stride;
        let whole = |words: [u32; 4]| words.into_iter().rev().fold(0, |sum: u128, word| sum << 32 | u128::from(word));
        self.ask(Work::Read(vec![(Buffer::WallSums, bytes)]), move |answer| {
            let mut sums = vec![WallSums::default(); mesh.triangles().len()];
            for (node, words) in mesh.0.bvh.iter().zip(records::<Words>(&answer.parts[0])) {
                node.item.into_iter().for_each(|triangle| sums[triangle as usize] = words.map(whole));
            }
            Ok(sums)
        })
    }
}
