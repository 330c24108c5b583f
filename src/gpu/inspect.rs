//! Reads the pairs and contacts out of the GPU's lists.

use glam::{Mat3, Vec3};

use super::GpuWorld;
use super::buffer_table::Buffer;
use super::constants::{FLATTENED, NO_CONTACT};
use super::download::records;
use super::jobs::Answer;
use super::later::Later;
use super::records::{BallGeometry, BallPair, Body, Details, Manifold, Placement, Points};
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

impl GpuWorld {
    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub fn trace(&mut self, settings: &Settings, looks_ahead: bool) -> Result<Later<Trace>> {
        let work = Work::Contacts { conditions: self.conditions(settings), looks_ahead, reads_lists: true };
        self.ask(work, |answer| Ok(decode(answer)))
    }

    /// As `internals::memory_order`.
    pub fn memory_order(&mut self) -> Result<(Vec<u32>, Vec<[u32; 2]>)> {
        let lengths = [(Buffer::Placements, self.slots), (Buffer::Manifolds, self.report().manifolds)];
        let parts = lengths.map(|(buffer, length)| (buffer, 0..u64::from(length) * buffer.stride()));
        let mut order = self.ask(Work::Read(parts.into()), |Answer { parts, .. }| {
            let places = records(&parts[0]).map(|placement: Placement| placement.place);
            let ends = records(&parts[1]).map(|manifold: Manifold| [manifold.first, manifold.second]);
            Ok((places.collect(), ends.collect()))
        })?;
        self.wait()?;
        Ok(order.take()?.unwrap_or_default())
    }
}

/// The lists come whole, as their lengths were not known when they were asked for.
fn decode(Answer { counters, parts }: &Answer) -> Trace {
    let [placements, bodies, ball_pairs, ball_geometry, pairs, general_pairs, manifolds, points] =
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

    let balls = || records::<BallPair>(ball_pairs).take(counters.balls as usize).map(|pair| pair.places);
    let ball_contact = |(places, BallGeometry { normal, separation }): ([u32; 2], BallGeometry)| {
        let arms =
            [(0, -1.0), (1, 1.0)].map(|(side, sign)| (Vec3::from(normal) * sign * body_at(places[side]).1).into());
        let points = vec![ContactPoint { arm: arms[0], separation }];
        TracedContact { bodies: ids_of(places), feature: 0, is_flattened: false, normal, arms, points }
    };
    let traced = |((manifold, at), details): ((Manifold, Points), Details)| {
        let point = |index: usize| ContactPoint {
            arm: (basis_of(manifold.normal.into())
                * (Vec3::from(manifold.first_arm) + Vec3::new(at.u[index], at.v[index], 0.0)))
            .into(),
            separation: details.separation[index],
        };
        TracedContact {
            bodies: ids_of([manifold.first, manifold.second]),
            feature: details.feature & !FLATTENED,
            is_flattened: details.feature & FLATTENED != 0,
            normal: manifold.normal,
            arms: [manifold.first_arm, manifold.second_arm]
                .map(|arm| (basis_of(manifold.normal.into()) * Vec3::from(arm)).into()),
            points: (0..4)
                .map(point)
                .filter(|point| point.separation < NO_POINT as f32 || point.separation.is_nan())
                .collect(),
        }
    };
    let manifolds = records(manifolds).zip(records(points)).zip(records(&points[points.len() / 2..]));
    let contacts = (balls().zip(records(ball_geometry)).filter(|(places, _)| places[0] < NO_CONTACT).map(ball_contact))
        .chain(manifolds.take(counters.manifolds as usize).map(traced));
    let all_pairs = balls()
        .chain(records(pairs).take(counters.box_pairs as usize))
        .chain(records(pairs).rev().take(counters.mixed_pairs as usize))
        .chain(records(general_pairs).take(counters.general_pairs as usize));
    Trace::sorted(all_pairs.map(|places| ids_of(places).map(BodyId::slot)).collect(), contacts.collect())
}
