//! Seeded pairs of every two shapes at random, against Parry.

use std::collections::{BTreeSet, HashMap};

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, Contact, Shape};

use crate::parry;
use crate::support::*;

on_both!(contacts_agree_with_parry, normals_agree_with_parry, buried_shape_is_as_deep_as_it_is);

const PAIRS: u32 = 1500;

fn kind(body: &BodyDefinition) -> String {
    format!("{:?}", body.shape()).chars().take_while(char::is_ascii_alphabetic).collect()
}

/// From a clear miss to an overlap of 5 cm.
fn any_pair(world: u32, random: &mut fastrand::Rng) -> [BodyDefinition; 2] {
    let first = BodyDefinition::dynamic(any_shape(random)).with_rotation(any_rotation(random));
    let (second, direction) = match random.u32(0..8) {
        0 => (BodyDefinition::fixed(Shape::plane()), DVec3::NEG_Y),
        1 => (mesh(vec![[(); 3].map(|()| offset(random, 1.5).as_vec3())]), offset(random, 1.0).normalize()),
        _ => (
            BodyDefinition::dynamic(any_shape(random)).with_rotation(any_rotation(random)),
            offset(random, 1.0).normalize(),
        ),
    };
    let (wanted, mut distance) = (0.03 - 0.08 * random.f64(), 5.0);
    for _ in 0..6 {
        distance -= parry::gap(&first, &second.clone().with_precise_position(direction * distance)) - wanted;
    }
    [first, second.with_precise_position(direction * distance)].map(|body| body.with_world(world))
}

fn contacts_agree_with_parry(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(11);
    let pairs: Vec<_> = (0..PAIRS).map(|world| any_pair(world, &mut random)).collect();
    let mut found = HashMap::<_, Vec<_>>::new();
    for contact in backend.start(space(), pairs.concat()).world.read_contacts().wait().unwrap() {
        found.entry(contact.bodies[0].slot() as usize / 2).or_default().push(contact);
    }
    let (mut seen, mut rough) = (BTreeSet::new(), 0);
    for (index, pair) in pairs.iter().enumerate() {
        let (gap, contacts) = (parry::gap(&pair[0], &pair[1]), found.remove(&index).unwrap_or_default());
        let deepest = contacts
            .iter()
            .flat_map(|contact| &contact.points)
            .map(|point| f64::from(point.separation))
            .fold(1.0, f64::min);
        let case =
            format!("pair {index}, {} and {}: Parry finds {gap}, and Jostle {deepest}", kind(&pair[0]), kind(&pair[1]));
        if gap > 0.0 {
            assert!(deepest > -1e-3, "{case}");
        } else if gap > -0.06 {
            // The search for the least overlap is local, and faces win near ties.
            assert!(deepest < 2e-3 && (deepest - gap).abs() < 0.03, "{case}");
            rough += u32::from((deepest - gap).abs() > 3e-3);
            seen.insert([kind(&pair[0]), kind(&pair[1])]);
            contacts.iter().for_each(|contact| lies_on_both(contact, pair, &case));
        }
    }
    assert_eq!(seen.len(), 6 * 8);
    assert!(rough < PAIRS / 50, "{rough} overlaps differ by more than 3 mm");
}

fn lies_on_both(contact: &Contact, pair: &[BodyDefinition; 2], case: &str) {
    near(wide(contact.normal).length(), 1.0, 1e-5);
    let [first, second] = contact.bodies.map(|id| &pair[id.slot() as usize % 2]);
    let centre = DVec3::from(first.position())
        + (glam::Quat::from_array(first.rotation()) * Vec3::from(first.shape().centre_of_mass())).as_dvec3();
    for point in contact.points.iter().filter(|point| point.separation < 0.0) {
        for body in [first, second] {
            let probe = ball(1e-3, centre + wide(point.arm));
            assert!(parry::gap(&probe, body) < 0.005 - 1.5 * f64::from(point.separation) + 0.03, "{case}: {contact:?}");
        }
    }
}

fn normals_agree_with_parry(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(12);
    let pairs: Vec<_> = (0..PAIRS).map(|world| any_pair(world, &mut random)).collect();
    let mut angles = Vec::new();
    for contact in backend.start(space(), pairs.concat()).world.read_contacts().wait().unwrap() {
        let (bodies, normal) = (
            contact.bodies.map(|id| &pairs[id.slot() as usize / 2][id.slot() as usize % 2]),
            Vec3::from(contact.normal),
        );
        if *bodies[1].shape() == Shape::plane() {
            near_vector(normal.as_dvec3(), DVec3::Y, 1e-6);
        }
        let Some(pair) = parry::ConvexPair::new(bodies).filter(|pair| pair.gap_along(pair.normal()) > -0.06) else {
            continue;
        };
        // In a near tie another normal is as good, and the search is local. No normal may be much worse.
        let loss = pair.gap_along(pair.normal()) - pair.gap_along(normal);
        assert!(loss < 0.03, "{} and {} are {loss} m less apart along {normal}", kind(bodies[0]), kind(bodies[1]));
        angles.push(normal.angle_between(pair.normal()));
    }
    angles.sort_by(f32::total_cmp);
    assert!(angles.len() > 500);
    at_most(angles[angles.len() * 9 / 10].into(), 0.01);
    at_most(angles[angles.len() * 99 / 100].into(), 0.1);
}

fn buried_shape_is_as_deep_as_it_is(backend: Backend) {
    let coin = BodyDefinition::dynamic(Shape::cylinder(0.3, 0.05)).with_position([0.0, 3.0, 0.0]);
    near(backend.start(space(), [block([5.0; 3], [0.0; 3]), coin]).overlap(), 2.05, 1e-4);
}
