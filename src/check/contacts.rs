//! The broad and the narrow phase.

use std::collections::BTreeMap;

use super::findings::Bound::{Mismatches, Within};
use super::findings::{Ledger, Measure, distance, greatest};
use super::ties::{Differences, Outcomes, shaken};
use crate::model::trace::{Trace, TracedContact};
use crate::platform::waiting::in_place;
use crate::{BodyId, ContactPoint, Result, World};

const MISSING_PAIRS: Measure = Measure { stage: "pairs", quantity: "missing or repeated", bound: Mismatches(0.0) };
/// The GPU widens its AABBs a little against rounding.
const EXTRA_PAIRS: Measure = Measure { stage: "pairs", quantity: "extra", bound: Mismatches(0.001) };
const LONE: Measure = Measure { stage: "contacts", quantity: "on one side only", bound: Mismatches(0.002) };

const fn of_contacts(quantity: &'static str, tiers: &'static [(f64, f64)]) -> Measure {
    Measure { stage: "contacts", quantity, bound: Within(tiers) }
}

/// How closely the contacts must agree.
pub struct Precision {
    normals: Measure,
    points: Measure,
    /// A contact that one side lacks counts as no overlap there.
    depths: Measure,
    /// The size of a shake, m and rad.
    shake: f64,
}

pub const CLOSED_FORMS: Precision = Precision {
    normals: of_contacts("normal", &[(0.99, 1e-4), (1.0, 2e-3)]),
    points: of_contacts("points, m", &[(0.99, 1e-4), (1.0, 2e-3)]),
    depths: of_contacts("overlap, m", &[(1.0, 1e-4)]),
    shake: 1e-5,
};

/// The contacts of other shapes than balls and boxes come from a search, which `f32` ends sooner.
///
/// A normal that is a little off can choose other corners of the same patch, so a few points may be as far apart as the
/// largest body is wide. Their depth is held to its own bound.
pub const SEARCHED: Precision = Precision {
    normals: of_contacts("normal", &[(0.9, 1e-4), (0.98, 1e-2), (1.0, 0.2)]),
    points: of_contacts("points, m", &[(0.9, 1e-4), (0.98, 1e-2), (0.99, 0.2), (1.0, 2.5)]),
    depths: of_contacts("overlap, m", &[(0.98, 1e-3), (1.0, 1e-2)]),
    shake: 1e-2,
};

pub async fn trace(world: &mut World, looks_ahead: bool) -> Result<Trace> {
    world.read_trace(looks_ahead).await
}

/// For each contact that either side has, and that `apart` gives a number for.
fn side_by_side(traces: [&Trace; 2], apart: impl Fn([Option<&TracedContact>; 2]) -> Option<f64>) -> Differences {
    let mut sides = BTreeMap::<_, [Option<_>; 2]>::new();
    for (side, trace) in traces.into_iter().enumerate() {
        for contact in &trace.contacts {
            let [first, second] = contact.bodies.map(BodyId::slot);
            sides.entry([first, second, contact.feature]).or_default()[side] = Some(contact);
        }
    }
    sides.into_iter().filter_map(|(case, sides)| Some((case, apart(sides)?))).collect()
}

/// The pairs and the contacts that the next step would use, and the overlaps of the present instant.
pub async fn compare(
    device: &mut World,
    reference: &mut World,
    precision: &Precision,
    ledger: &mut Ledger,
) -> Result<()> {
    let saved = &reference.to_bytes()?;
    let shake = |looks_ahead: bool| {
        move |random: &mut _| in_place(trace(&mut shaken(saved, precision.shake, random)?, looks_ahead))
    };
    let mut ahead = Outcomes::new(trace(device, true).await?, trace(reference, true).await?, shake(true));
    let mut now = Outcomes::new(trace(device, false).await?, trace(reference, false).await?, shake(false));
    let Outcomes { found, expected, .. } = &ahead;
    let times_found = |pair: &[u32; 2]| {
        found.pairs.partition_point(|other| other <= pair) - found.pairs.partition_point(|other| other < pair)
    };
    ledger.add(MISSING_PAIRS, expected.pairs.iter().map(|pair| times_found(pair) != 1));
    ledger.add(EXTRA_PAIRS, found.pairs.iter().map(|pair| expected.pairs.binary_search(pair).is_err()));

    let is_lone = side_by_side([found, expected], |[one, other]| Some(one.and(other).is_none().into()));
    let repeated =
        found.contacts.windows(2).filter(|two| (two[0].bodies, two[0].feature) == (two[1].bodies, two[1].feature));
    ledger.add(LONE, is_lone.into_values().chain(repeated.map(|_| 1.0)));
    ahead.enter(ledger, precision.normals, |one, other| {
        side_by_side([one, other], |[one, other]| Some(distance(one?.normal, other?.normal)))
    })?;
    ahead.enter(ledger, precision.points, |one, other| {
        side_by_side([one, other], |[one, other]| Some(points_apart(one?, other?)))
    })?;

    let depth = |contact: Option<&TracedContact>| {
        greatest(contact.iter().flat_map(|contact| &contact.points).map(|point| -f64::from(point.separation)))
    };
    now.enter(ledger, precision.depths, |one, other| {
        side_by_side([one, other], |[one, other]| Some((depth(one) - depth(other)).abs()))
    })
}

/// How far the worst placed point of either contact is from the other's nearest, in place and in gap together.
fn points_apart(one: &TracedContact, other: &TracedContact) -> f64 {
    let nearest = |point: &ContactPoint, to: &TracedContact| {
        let apart =
            |near: &ContactPoint| distance(point.arm, near.arm) + distance([point.separation], [near.separation]);
        to.points.iter().map(apart).fold(f64::INFINITY, f64::min)
    };
    greatest(
        [(one, other), (other, one)]
            .into_iter()
            .flat_map(|(from, to)| from.points.iter().map(move |point| nearest(point, to))),
    )
}
