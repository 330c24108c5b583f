//! Space that repeats.

use glam::DVec3;
use jostle::{BodyDefinition, BodyStatus, Cast, JointDefinition, Ray, Region, Settings, Shape};

use crate::support::*;

on_both!(
    bodies_meet_across_sides_edges_and_corners,
    shifting_a_heap_across_the_sides_changes_nothing,
    sleeper_wakes_across_a_side,
    struck_ball_does_not_pass_through_one_beyond_a_side,
    joint_holds_across_a_side,
    queries_cross_the_sides,
    period_must_suit_the_bodies,
);

const SIDES: Option<[f64; 2]> = Some([-5.0, 5.0]);

fn wrapped(way: DVec3) -> DVec3 {
    way - 10.0 * (way / 10.0).round()
}

fn bodies_meet_across_sides_edges_and_corners(backend: Backend) {
    for way in [DVec3::X, DVec3::NEG_Z, DVec3::new(1.0, -1.0, 0.0), DVec3::new(-1.0, 1.0, 1.0)] {
        for radius in [0.5, 0.1, 1.5] {
            let (unit, corner) = (way.normalize(), 5.0 * way);
            let bodies = [
                ball(0.5, corner - unit).with_linear_velocity(unit.as_vec3()),
                ball(radius, corner + unit * 1.1 * f64::from(radius)),
            ];
            let bodies = bodies.map(|body| body.with_mass(1.0).with_restitution(1.0));
            let end = backend.start(space().with_periodic([SIDES; 3]), bodies).run(60);
            near_vector(end[0].velocity, [0.0; 3], 1e-3);
            near_vector(end[1].velocity, unit, 1e-3);
            at_most(end[1].position.abs().max_element(), 5.0);
        }
    }
}

