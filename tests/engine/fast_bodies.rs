//! Fast bodies pass through nothing, and are deflected by nothing that they miss.

use glam::DVec3;
use jostle::Shape;

use crate::support::*;

on_both!(
    thin_plate_stops_them,
    two_bullets_meet,
    near_misses_go_straight_on,
    struck_body_stays_behind_its_wall,
    tiled_floor_has_no_bumps,
    ball_feels_no_seam_between_a_box_and_a_mesh,
    rebound_meets_something_small,
    near_miss_in_a_fall_deflects_nothing,
    kerb_throws_a_ball_as_the_law_says
);

const MAKERS: [fn(f32, [f64; 3]) -> jostle::BodyDefinition; 2] = [ball, cube];

fn thin_plate_stops_them(backend: Backend) {
    for (make, speed) in MAKERS.into_iter().flat_map(|make| [30.0, 300.0, 3000.0].map(|speed| (make, speed))) {
        let bodies =
            [block([4.0, 0.002, 4.0], [0.0; 3]), make(0.05, [0.3, 7.3, 0.0]).with_linear_velocity([0.0, -speed, 0.0])];
        let track = backend.start(space(), bodies).track(1, 25);
        assert!(track.iter().all(|state| state.position.y > 0.0), "at {speed} m/s: {track:?}");
        assert!(track.iter().any(|state| state.position.y < 0.1));
    }
}

fn two_bullets_meet(backend: Backend) {
    for make in MAKERS {
        let bullet =
            |side: f32| make(0.03, [2.1 * f64::from(side), 0.0, 0.0]).with_linear_velocity([-80.0 * side, 0.0, 0.0]);
        let end = backend.start(space(), [-1.0, 1.0].map(|side| bullet(side).with_restitution(1.0))).run(5);
        near(end[0].velocity.x, -80.0, 0.5);
        near(end[1].velocity.x, 80.0, 0.5);
    }
}

fn near_misses_go_straight_on(backend: Backend) {
    for (make, obstacle) in
        MAKERS.into_iter().flat_map(|make| [Shape::sphere(0.5), Shape::cube(0.5)].map(|shape| (make, shape)))
    {
        for start in [-3.0, -3.25, -3.5, -3.75] {
            let passing = make(0.1, [start, 0.63, 0.0]).with_linear_velocity([60.0, 0.0, 0.0]).with_restitution(0.5);
            let end = backend.start(space(), [jostle::BodyDefinition::fixed(obstacle.clone()), passing]).run(8)[1];
            near_vector(end.velocity, [60.0, 0.0, 0.0], 0.01);
        }
    }
}

/// The small ball is at rest when contacts are found, so it has none with the wall.
fn struck_body_stays_behind_its_wall(backend: Backend) {
    let hammer = ball(0.3, [-0.4, 0.0, 0.0]).with_linear_velocity([40.0, 0.0, 0.0]).with_restitution(1.0);
    let bodies = [block([0.005, 3.0, 3.0], [0.9, 0.0, 0.0]), hammer, ball(0.05, [0.0; 3])];
    at_most(backend.start(space(), bodies).run(1)[2].position.x, 0.86);
}

fn tiled_floor_has_no_bumps(backend: Backend) {
    for make in MAKERS {
        let tiles = lattice(14, 1, 1.0).map(|point| block([0.5; 3], point - DVec3::Y).with_friction(0.0));
        let slider = make(0.2, [-6.0, 0.2, -3.0]).with_linear_velocity([6.0, 0.0, 2.5]);
        let track = backend.start(earth(), [slider].into_iter().chain(tiles)).track(0, 110);
        track[10..].iter().for_each(|state| near_vector(state.velocity, [6.0, 0.0, 2.5], 0.03));
    }
}

fn ball_feels_no_seam_between_a_box_and_a_mesh(backend: Backend) {
    let tiles = [
        block([2.0, 0.5, 9.0], [-2.0, -0.5, 0.0]),
        mesh(sheet([1, 1], |x, z| glam::vec3(4.0 * x, 0.0, 18.0 * z - 9.0))),
    ];
    let speeds = [0.5, 2.0, 7.0, -0.5, -2.0, -7.0];
    let slider = |(lane, speed): (usize, f32)| {
        ball(0.2, [-0.21 * f64::from(speed), 0.2, lane as f64])
            .with_linear_velocity([speed, 0.0, 0.0])
            .with_friction(0.0)
    };
    let mut trial = backend.start(earth(), speeds.into_iter().enumerate().map(slider).chain(tiles));
    trial.run(6);
    for _ in 0..20 {
        trial
            .run(1)
            .iter()
            .zip(speeds)
            .for_each(|(state, speed)| near_vector(state.velocity, [speed.into(), 0.0, 0.0], 2e-3));
    }
}

fn rebound_meets_something_small(backend: Backend) {
    for speed in [25.0, 50.0, 90.0, 150.0] {
        let thrown = ball(0.4, [-0.9, 0.0, 0.0]).with_linear_velocity([-speed, 0.0, 0.0]).with_restitution(1.0);
        let room = [thrown, block([0.5, 3.0, 3.0], [-1.85, 0.0, 0.0]), block([0.05; 3], [0.0; 3])];
        at_most(greatest(backend.start(space(), room).track(0, 12).iter().map(|state| state.position.x)), -0.35);
    }
}

fn near_miss_in_a_fall_deflects_nothing(backend: Backend) {
    let place = |index: u32| [0.0207, 0.3 + 0.003 * f64::from(index), 0.1 * f64::from(index)];
    let marbles = (0..24).map(|index| ball(0.02, place(index)).with_linear_velocity([0.0, -4.0, 0.0]));
    let states = backend.start(earth(), marbles.chain([block([0.1, 0.02, 3.0], [-0.1, 0.0, 0.0])])).run(15);
    at_most(greatest(states.iter().map(|state| state.velocity.x.abs())), 1e-3);
}

/// It loses its speed along the line from the edge to its centre, which is at an angle a to the vertical.
fn kerb_throws_a_ball_as_the_law_says(backend: Backend) {
    let (cosine, sine) = (0.8, 0.6);
    for start in [0.0, 0.02, 0.04, 0.06] {
        let slider = ball(0.25, [-1.0 - start, 0.25, 0.0]).with_friction(0.0).with_linear_velocity([5.0, 0.0, 0.0]);
        let end = backend.start(earth(), [slider, floor(), block([0.03, 0.025, 1.0], [0.03, 0.025, 0.0])]).run(22)[0];
        near(end.velocity.x, 5.0 * cosine * cosine, 0.25);
        near((end.velocity.y.powi(2) + 2.0 * G * (end.position.y - 0.25)).sqrt(), 5.0 * cosine * sine, 0.27);
    }
}
