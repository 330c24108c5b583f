//! Seeded pairs of shapes at random, against answers found from their support functions alone.

use glam::{DQuat, DVec3};
use jostle::{BodyDefinition, Contact, Shape};

use crate::support::*;

on_both!(contacts_agree_with_brute_force);

const PAIRS: usize = 600;

fn any_shape(random: &mut fastrand::Rng) -> Shape {
    let size = (DVec3::splat(0.6) + offset(random, 0.4)).as_vec3();
    if random.bool() { Shape::sphere(size.x) } else { Shape::cuboid(size) }
}

fn rotation(body: &BodyDefinition) -> DQuat {
    glam::Quat::from_array(body.rotation()).as_dquat()
}

/// How far a body reaches along a unit direction.
fn support(body: &BodyDefinition, direction: DVec3) -> f64 {
    let local = rotation(body).inverse() * direction;
    let own = match *body.shape() {
        Shape::Sphere { radius, .. } => radius.into(),
        Shape::Box { half_extents, .. } => wide(half_extents).dot(local.abs()),
        _ => unreachable!(),
    };
    own + DVec3::from(body.position()).dot(direction)
}

fn gap_along([first, second]: [&BodyDefinition; 2], normal: DVec3) -> f64 {
    -support(first, -normal) - support(second, normal)
}

/// The widest gap over all directions, by a random search that narrows. It is negative for an overlap.
fn widest_gap(pair: [&BodyDefinition; 2], random: &mut fastrand::Rng) -> f64 {
    let climb = |_| {
        let mut best = (f64::NEG_INFINITY, DVec3::ZERO);
        for attempt in 0..400 {
            let normal = (best.1 + offset(random, 0.98f64.powi(attempt))).normalize();
            let gap = gap_along(pair, normal);
            best = if gap > best.0 { (gap, normal) } else { best };
        }
        best.0
    };
    greatest((0..8).map(climb))
}

fn contacts_agree_with_brute_force(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(11);
    let mut bodies = Vec::new();
    for world in 0..PAIRS as u32 {
        let [first, second] = [(); 2].map(|()| {
            BodyDefinition::dynamic(any_shape(&mut random)).with_rotation(any_rotation(&mut random)).with_world(world)
        });
        // The second is brought in from afar until the gap is about what is wanted: from a clear miss to a deep overlap.
        let (direction, wanted) = (offset(&mut random, 1.0).normalize(), 0.1 - 0.2 * random.f64());
        let mut distance = 4.0;
        for _ in 0..4 {
            distance -=
                widest_gap([&first, &second.clone().with_precise_position(direction * distance)], &mut random) - wanted;
        }
        bodies.extend([first, second.with_precise_position(direction * distance)]);
    }
    let contacts = backend.start(space(), bodies.clone()).world.read_contacts().unwrap();
    assert!(contacts.len() > PAIRS / 3);
    for (index, pair) in bodies.chunks(2).enumerate() {
        let gap = widest_gap([&pair[0], &pair[1]], &mut random);
        let found: Vec<_> = contacts.iter().filter(|contact| contact.bodies[0].slot() as usize / 2 == index).collect();
        match found[..] {
            [] => assert!(gap > -1e-3, "pair {index} overlaps by {gap}"),
            [contact] => check(contact, contact.bodies.map(|id| &bodies[id.slot() as usize]), gap),
            _ => panic!("pair {index} has {} contacts", found.len()),
        }
    }
}

fn check(contact: &Contact, pair: [&BodyDefinition; 2], widest: f64) {
    let normal = wide(contact.normal);
    near(normal.length(), 1.0, 1e-5);
    // Boxes that are apart at a corner have no best normal among the separating axes.
    assert!(gap_along(pair, normal) > widest.min(0.0) - 6e-3, "{contact:?} of {pair:?}: the best gap is {widest}");
    let deepest = -greatest(contact.points.iter().map(|point| -f64::from(point.separation)));
    assert!(
        widest > 0.0 || (deepest - widest).abs() < 0.01 - 0.2 * widest,
        "{contact:?} of {pair:?}: the best gap is {widest}"
    );
    for point in &contact.points {
        let on_first = DVec3::from(pair[0].position()) + wide(point.arm);
        let on_second = on_first - normal * f64::from(point.separation);
        let slack = 1e-3 + f64::from(point.separation).max(deepest) - deepest;
        for direction in lattice(3, 3, 1.0).filter_map(|point| (point - 1.5 * DVec3::Y).try_normalize()) {
            at_most(on_first.dot(direction), support(pair[0], direction) + slack + 0.03);
            at_most(on_second.dot(direction), support(pair[1], direction) + slack + 0.03);
        }
    }
}