fn queries_cross_the_sides(backend: Backend) {
    let mut trial = backend.start(space().with_periodic([SIDES, None, SIDES]), [ball(0.5, [-4.8, 1.0, 0.0]), floor()]);
    let rays = [
        Ray::new([3.0, 1.0, 0.0], [1.0, 0.0, 0.0]),
        Ray::new([4.9, 5.0, 0.0], [0.0, -1.0, 0.0]),
        Ray::new([0.0, 3.0, 3.0], [40.0, -3.0, 0.0]),
        Ray::new([-30.0, 1.0, 0.0], [1.0, 0.0, 0.0]),
        Ray::new([3.0, 1.0, 0.0], [1.0, 0.0, 0.0]).with_length(1.6),
        Ray::new([0.0, 1.0, 2.0], [1.0, 0.0, 0.0]),
    ];
    let hits = trial.world.cast_rays(&rays).wait().unwrap();
    for (hit, (body, distance)) in hits.iter().zip([(0, 1.7), (0, 3.6), (1, 40f64.hypot(3.0)), (0, 24.7)]) {
        assert_eq!(hit.unwrap().body, trial.ids[body]);
        near(hit.unwrap().distance.into(), distance, 1e-4);
    }
    near_vector(wide(hits[0].unwrap().point), [-5.3, 1.0, 0.0], 1e-4);
    assert_eq!(hits[4..], [None, None]);

    let cast = Cast::new(Shape::sphere(0.3), [3.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    near(trial.world.cast_shapes(&[cast]).wait().unwrap()[0].unwrap().distance.into(), 1.4, 1e-3);
    let regions = [4.5, 4.3].map(|x| Region::new(Shape::sphere(0.3), [x, 1.0, 0.0]));
    assert_eq!(trial.world.find_overlaps(&regions).wait().unwrap(), [vec![trial.ids[0]], vec![]]);
}

fn shifting_a_heap_across_the_sides_changes_nothing(backend: Backend) {
    let after = |shift: DVec3| {
        let mut random = fastrand::Rng::with_seed(3);
        let body = |point: DVec3| {
            let place = point + DVec3::Y * 0.3 + shift + offset(&mut random, 0.02);
            BodyDefinition::dynamic(any_shape(&mut random))
                .with_precise_position(place)
                .with_linear_velocity((-2.0 * point).as_vec3())
        };
        let mut trial =
            backend.start(earth().with_periodic([SIDES, None, SIDES]), lattice(3, 2, 2.0).map(body).chain([floor()]));
        let end = trial.run(24);
        (
            end[..18].iter().map(|state| state.position - shift).collect::<Vec<_>>(),
            trial.world.read_contact_summary().wait().unwrap().touching,
        )
    };
    let ((middle, touching), (across, _)) = (after(DVec3::ZERO), after(DVec3::new(5.0, 0.0, -15.25)));
    assert!(touching > 10);
    middle.into_iter().zip(across).for_each(|(one, other)| near_vector(wrapped(one - other), [0.0; 3], 0.01));
}

fn sleeper_wakes_across_a_side(backend: Backend) {
    let mut trial =
        backend.start(Settings::default().with_periodic([SIDES, None, None]), [floor(), cube(0.5, [-4.8, 0.5, 0.0])]);
    trial.run(60);
    assert_eq!(trial.world.read_state(trial.ids[1]).wait().unwrap().status, BodyStatus::Asleep);
    trial.world.insert(cube(0.5, [4.0, 0.5, 0.0]).with_linear_velocity([6.0, 0.0, 0.0])).unwrap();
    assert!(trial.run(6)[1].velocity.x > 2.0);
}

fn struck_ball_does_not_pass_through_one_beyond_a_side(backend: Backend) {
    let hammer = ball(0.5, [3.6, 0.0, 0.0]).with_density(1e6).with_linear_velocity([30.0, 0.0, 0.0]);
    let post = BodyDefinition::fixed(Shape::sphere(0.2)).with_position([-4.85, 0.0, 0.0]);
    let bodies = [hammer, ball(0.05, [4.3, 0.0, 0.0]).with_restitution(1.0), post];
    // With one collision step it is stopped at the post. With more, it has time to bounce back.
    for (most, x) in [(Some(4), 4.9), (None, 4.8)] {
        let settings = space().with_periodic([SIDES, None, None]).with_max_substeps(most);
        near(backend.start(settings, bodies.clone()).run(1)[1].position.x, x, 0.02);
    }
}

fn joint_holds_across_a_side(backend: Backend) {
    let bodies = [4.3, 5.7].map(|x| cube(0.5, [x, 0.0, 0.0]).with_linear_velocity([3.0, 0.0, 0.0]));
    let mut trial = backend.start(space().with_periodic([SIDES, None, None]), bodies);
    near(trial.run(0)[1].position.x, -4.3, 1e-6);
    trial.world.insert_joint(JointDefinition::fixed([trial.ids[0], trial.ids[1]], [5.0, 0.0, 0.0])).unwrap();
    trial.world.apply_impulse(trial.ids[0], [2000.0, 0.0, 0.0]).unwrap();
    let end = trial.run(180);
    near_vector(wrapped(end[1].position - end[0].position), [1.4, 0.0, 0.0], 1e-3);
    near(end[0].position.x, -3.7, 0.01);
}

fn period_must_suit_the_bodies(backend: Backend) {
    let mut trial = backend.start(space(), [ball(1.0, [27.0, 0.0, 0.0]), block([50.0, 1.0, 50.0], [20.0, -9.0, 0.0])]);
    for sides in [[0.0, 4.0], [1.0, 1.0], [0.0, f64::NAN]] {
        assert_eq!(refused(trial.world.set_settings(space().with_periodic([Some(sides), None, None]))), "periodic");
    }
    trial.world.set_settings(space().with_periodic([SIDES, None, None])).unwrap();
    assert_eq!(refused(trial.world.insert(ball(2.1, [0.0; 3]))), "periodic");
    let now = trial.run(0);
    near(now[0].position.x, -3.0, 1e-6);
    near(now[1].position.x, 20.0, 0.0);
}
