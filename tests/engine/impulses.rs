//! The impulse law, and motion between impacts.

use glam::{DMat3, DVec3, Vec3};
use jostle::BodyDefinition;

use crate::support::*;

on_both!(
    free_fall,
    damping_decays_exponentially,
    head_on,
    off_centre_uses_the_whole_tensor,
    glancing_ball_slides_or_sticks,
    rebound_is_the_same_at_every_phase,
    elastic_ball_keeps_its_height,
    flat_cube_rebounds_without_spin,
    cradle_passes_the_blow_along,
    free_spin_keeps_momentum_and_energy,
    crash_keeps_momentum,
    blow_crosses_a_gap_that_nothing_was_closing,
    elastic_pile_gains_no_energy,
);

fn smooth(body: BodyDefinition, restitution: f32) -> BodyDefinition {
    body.with_friction(0.0).with_restitution(restitution)
}

fn inertia(state: &State, mass: f64, half: DVec3) -> DMat3 {
    let axes = DMat3::from_quat(state.rotation);
    axes * DMat3::from_diagonal(mass * (half.length_squared() - half * half) / 3.0) * axes.transpose()
}

/// The height that each flight reaches, from its energy.
fn apexes(track: &[State]) -> Vec<f64> {
    let tops = track.windows(2).filter(|pair| pair[0].velocity.y > 0.0 && pair[1].velocity.y <= 0.0);
    tops.map(|pair| pair[0].position.y + pair[0].velocity.y.powi(2) / (2.0 * G)).collect()
}

fn free_fall(backend: Backend) {
    let bodies = [
        ball(0.5, [0.0; 3]).with_linear_velocity([2.0, 0.0, 0.0]),
        cube(0.5, [0.0, 0.0, 9.0]).with_gravity_scale(0.25),
    ];
    let end = backend.start(earth(), bodies).run(180);
    near_vector(end[0].velocity, [2.0, -3.0 * G, 0.0], 2e-3);
    near_vector(end[0].position, [6.0, -4.5 * G, 0.0], 0.07);
    near(end[1].velocity.y, -0.75 * G, 1e-3);
}

fn damping_decays_exponentially(backend: Backend) {
    let body = cube(0.5, [0.0; 3]).with_linear_velocity([3.0, 0.0, 0.0]).with_angular_velocity([0.0, 2.0, 0.0]);
    let end = backend.start(space(), [body.with_linear_damping(0.5).with_angular_damping(2.0)]).run(60)[0];
    near(end.velocity.x, 3.0 * (-0.5f64).exp(), 1e-4);
    near(end.spin.y, 2.0 * (-2f64).exp(), 1e-4);
}

fn head_on(backend: Backend) {
    for e in [0.0, 0.35, 1.0] {
        let one = smooth(ball(0.5, [-1.0, 0.0, 0.0]), e).with_mass(1.5).with_linear_velocity([5.0, 0.0, 0.0]);
        let other = smooth(ball(0.3, [1.0, 0.0, 0.0]), e).with_mass(4.0).with_linear_velocity([-2.0, 0.0, 0.0]);
        let end = backend.start(space(), [one, other]).run(30);
        let j = (1.0 + f64::from(e)) * 7.0 / (1.0 / 1.5 + 1.0 / 4.0);
        near(end[0].velocity.x, 5.0 - j / 1.5, 3e-3);
        near(end[1].velocity.x, -2.0 + j / 4.0, 3e-3);
    }
}

fn off_centre_uses_the_whole_tensor(backend: Backend) {
    let (rotation, half) = (turn([3.0, -1.0, 2.0], 70.0), DVec3::new(0.4, 0.9, 0.6));
    let (normal, arm) = (rotation.as_dquat() * DVec3::X, rotation.as_dquat() * DVec3::new(-0.4, 0.5, -0.35));
    let target = smooth(brick(half.as_vec3().into(), [0.0; 3]), 0.6).with_mass(5.0).with_rotation(rotation);
    let shot = smooth(ball(0.1, arm - 0.1 * normal), 0.6).with_mass(1.0).with_linear_velocity(4.0 * normal.as_vec3());
    let mut trial = backend.start(space().with_time_step(1e-4), [target, shot]);
    let spin_for_each = inertia(&trial.run(0)[0], 5.0, half).inverse() * arm.cross(normal);
    let j = 1.6 * 4.0 / (1.0 + 1.0 / 5.0 + normal.dot(spin_for_each.cross(arm)));
    let end = trial.run(1);
    near_vector(end[0].velocity, normal * j / 5.0, 1e-4);
    near_vector(end[0].spin, spin_for_each * j, 2e-3);
    near_vector(end[1].velocity, normal * (4.0 - j), 1e-4);
}

fn glancing_ball_slides_or_sticks(backend: Backend) {
    for (friction, lost) in [(0.05, 0.05 * 1.8 * 3.0), (0.6, 4.0 * 2.0 / 7.0)] {
        let rough = |body: BodyDefinition| body.with_friction(friction).with_restitution(0.8);
        let thrown = rough(ball(0.25, [0.0, 0.6, 0.0])).with_linear_velocity([4.0, -3.0, 0.0]);
        let end = backend.start(space(), [rough(floor()), thrown]).run(20)[1];
        near_vector(end.velocity, [4.0 - lost, 2.4, 0.0], 1e-3);
        near_vector(end.spin, [0.0, 0.0, -2.5 * lost / 0.25], 1e-2);
    }
}

