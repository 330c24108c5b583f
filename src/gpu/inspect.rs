//! Reads the pairs and contacts out of the GPU's lists.

use glam::{Mat3, Vec3};

use super::GpuWorld;
use super::buffer_table::Buffer;
use super::constants::{BALL_MARK_SHIFT, FLATTENED, NO_CONTACT};
use super::download::records;
use super::jobs::Answer;
use super::later::Later;
use super::records::{BallGap, Body, Placement, Plan};
use super::texels::record_at;
use super::work::Work;
use crate::model::tuning::NO_POINT;
use crate::model::{BodyId, ContactPoint, Result, Settings};
use crate::trace::{Trace, TracedContact};

/// As `basis_of` in the shaders.
fn basis_of(normal: Vec3) -> Mat3 {
    // The shaders take -0 as positive.
    let (first, second) = Vec3::new(normal.x, normal.y, normal.z + 0.0).any_orthonormal_pair();
    Mat3::from_cols(first, second, normal)
}

/// As `ball_pair_at` in the shaders: the places and the normal.
fn ball_pair([first, second, small @ ..]: [u32; 4]) -> ([u32; 2], [f32; 3]) {
    let (marks, [one, other]) = (second >> BALL_MARK_SHIFT, small.map(f32::from_bits));
    let mut normal = [(1.0 - one * one - other * other).sqrt() * if marks & 8 == 0 { 1.0 } else { -1.0 }, one, other];
    normal.rotate_right((marks as usize >> 1) & 3);
    ([first, second % (1 << BALL_MARK_SHIFT)], normal)
}

/// As `manifold_index` in the shaders, for each in turn. A faulty adapter may count more than there is `room` for.
fn manifold_indices(plan: &[u8], room: u32) -> impl Iterator<Item = u32> {
    let Plan { manifolds: [.., count], inner_holes, outer_holes, .. } = bytemuck::pod_read_unaligned(plan);
    let index_of = move |number: u32| {
        let holes =
            [inner_holes, outer_holes].into_iter().flat_map(|[starts, lengths]| starts.into_iter().zip(lengths));
        holes.filter(|&(start, _)| start <= number).fold(number, |index, (_, length)| index.saturating_add(length))
    };
    (0..count).map(index_of).take_while(move |&index| index < room)
}

impl GpuWorld {
    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub fn trace(&mut self, settings: &Settings, looks_ahead: bool) -> Result<Later<Trace>> {
        let work = Work::Contacts { conditions: self.conditions(settings), looks_ahead, reads_lists: true };
        self.ask(work, |answer| Ok(decode(answer)))
    }

    /// As `internals::memory_order`.
    pub fn memory_order(&mut self) -> Result<(Vec<u32>, Vec<[u32; 2]>)> {
        let places = (Buffer::Placements, 0..u64::from(self.slots) * Buffer::Placements.stride());
        let whole = |buffer: Buffer| (buffer, 0..buffer.stride());
        let work = Work::Read(vec![places, whole(Buffer::Manifolds), whole(Buffer::Plan)]);
        let mut order = self.ask(work, |Answer { parts, .. }| {
            let places = records(&parts[0]).map(|placement: Placement| placement.place);
            let ends = manifold_indices(&parts[2], (parts[1].len() as u64 / Buffer::Manifolds.stride()) as u32)
                .map(|index| record_at::<3>(&parts[1], index)[0])
                .map(|[first, second, ..]| [first, second]);
            Ok((places.collect(), ends.collect()))
        })?;
        self.wait()?;
        Ok(order.take()?.unwrap_or_default())
    }
}

/// The lists come whole, as their lengths were not known when they were asked for.
fn decode(Answer { counters, parts }: &Answer) -> Trace {
    let [placements, bodies, ball_pairs, ball_gaps, pairs, general_pairs, manifolds, points, manifold_gaps, plan] =
        std::array::from_fn(|index| &parts[index][..]);
    let mut by_place = vec![None; records::<Body>(bodies).len()];
    for ((slot, body), Placement { place, .. }) in (0..).zip(records::<Body>(bodies)).zip(records(placements)) {
        if let Some(entry) = by_place.get_mut(place as usize) {
            *entry = Some((BodyId { slot, generation: body.generation }, body.size));
        }
    }
    // A faulty adapter may name a place that has no body. `check` is to report that, so it must not panic here.
    let body_at = |place: u32| {
        by_place.get((place & !NO_CONTACT) as usize).copied().flatten().unwrap_or((BodyId::from_bits(0), 0.0))
    };
    let ids_of = |places: [u32; 2]| places.map(|place| body_at(place).0);

    let ball_count = counters.balls.min(records::<BallGap>(ball_gaps).len() as u32);
    let balls = || (0..ball_count).map(|index| ball_pair(record_at::<1>(ball_pairs, index)[0]));
    let ball_contact = |((places, normal), BallGap { separation, .. }): (([u32; 2], [f32; 3]), BallGap)| {
        let arms =
            [(0, -1.0), (1, 1.0)].map(|(side, sign)| (Vec3::from(normal) * sign * body_at(places[side]).1).into());
        let points = vec![ContactPoint { arm: arms[0], separation }];
        TracedContact { bodies: ids_of(places), feature: 0, is_flattened: false, normal, arms, points }
    };
    let capacity = (manifold_gaps.len() as u64 / Buffer::ManifoldGaps.stride()) as u32;
    let traced = |index: u32| {
        // As `shaders/common/manifolds.wesl` has them.
        let floats = |texel: [u32; 4]| texel.map(f32::from_bits);
        let ([pair, first, second], [u, v]) =
            (record_at(manifolds, index).map(floats), record_at(points, index).map(floats));
        let [separations, surface]: [[f32; 4]; 2] = [index, capacity + index]
            .map(|record| bytemuck::pod_read_unaligned(&manifold_gaps[16 * record as usize..][..16]));
        let (normal, feature) = ([pair[3], first[3], second[3]], surface[3].to_bits());
        let (basis, arms) = (basis_of(normal.into()), [first, second].map(|arm| Vec3::from_slice(&arm)));
        let point = |index: usize| ContactPoint {
            arm: (basis * (arms[0] + Vec3::new(u[index], v[index], 0.0))).into(),
            separation: separations[index],
        };
        TracedContact {
            bodies: ids_of([pair[0], pair[1]].map(f32::to_bits)),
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
    let contacts =
        (balls().zip(records(ball_gaps)).filter(|((places, _), _)| places[0] < NO_CONTACT).map(ball_contact))
            .chain(manifold_indices(plan, capacity).map(traced));
    let all_pairs = (balls().map(|(places, _)| places))
        .chain(records(pairs).take(counters.box_pairs as usize))
        .chain(records(pairs).rev().take(counters.mixed_pairs as usize))
        .chain(records(general_pairs).take(counters.general_pairs as usize));
    Trace::sorted(all_pairs.map(|places| ids_of(places).map(BodyId::slot)).collect(), contacts.collect())
}
