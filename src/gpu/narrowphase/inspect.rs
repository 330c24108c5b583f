//! Reads the pairs and contacts out of the GPU's lists.

use glam::{Mat3, Vec3};

use crate::gpu::GpuWorld;
use crate::gpu::jobs::Answer;
use crate::gpu::jobs::pending::Pending;
use crate::gpu::jobs::work::Work;
use crate::gpu::layout::buffers::Buffer;
use crate::gpu::layout::constants::*;
use crate::gpu::layout::records::{BallGap, Body, Counters, Placement, StoredManifold};
use crate::gpu::readback::download::records;
use crate::model::trace::{Trace, TracedContact};
use crate::model::tuning::NO_POINT;
use crate::model::{BodyId, ContactPoint, Result, Settings};

/// As `basis_of` in the shaders.
fn basis_of(normal: Vec3) -> Mat3 {
    // The shaders take -0 as positive.
    let (first, second) = Vec3::new(normal.x, normal.y, normal.z + 0.0).any_orthonormal_pair();
    Mat3::from_cols(first, second, normal)
}

/// As `ends.wesl` packs them: the sorted indices and the traits.
fn unpack_ends(ends: [u32; 2]) -> ([u32; 2], u32) {
    (ends.map(|end| end % (1 << SORTED_INDEX_BITS)), ends[0] >> SORTED_INDEX_BITS | (ends[1] >> SORTED_INDEX_BITS) << 8)
}

/// As `ball_pair_at` in the shaders: the sorted indices, and the normal if there is a contact.
fn ball_pair([first, second, small @ ..]: [u32; 4]) -> ([u32; 2], Option<[f32; 3]>) {
    let ((sorted_indices, traits), [one, other]) = (unpack_ends([first, second]), small.map(f32::from_bits));
    let sign = if traits & NORMAL_NEGATIVE == 0 { 1.0 } else { -1.0 };
    let mut normal = [(1.0 - one * one - other * other).sqrt() * sign, one, other];
    normal.rotate_right(usize::from(traits & NORMAL_ALONG_Y != 0) + 2 * usize::from(traits & NORMAL_ALONG_Z != 0));
    (sorted_indices, (traits & NO_CONTACT == 0).then_some(normal))
}

fn record_at<T: bytemuck::Pod>(bytes: &[u8], index: u32) -> T {
    bytemuck::pod_read_unaligned(&bytes[index as usize * size_of::<T>()..][..size_of::<T>()])
}

/// As `manifold_index` in the shaders, for each in turn. A faulty adapter may count more than there is `room` for.
fn manifold_indices(counters: &Counters, room: u32) -> impl Iterator<Item = u32> + use<> {
    (0..room).take(counters.active_manifolds as usize).chain((0..room).rev().take(counters.inactive_manifolds as usize))
}

impl GpuWorld {
    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub fn trace(&mut self, settings: &Settings, looks_ahead: bool) -> Pending<Trace> {
        let work = Work::Contacts { conditions: self.conditions(settings), looks_ahead, reads_lists: true };
        self.ask(work, |answer| Ok(decode(answer)))
    }

    /// As `internals::memory_order`.
    pub fn memory_order(&mut self) -> Result<(Vec<u32>, Vec<[u32; 2]>)> {
        let sorted_indices = (Buffer::Placements, 0..u64::from(self.slots) * Buffer::Placements.stride());
        let manifolds = (Buffer::Manifolds, 0..self.jobs.lock().encoder.buffers.get(Buffer::Manifolds).size());
        let order = self.ask(Work::Read(vec![sorted_indices, manifolds]), |Answer { counters, parts }| {
            let sorted_indices = records(&parts[0]).map(|placement: Placement| placement.sorted_index);
            let ends = manifold_indices(counters, records::<StoredManifold>(&parts[1]).len() as u32)
                .map(|index| record_at(&parts[1], index))
                .map(|StoredManifold { first_end, second_end, .. }| unpack_ends([first_end, second_end]).0);
            Ok((sorted_indices.collect(), ends.collect()))
        });
        order.wait()
    }
}

/// The lists come whole, as their lengths were not known when they were asked for.
fn decode(Answer { counters, parts }: &Answer) -> Trace {
    let [placements, bodies, ball_pairs, ball_gaps, pairs, general_pairs, manifolds, points] =
        std::array::from_fn(|index| &parts[index][..]);
    let mut sorted = vec![None; records::<Body>(bodies).len()];
    for ((slot, body), Placement { sorted_index, .. }) in (0..).zip(records::<Body>(bodies)).zip(records(placements)) {
        if let Some(entry) = sorted.get_mut(sorted_index as usize) {
            *entry = Some((BodyId { slot, generation: body.generation }, body.size));
        }
    }
    // A faulty adapter may name a sorted index that has no body. `check` is to report that, so it must not panic here.
    let body_at =
        |sorted_index: u32| sorted.get(sorted_index as usize).copied().flatten().unwrap_or((BodyId::from_bits(0), 0.0));
    let ids_of = |sorted_indices: [u32; 2]| sorted_indices.map(|sorted_index| body_at(sorted_index).0);

    let balls = || records(ball_pairs).take(counters.balls as usize).map(ball_pair);
    let ball_contact =
        |((sorted_indices, normal), BallGap { separation, .. }): (([u32; 2], Option<[f32; 3]>), BallGap)| {
            let normal = normal?;
            let arms = [(0, -1.0), (1, 1.0)]
                .map(|(side, sign)| (Vec3::from(normal) * sign * body_at(sorted_indices[side]).1).into());
            let points = vec![ContactPoint { arm: arms[0], separation }];
            Some(TracedContact {
                bodies: ids_of(sorted_indices),
                feature: 0,
                is_flattened: false,
                normal,
                arms,
                points,
            })
        };
    let capacity = records::<StoredManifold>(manifolds).len() as u32;
    let traced = |index: u32| {
        let StoredManifold { normal, feature, first_arm, first_end, second_arm, second_end } =
            record_at(manifolds, index);
        let [u, v, separations]: [[f32; 4]; 3] = [0, 1, 2].map(|plane| record_at(points, plane * capacity + index));
        let (basis, arms) = (basis_of(normal.into()), [first_arm, second_arm].map(Vec3::from));
        let point = |index: usize| ContactPoint {
            arm: (basis * (arms[0] + Vec3::new(u[index], v[index], 0.0))).into(),
            separation: separations[index],
        };
        TracedContact {
            bodies: ids_of(unpack_ends([first_end, second_end]).0),
            feature: feature & !FLATTENED,
            is_flattened: feature & FLATTENED != 0,
            normal,
            arms: arms.map(|arm| (basis * arm).into()),
            points: (0..4)
                .map(point)
                .filter(|point| point.separation < NO_POINT as f32 || point.separation.is_nan())
                .collect(),
        }
    };
    let contacts = balls()
        .zip(records(ball_gaps))
        .filter_map(ball_contact)
        .chain(manifold_indices(counters, capacity).map(traced));
    let all_pairs = (balls().map(|(sorted_indices, _)| sorted_indices))
        .chain(records(pairs).take(counters.box_pairs as usize))
        .chain(records(pairs).rev().take(counters.mixed_pairs as usize))
        .chain(records(general_pairs).take(counters.general_pairs as usize));
    Trace::sorted(
        all_pairs.map(|sorted_indices| ids_of(sorted_indices).map(BodyId::slot)).collect(),
        contacts.collect(),
    )
}
