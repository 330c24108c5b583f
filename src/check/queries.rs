//! Rays, casts, regions and totals.

use glam::DVec3;

use super::findings::Bound::{Mismatches, Within};
use super::findings::{Ledger, Measure, distance, greatest};
use crate::model::random::Random;
use crate::{Cast, CastHit, Ray, RayHit, Region, Result, Shape, World};

/// The reference tries each query on every body, so their number is fixed.
const PROBES: usize = 200;
const FEW: usize = 12;
const ANSWERS: Measure = Measure { stage: "queries", quantity: "bodies found wrongly", bound: Mismatches(0.0) };
const SUMS: Measure = Measure { stage: "queries", quantity: "totals, as a share", bound: Within(&[(1.0, 0.01)]) };

pub async fn compare(
    device: &mut World,
    reference: &mut World,
    random: &mut Random,
    ledger: &mut Ledger,
) -> Result<()> {
    let places: Vec<_> = reference.bodies().map(|(_, body)| DVec3::from(body.position())).collect();
    let mut probe =
        |_| (places[random.between(0.0, places.len() as f64) as usize] + random.offset(0.6), random.rotation());
    let probes: Vec<_> = (0..PROBES).map(&mut probe).collect();
    let rays: Vec<_> =
        probes.iter().map(|(place, turn)| Ray::new(place.as_vec3(), (*turn * DVec3::X).as_vec3())).collect();
    let regions: Vec<_> = probes
        .iter()
        .map(|(place, turn)| Region::new(Shape::cuboid([0.5, 0.2, 0.3]), place.as_vec3()).with_rotation(turn.as_quat()))
        .collect();

    let is_same_hit = |(one, other): (Option<RayHit>, Option<RayHit>)| match (one, other) {
        (Some(one), Some(other)) => {
            (one.body, one.part) == (other.body, other.part)
                && distance(one.point, other.point) < 0.01
                && distance(one.normal, other.normal) < 1.5
        }
        _ => one.is_none() && other.is_none(),
    };
    // A few take another way than many.
    let mut hits = device.cast_rays(&rays[..FEW]).await?;
    hits.extend(device.cast_rays(&rays[FEW..]).await?);
    let hits = hits.into_iter().zip(reference.cast_rays(&rays).wait()?).map(is_same_hit);
    let overlaps = device.find_overlaps(&regions).await?.into_iter().zip(reference.find_overlaps(&regions).wait()?);
    let shapes = [
        Shape::sphere(0.2),
        Shape::cuboid([0.3, 0.1, 0.2]),
        Shape::capsule(0.1, 0.2),
        Shape::cylinder(0.2, 0.15),
        Shape::hull([[0.3, 0.0, 0.0], [0.0, 0.3, 0.1], [0.0, 0.0, 0.4], [-0.1, -0.1, -0.1]])?,
    ];
    let casts: Vec<_> = (probes.iter().zip(shapes.iter().cycle()))
        .map(|((place, turn), shape)| {
            let start = place.with_y(place.y + 3.0).as_vec3();
            Cast::new(shape.clone(), start, (*turn * DVec3::X - DVec3::Y).as_vec3())
                .with_rotation(turn.as_quat())
                .with_length(6.0)
        })
        .collect();
    // Of several that it overlaps at the start, any may be found to stop it.
    let is_same_stop = |(one, other): (Option<CastHit>, Option<CastHit>)| match (one, other) {
        (Some(one), Some(other)) if one.overlap.max(other.overlap) == 0.0 => {
            one.body == other.body && (one.distance - other.distance).abs() < 0.01
        }
        _ => one.is_some() == other.is_some() || one.or(other).is_some_and(|hit| hit.overlap > 0.0),
    };
    let mut stops = device.cast_shapes(&casts[..FEW]).await?;
    stops.extend(device.cast_shapes(&casts[FEW..]).await?);
    let stops = stops.into_iter().zip(reference.cast_shapes(&casts).wait()?).map(is_same_stop);
    let wrong = hits.chain(stops).chain(overlaps.map(|(one, other)| one == other)).filter(|is_same| !is_same).count();
    // One query may graze a body, or run into two where they cross.
    ledger.add(ANSWERS, (0..places.len().max(wrong)).map(|index| index + 1 < wrong));

    let (one, other) = (device.read_totals().await?, reference.read_totals().wait()?);
    let (found, expected) = (device.read_contact_summary().await?, reference.read_contact_summary().wait()?);
    let share = |one: f64, other: f64| (one - other).abs() / other.abs().max(1.0);
    let apart = greatest([
        share(one.mass, other.mass),
        share(one.kinetic_energy, other.kinetic_energy),
        share(one.potential_energy, other.potential_energy),
        distance(one.momentum, other.momentum) / other.mass.max(1.0),
        share(found.touching as f64, expected.touching as f64),
        share(found.deepest_overlap.into(), expected.deepest_overlap.into()),
    ]);
    ledger.add(SUMS, places.iter().map(|_| apart));
    Ok(())
}
