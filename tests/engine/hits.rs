//! Hit events, against the speeds and impulses of closed forms.

use glam::DVec3;
use jostle::{BodyDefinition, Event, Settings, Shape};

use crate::support::*;

on_both!(
    drop_gives_one_whole_hit_at_any_moment_of_the_step,
    bounce_gives_the_impulse_of_the_law,
    plank_that_already_touches_slams,
    slow_and_lasting_contacts_are_no_hits,
    asking_for_hits_changes_no_result,
);

/// The lower body's slot, the point, the speed and the impulse.
fn hits(trial: &mut Trial, steps: usize) -> Vec<(u32, DVec3, f64, f64)> {
    trial.run(steps);
    let hit = |event| match event {
        Event::Hit { bodies, point, speed, impulse, .. } => {
            (bodies[0].slot(), wide(point), speed.into(), impulse.into())
        }
        other => panic!("{other:?} is no hit"),
    };
    trial.world.take_events().unwrap().into_iter().map(hit).collect()
}

fn drop_gives_one_whole_hit_at_any_moment_of_the_step(backend: Backend) {
    for shape in [Shape::sphere(0.2), Shape::cube(0.2), Shape::cylinder(0.3, 0.2)] {
        // A step's fall at the end is 7 cm.
        let height = |number: u32| 1.0 + 0.0047 * f64::from(number);
        let body = |number: u32| {
            let body = BodyDefinition::dynamic(shape.clone()).with_mass(1.5).with_hit_events(0.5);
            body.with_precise_position([f64::from(number), 0.2 + height(number), 0.0])
        };
        let found = hits(&mut backend.start(earth(), (0..17).map(body).chain([floor()])), 60);
        assert_eq!(found.len(), 17);
        for (number, point, speed, impulse) in found {
            let expected = (2.0 * G * height(number)).sqrt();
            near_vector(point, [number.into(), 0.0, 0.0], 0.02);
            near(speed / expected, 1.0, 0.005);
            near(impulse / (1.5 * expected), 1.0, 0.03);
        }
    }
}

fn bounce_gives_the_impulse_of_the_law(backend: Backend) {
    for gap in [0.1, 0.113, 0.126, 0.139] {
        let one = ball(0.5, [0.0; 3]).with_mass(2.0).with_linear_velocity([3.0, 0.0, 0.0]).with_restitution(0.5);
        let other = cube(0.5, [1.0 + gap, 0.0, 0.0]).with_mass(6.0).with_hit_events(1.0);
        let [(_, point, speed, impulse)] = hits(&mut backend.start(space(), [one, other]), 10)[..] else {
            panic!("one hit was expected")
        };
        near_vector(point, [0.5 + gap, 0.0, 0.0], 0.02);
        near(speed, 3.0, 0.01);
        near(impulse, 1.5 * 3.0 * 1.5, 0.03);
    }
}

/// It turns about the edge that it stands on, so its far end lands at `sqrt(3 g h)`.
fn plank_that_already_touches_slams(backend: Backend) {
    let (sine, cosine) = 20f64.to_radians().sin_cos();
    let plank = brick([1.0, 0.01, 0.2], [cosine - 0.01 * sine, sine + 0.01 * cosine, 0.0]).with_mass(4.0);
    let plank = plank.with_rotation(turn([0.0, 0.0, 1.0], 20.0)).with_friction(2.0).with_hit_events(1.0);
    let [(_, point, speed, impulse)] = hits(&mut backend.start(earth(), [plank, floor()]), 60)[..] else {
        panic!("one hit was expected")
    };
    let expected = (3.0 * G * 2.0 * sine).sqrt();
    near_vector(point, [2.0, 0.0, 0.0], 0.1);
    near(speed / expected, 1.0, 0.02);
    near(impulse / (4.0 * 0.5 * expected), 1.0, 0.1);
}

fn slow_and_lasting_contacts_are_no_hits(backend: Backend) {
    let rolling = ball(0.5, [3.0, 0.5, 0.0]).with_linear_velocity([5.0, 0.0, 0.0]).with_hit_events(0.1);
    let dropped = |z: f64, least: f32| cube(0.5, [-3.0, 0.7, z]).with_hit_events(least);
    let standing = column(4, 0.5).into_iter().map(|body| body.with_hit_events(0.1)).skip(1);
    let bodies = [dropped(0.0, 1.9), dropped(2.0, 2.1), rolling, floor()].into_iter().chain(standing);
    let found = hits(&mut backend.start(Settings::default(), bodies), 90);
    assert_eq!(found.iter().map(|hit| hit.0).collect::<Vec<_>>(), [0]);
}

fn asking_for_hits_changes_no_result(backend: Backend) {
    let [mut plain, mut watched] = [f32::INFINITY, 0.5]
        .map(|least| backend.start(earth(), heap(3, 2, 1).into_iter().map(|body| body.with_hit_events(least))));
    assert!(hits(&mut watched, 60).len() >= 18);
    assert_eq!(plain.run(60), watched.run(0));
}
