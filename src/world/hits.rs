//! Makes one event of all that the back end saw of a blow: at each of the pair's contacts, and on both sides of a
//! step's end.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::model::{BodyId, Event, PairKind, PairReport};
use crate::saved::newest as saved;

#[derive(Clone, Copy, Debug)]
struct Hit {
    point: Vec3,
    normal: Vec3,
    /// m/s and N s.
    speed: f32,
    impulse: f32,
}

impl Hit {
    fn and(self, other: Self) -> Self {
        Self { impulse: self.impulse + other.impulse, ..if other.speed > self.speed { other } else { self } }
    }
}

/// Those that were still going on when the last step ended.
#[derive(Clone, Debug, Default)]
pub(super) struct Hits(BTreeMap<[BodyId; 2], Hit>);

impl Hits {
    /// The events of a step. Its `pair_reports` are in order, and `least_speed` gives a body's, m/s.
    pub fn take_in(
        &mut self,
        step: u64,
        pair_reports: &[PairReport],
        least_speed: impl Fn(BodyId) -> f32,
    ) -> Vec<Event> {
        let (mut before, mut over) = (std::mem::take(&mut self.0), Vec::new());
        for pair in pair_reports.chunk_by(|one, other| one.bodies == other.bodies) {
            let parts = pair.iter().filter_map(|&PairReport { kind, point, normal, impulse, .. }| {
                let PairKind::Hit { speed, is_early, is_late } = kind else { return None };
                Some((Hit { point, normal, speed, impulse: impulse.dot(normal) }, is_early, is_late))
            });
            let whole = parts.reduce(|one, other| (one.0.and(other.0), one.1 || other.1, one.2 || other.2));
            let (Some((hit, is_early, is_late)), bodies) = (whole, pair[0].bodies) else { continue };
            let goes_on = is_early && before.get(&bodies).is_some_and(|begun| begun.speed >= hit.speed);
            match goes_on.then(|| before.remove(&bodies)).flatten() {
                Some(begun) => over.push((bodies, begun.and(hit))),
                None if is_late => _ = self.0.insert(bodies, hit),
                None => over.push((bodies, hit)),
            }
        }
        let is_told = |(bodies, hit): &([BodyId; 2], Hit)| {
            hit.impulse > 0.0 && bodies.iter().any(|&body| hit.speed >= least_speed(body))
        };
        let event = |(bodies, Hit { point, normal, speed, impulse })| {
            let (point, normal) = (point.into(), normal.into());
            Event::Hit { step, bodies, point, normal, speed, impulse }
        };
        before.into_iter().chain(over).filter(is_told).map(event).collect()
    }

    pub fn saved(&self) -> Vec<saved::Hit> {
        let hit = |(bodies, &Hit { point, normal, speed, impulse }): (&[BodyId; 2], _)| {
            let (bodies, point, normal) = (bodies.map(BodyId::to_bits), point.into(), normal.into());
            saved::Hit { bodies, point, normal, speed, impulse }
        };
        self.0.iter().map(hit).collect()
    }
}

impl From<Vec<saved::Hit>> for Hits {
    fn from(hits: Vec<saved::Hit>) -> Self {
        let hit = |saved::Hit { bodies, point, normal, speed, impulse }| {
            (bodies.map(BodyId::from_bits), Hit { point: point.into(), normal: normal.into(), speed, impulse })
        };
        Self(hits.into_iter().map(hit).collect())
    }
}
