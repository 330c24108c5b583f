//! Parts that overlap weigh once, and round ones resist rolling.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat};
use jostle::{BodyDefinition, Part, Shape, World};

use crate::support::*;

on_both!(
    stored_compounds_keep_the_measures_that_they_were_saved_with,
    loaded_chain_of_rings_stays_linked,
    round_parts_resist_rolling
);

fn part(shape: Shape, position: [f32; 3]) -> Part {
    Part::new(shape).with_position(position)
}

fn inertia(body: &BodyDefinition) -> DMat3 {
    DMat3::from_cols_array_2d(&body.inertia())
}

/// The centre, and the half extents.
type Block = ([f32; 3], [f32; 3]);

const LOPSIDED: [Block; 2] = [([0.0; 3], [0.5, 0.1, 0.2]), ([0.3, 0.2, 0.05], [0.15, 0.4, 0.1])];
const SHARED: Block = ([0.3, 0.0, 0.05], [0.15, 0.1, 0.1]);

/// The mass and the inertia of boxes of water, each counted so many times.
fn summed(boxes: &[(Block, f64)]) -> (f64, DMat3) {
    let mass_of = |&((_, half), times): &(Block, f64)| 8000.0 * times * wide(half).element_product();
    let mass: f64 = boxes.iter().map(mass_of).sum();
    let centre = boxes.iter().map(|one| wide(one.0.0) * mass_of(one)).sum::<DVec3>() / mass;
    let spreads = boxes.iter().map(|one @ &((place, half), _)| {
        let arm = wide(place) - centre;
        (DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z) + DMat3::from_diagonal(wide(half).powf(2.0) / 3.0))
            * mass_of(one)
    });
    let spread: DMat3 = spreads.sum();
    (mass, DMat3::IDENTITY * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z) - spread)
}

#[test]
fn overlapping_parts_weigh_once() {
    let lopsided =
        BodyDefinition::dynamic(Shape::compound(LOPSIDED.map(|(at, half)| part(Shape::cuboid(half), at))).unwrap());
    let (mass, wanted) = summed(&[(LOPSIDED[0], 1.0), (LOPSIDED[1], 1.0), (SHARED, -1.0)]);
    near(lopsided.mass(), mass, 1e-4);
    assert!(inertia(&lopsided).abs_diff_eq(wanted, 1e-4));

    let (rod, across) = (Shape::cylinder(0.1, 0.5), Quat::from_rotation_x(PI as f32 / 2.0));
    let corners = Shape::cube(0.2).triangles().concat();
    let askew = Quat::from_scaled_axis([0.3, 0.5, 0.2].into());
    for (parts, volume) in [
        // Steinmetz's solid is what two rods share.
        (vec![Part::new(rod.clone()), Part::new(rod.clone()).with_rotation(across)], 0.02 * PI - 16e-3 / 3.0),
        (
            vec![Part::new(Shape::capsule(0.1, 0.5)), part(Shape::sphere(0.1), [0.0, 0.5, 0.0])],
            0.01 * PI + 4e-3 / 3.0 * PI,
        ),
        (
            vec![
                Part::new(Shape::cube(1.0)),
                part(Shape::hull(corners).unwrap(), [1.0, 0.0, 0.0]).with_rotation(askew),
            ],
            8.032,
        ),
        (vec![Part::new(rod); 40], 0.01 * PI),
    ] {
        near(Shape::compound(parts).unwrap().volume(), volume, 1e-3 * volume.min(0.1));
    }
}

/// Version 3 did not store a compound's measures, and counted each part whole. The poses are those that its release
/// gave when it saved the world, and 30 steps later.
fn stored_compounds_keep_the_measures_that_they_were_saved_with(backend: Backend) {
    let mut world = World::from_bytes(backend.gpu(), include_bytes!("../fixtures/lopsided-version-3.jostle")).unwrap();
    let (mass, wanted) = summed(&[(LOPSIDED[0], 1.0), (LOPSIDED[1], 1.0)]);
    for (steps, (position, rotation)) in [
        (0, ([1.023126, 1.993519, 2.993014], [0.376489, 0.590820, 0.342845, 0.625815])),
        (30, ([1.053169, 1.990824, 2.992260], [0.441829, 0.856872, 0.213769, 0.157670])),
    ] {
        let mut trial = Trial { world, ids: Vec::new() };
        let state = trial.run(steps)[0];
        near_vector(state.position, position, 1e-4);
        assert!(state.rotation.abs_diff_eq(DQuat::from_array(rotation), 1e-4), "{state:?}");
        let body = trial.world.bodies().next().unwrap().1;
        near(body.mass(), mass, 1e-4);
        assert!(inertia(body).abs_diff_eq(wanted, 1e-5));
        world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    }
    let newer = World::from_bytes(backend.gpu(), include_bytes!("../fixtures/lopsided-version-4.jostle")).unwrap();
    near(newer.bodies().next().unwrap().1.mass(), mass - summed(&[(SHARED, 1.0)]).0, 1e-4);
}

/// Six rings of 1 kg hang through each other. Tension would swing them faster than a step can follow.
fn loaded_chain_of_rings_stays_linked(backend: Backend) {
    let sides = [-0.06, 0.06].map(|x| part(Shape::capsule(0.02, 0.1), [x, 0.0, 0.0]));
    let ends =
        [-0.1, 0.1].map(|y| part(Shape::capsule(0.02, 0.06), [0.0, y, 0.0]).with_rotation(turn([0.0, 0.0, 1.0], 90.0)));
    let shape = Shape::compound(sides.into_iter().chain(ends)).unwrap();
    let ring = |number: u32| {
        let ring =
            if number == 0 { BodyDefinition::fixed(shape.clone()) } else { BodyDefinition::dynamic(shape.clone()) };
        let ring =
            ring.with_position([0.0, -0.16 * number as f32, 0.0]).with_mass(if number == 6 { 50.0 } else { 1.0 });
        ring.with_rotation(turn([0.0, 1.0, 0.0], 90.0 * number as f32))
    };
    let track = backend.start(earth(), (0..7).map(ring)).track(6, 130);
    at_most(greatest(track.iter().map(|state| state.position.length())), 1.04 * 0.96);
}

/// A ball of radius R slows by 5/7 of the coefficient times g.
fn round_parts_resist_rolling(backend: Backend) {
    let ball = BodyDefinition::dynamic(Shape::sphere(0.1));
    let clump = BodyDefinition::dynamic(Shape::clump([([0.0; 3], 0.1), ([0.0; 3], 0.05)]).unwrap());
    for body in [clump, ball.with_centre_of_mass([0.0, 0.0, 1e-4])] {
        let rolling = body
            .with_position([0.0, 0.1, 0.0])
            .with_linear_velocity([2.0, 0.0, 0.0])
            .with_angular_velocity([0.0, 0.0, -20.0]);
        let mut trial =
            backend.start(earth(), [rolling.with_rolling_friction(0.1), BodyDefinition::fixed(Shape::plane())]);
        near(trial.run(60)[0].velocity.x, 2.0 - 5.0 / 7.0 * 0.1 * G, 0.03);
    }
}
