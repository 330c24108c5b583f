//! Bad starts come apart calmly, and a runaway harms nobody.

use jostle::{BodyStatus, Error};

use crate::support::*;

on_both!(
    coincident_pair_parts_evenly,
    crowd_at_one_point_spreads_calmly,
    buried_plate_comes_out_the_short_way,
    runaways_are_set_aside,
    huge_crowd_is_an_error,
);

fn coincident_pair_parts_evenly(backend: Backend) {
    for make in [ball, cube] {
        let mut trial = backend.start(space(), [make(0.5, [0.0; 3]), make(0.5, [0.0; 3])]);
        at_most(trial.top_speed(120), 1.0);
        let end = trial.run(0);
        assert!(end[0].position.distance(end[1].position) > 0.99);
        near_vector(end[0].position, -end[1].position, 1e-3);
    }
}

fn crowd_at_one_point_spreads_calmly(backend: Backend) {
    for make in [ball, cube] {
        let mut trial = backend.start(earth(), [floor()].into_iter().chain(vec![make(0.5, [0.0, 0.5, 0.0]); 80]));
        at_most(trial.top_speed(480), 15.0);
        at_most(trial.overlap(), 0.05);
        assert!(trial.run(0)[1..].iter().all(|state| state.position.y > 0.45));
    }
}

fn buried_plate_comes_out_the_short_way(backend: Backend) {
    let plate = brick([0.7, 0.05, 0.5], [0.0, 0.03, 0.0]).with_rotation(turn([0.0, 1.0, 0.0], 25.0));
    let end = backend.start(space(), [block([0.7, 0.05, 0.5], [0.0; 3]), plate]).run(90)[1];
    assert!(end.position.y > 0.099 && end.position.x.abs() < 0.01, "{end:?}");
}

fn runaways_are_set_aside(backend: Backend) {
    let leaving = ball(0.5, [50.0, 5.0, 0.0]).with_linear_velocity([1e8, 0.0, 0.0]);
    let falling = ball(0.5, [-50.0, 5.0, 0.0]).with_gravity_scale(-1e9);
    let mut trial = backend.start(earth(), column(3, 0.5).into_iter().chain([leaving, falling]));
    let end = trial.run(60);
    assert_eq!(end[..4], backend.start(earth(), column(3, 0.5)).run(60));
    assert!(end.iter().all(|state| state.position.is_finite()));
    let states = trial.world.read_states().wait().unwrap();
    let aside: Vec<_> =
        states.iter().filter(|(_, state)| state.status == BodyStatus::SetAside).map(|(id, _)| id).collect();
    assert_eq!(aside, trial.ids[4..]);
    assert_eq!(trial.world.report().set_aside, 2);
}

fn huge_crowd_is_an_error(backend: Backend) {
    let mut trial = backend.start(earth(), vec![ball(0.5, [1.0, 2.0, 3.0]); 100_000]);
    let error = trial.world.step().and_then(|()| trial.world.wait()).unwrap_err();
    assert!(matches!(error, Error::Crowded { .. }), "{error}");
    assert_eq!(trial.world.steps(), 0);
    near_vector(trial.run(0)[99_999].position, [1.0, 2.0, 3.0], 0.0);
}