fn rebound_is_the_same_at_every_phase(backend: Backend) {
    for drop in [1.5, 1.523, 1.546, 1.569] {
        let track =
            backend.start(earth(), [floor(), ball(0.3, [0.0, 0.3 + drop, 0.0]).with_restitution(0.7)]).track(1, 70);
        near(apexes(&track)[0] - 0.3, 0.49 * drop, 0.02);
    }
}

fn elastic_ball_keeps_its_height(backend: Backend) {
    let heights =
        apexes(&backend.start(earth(), [floor(), ball(0.5, [0.0, 1.5, 0.0]).with_restitution(1.0)]).track(1, 600));
    assert!(heights.len() >= 10);
    heights.into_iter().for_each(|height| near(height, 1.5, 0.02));
}

fn flat_cube_rebounds_without_spin(backend: Backend) {
    let track = backend.start(earth(), [floor(), cube(0.4, [0.0, 2.0, 0.0]).with_restitution(0.6)]).track(1, 65);
    near(apexes(&track)[0] - 0.4, 0.36 * 1.6, 0.025);
    at_most(greatest(track.iter().map(|state| state.spin.length())), 0.02);
}

fn cradle_passes_the_blow_along(backend: Backend) {
    let row = [-1.3, 0.0, 1.0, 2.0, 3.0].map(|x| smooth(ball(0.5, [x, 0.0, 0.0]), 1.0));
    let bodies = [row[0].clone().with_linear_velocity([3.0, 0.0, 0.0])].into_iter().chain(row[1..].iter().cloned());
    let end = backend.start(space(), bodies).run(30);
    near(end[4].velocity.x, 3.0, 0.1);
    at_most(greatest(end[..4].iter().map(|state| state.velocity.length())), 0.1);
}

fn free_spin_keeps_momentum_and_energy(backend: Backend) {
    let half = DVec3::new(0.3, 0.6, 1.0);
    let body = brick(half.as_vec3().into(), [0.0; 3]).with_mass(2.0).with_angular_velocity([0.05, 8.0, 0.0]);
    let track = backend.start(space(), [body]).track(0, 600);
    let momentum = |state: &State| inertia(state, 2.0, half) * state.spin;
    for state in &track {
        near_vector(momentum(state), momentum(&track[0]), 1e-3 * momentum(state).length());
        near(momentum(state).dot(state.spin) / momentum(&track[0]).dot(track[0].spin), 1.0, 5e-3);
    }
    // Spin about the middle axis is unstable, so the body flips over.
    assert!(track.iter().any(|state| (state.rotation * DVec3::Y).y < -0.95));
}

fn crash_keeps_momentum(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(8);
    let bodies: Vec<_> = (lattice(4, 4, 2.0).map(|point| point - DVec3::Y * 4.0))
        .map(|point| {
            let velocity = (DVec3::X - 0.7 * point + 0.4 * point.cross(DVec3::Y)).as_vec3();
            let body = cube(0.5, point).with_mass(1.0 + 5.0 * random.f32()).with_restitution(0.2);
            body.with_rotation(any_rotation(&mut random)).with_linear_velocity(velocity)
        })
        .collect();
    let totals = |states: Vec<State>| {
        let each = states.iter().zip(&bodies).map(|(state, body)| {
            let linear = body.mass() * state.velocity;
            [linear, state.position.cross(linear) + inertia(state, body.mass(), DVec3::splat(0.5)) * state.spin]
        });
        each.fold([DVec3::ZERO; 2], |total, own| [total[0] + own[0], total[1] + own[1]])
    };
    let mut trial = backend.start(space(), bodies.clone());
    let (before, energy) = (totals(trial.run(0)), trial.kinetic_energy());
    let after = totals(trial.run(120));
    near_vector(after[0], before[0], 1e-4 * before[0].length());
    near_vector(after[1], before[1], 1e-2 * before[1].length());
    at_most(trial.kinetic_energy(), 0.9 * energy);
}

fn elastic_pile_gains_no_energy(backend: Backend) {
    let balls = lattice(4, 6, 1.15).map(|point| ball(0.5, point + Vec3::X.as_dvec3() * 0.1 * point.y.sin()));
    let mut trial = backend.start(earth(), bin(2.5).into_iter().chain(balls).map(|body| smooth(body, 1.0)));
    let energy = |states: Vec<State>| -> f64 {
        states[5..].iter().map(|state| G * state.position.y + state.velocity.length_squared() / 2.0).sum()
    };
    let start = energy(trial.run(0));
    at_most(greatest((0..15).map(|_| energy(trial.run(20)))), 1.01 * start);
}

/// The last two lie still with a gap between them, so the GPU takes their contact as distant.
fn blow_crosses_a_gap_that_nothing_was_closing(backend: Backend) {
    type Make = fn(f32, [f64; 3]) -> BodyDefinition;
    let kinds: [[Make; 2]; 3] = [[ball, ball], [cube, cube], [ball, cube]];
    for ([first, last], rolling) in kinds.into_iter().flat_map(|kinds| [(kinds, 0.0), (kinds, 0.1)]) {
        let striker = first(0.5, [-1.0, 0.0, 0.0]).with_linear_velocity([3.0, 0.0, 0.0]);
        let row = [striker, first(0.5, [0.0; 3]), last(0.5, [1.002, 0.0, 0.0])];
        let end = backend.start(space(), row.map(|body| body.with_mass(1.0).with_rolling_friction(rolling))).run(1);
        near(end.iter().map(|state| state.velocity.x).sum(), 3.0, 1e-5);
        near(end[2].velocity.x, 1.0, 0.2);
        near(end[2].position.x - end[1].position.x, 1.0, 0.002);
    }
}
