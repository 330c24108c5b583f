//! The broad phase: sort along one axis and sweep.

use super::aabbs::Aabb;
use crate::cpu::body::Body;
use crate::model::{BodyDefinition, BodyKind, Error, Result};

/// More pairs than this for each body are a crowd, if they also come to more than `FEW_PAIRS`.
const PAIRS_FOR_EACH_BODY: usize = 40;
const FEW_PAIRS: usize = 2_000_000;

fn is_admitted(one: &BodyDefinition, other: &BodyDefinition) -> bool {
    one.world == other.world && one.groups & other.collides_with != 0 && other.groups & one.collides_with != 0
}

/// Whether two bodies can push each other.
pub fn may_collide(first: &Body, second: &Body) -> bool {
    let (one, other) = (&first.definition, &second.definition);
    (first.is_dynamic() || second.is_dynamic()) && !one.is_sensor && !other.is_sensor && is_admitted(one, other)
}

/// A sensor notices what can move, but for planes and meshes.
pub fn may_sense(sensor: &Body, visitor: &Body) -> bool {
    let (one, other) = (&sensor.definition, &visitor.definition);
    one.is_sensor
        && !other.is_sensor
        && other.kind != BodyKind::Static
        && visitor.size().is_finite()
        && is_admitted(one, other)
}

/// Every pair of slots whose AABBs overlap, in order, the lower slot first.
pub fn find(bodies: &[Body], aabbs: &[Option<Aabb>]) -> Result<Vec<[usize; 2]>> {
    let axis = widest_axis(bodies);
    let mut sorted: Vec<_> = (aabbs.iter().enumerate())
        .filter_map(|(slot, aabbs)| {
            aabbs.map(|aabbs| (bodies[slot].definition.world, aabbs.interval(axis), slot, aabbs))
        })
        .collect();
    // Where the axis repeats, so does the list.
    let periods = bodies.first().map(|body| body.space.periods).unwrap_or_default();
    let period = periods.lengths[axis];
    let repeating = sorted.iter().filter(|entry| period > 0.0 && bodies[entry.2].repeats());
    let images: Vec<_> = repeating
        .map(|&(world, (low, high), slot, aabbs)| (world, (low + period, high + period), slot, aabbs))
        .collect();
    sorted.extend(images);
    sorted.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.0.total_cmp(&other.1.0)));

    let mut pairs = Vec::new();
    for (index, &(world, (_, high), slot, aabbs)) in sorted.iter().enumerate() {
        let ahead = sorted[index + 1..].iter().take_while(|other| other.0 == world && other.1.0 <= high);
        for &(_, _, other, other_aabb) in ahead {
            let [one, two] = [&bodies[slot], &bodies[other]];
            let meet = aabbs.overlaps(&other_aabb)
                || (one.repeats() && two.repeats() && aabbs.overlaps_image(&other_aabb, &periods));
            if meet && slot != other && (may_collide(one, two) || may_sense(one, two) || may_sense(two, one)) {
                pairs.push([slot.min(other), slot.max(other)]);
            }
        }
        if pairs.len() > FEW_PAIRS.max(PAIRS_FOR_EACH_BODY * bodies.len()) {
            return Err(Error::Crowded { slot: slot as u32 });
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// The axis along which the bodies are most spread out, where a sweep meets the fewest.
fn widest_axis(bodies: &[Body]) -> usize {
    let mean = bodies.iter().map(|body| body.position).sum::<glam::DVec3>() / bodies.len().max(1) as f64;
    bodies.iter().map(|body| (body.position - mean).abs()).sum::<glam::DVec3>().max_position()
}

/// Each slot's AABB, or `None` if it takes no part, and the pairs whose AABBs overlap.
pub type Candidates = (Vec<Option<Aabb>>, Vec<[usize; 2]>);

impl crate::cpu::CpuWorld {
    pub(in crate::cpu) fn find_pairs(&self, horizon: &super::travel::Horizon) -> Result<Candidates> {
        let aabbs: Vec<_> = self.bodies.iter().map(|body| Aabb::new(body, &horizon.of(body))).collect();
        find(&self.bodies, &aabbs).map(|pairs| (aabbs, pairs))
    }
}
