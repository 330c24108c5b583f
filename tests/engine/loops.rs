//! Joints that close loops, and sets that are too large for one articulation.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, BodyStatus, JointDefinition, JointId, Shape};

use crate::support::*;

on_both!(
    straight_rope_stays_closed_and_gains_no_energy,
    longest_and_widest_linkage_is_solved_whole,
    rope_that_snaps_taut_gains_no_energy,
    redundant_hinges_share_a_load,
    parallelogram_is_driven_through_its_dead_points,
    loop_that_breaks_lets_go,
    long_chain_hangs_at_its_length,
    net_catches_a_ball_and_gains_no_energy,
    loaded_cloth_keeps_its_length_and_sleeps,
    bridge_has_the_same_bits_in_every_run,
);

fn post() -> BodyDefinition {
    block([0.001; 3], [0.0, 50.0, 0.0]).with_collision_groups(1, 0)
}

fn bar(from: Vec3, to: Vec3) -> BodyDefinition {
    let bar = brick([0.5 * from.distance(to), 0.01, 0.01], from.midpoint(to).as_dvec3()).with_collision_groups(1, 0);
    bar.with_rotation(glam::Quat::from_rotation_arc(Vec3::X, (to - from).normalize()))
}

/// Bars between the points, with both ends tied to a post, which is the last body. The middle bar has a mass of its own.
fn rope(backend: Backend, points: &[Vec3], middle: f32) -> (Trial, Vec<JointId>) {
    let bars = points.windows(2).enumerate().map(|(number, ends)| match number == points.len() / 2 - 1 {
        true => bar(ends[0], ends[1]).with_mass(middle),
        false => bar(ends[0], ends[1]),
    });
    let mut trial = backend.start(earth(), bars.chain([post()]));
    let count = points.len();
    let joint = |number: usize| {
        JointDefinition::ball([(number + count - 1) % count, number].map(|body| trial.ids[body]), points[number])
    };
    let joints: Vec<_> = (0..count).map(joint).collect();
    let joints = joints.into_iter().map(|joint| trial.world.insert_joint(joint).unwrap()).collect();
    (trial, joints)
}

/// Between the ends of a rope's bars of this length, m.
fn widest_gap(bars: &[State], length: f64) -> f64 {
    let end = |bar: &State, sense: f64| bar.position + bar.rotation * DVec3::X * (0.5 * length * sense);
    greatest(bars.windows(2).map(|pair| end(&pair[0], 1.0).distance(end(&pair[1], -1.0))))
}

fn straight_rope_stays_closed_and_gains_no_energy(backend: Backend) {
    for count in [9, 61] {
        let points: Vec<_> = (0..=count).map(|number| vec3(0.08, 0.0, 0.06) * number as f32).collect();
        let mut trial = rope(backend, &points, 10.0).0;
        for _ in 0..30 {
            at_most(widest_gap(&trial.run(3)[..count], 0.1), 5e-4);
            at_most(trial.energy(), 0.05);
        }
    }
}

/// It has the most joints and couplings that one thread takes, and lavapipe would leave the rest out in silence.
fn longest_and_widest_linkage_is_solved_whole(backend: Backend) {
    let strands = [[-0.1, -0.1], [-0.1, 0.1], [0.1, -0.1], [0.1, 0.1]];
    let point = |[x, z]: [f32; 2], number: usize| vec3(x, -0.1 * number as f32, z);
    let bars = strands
        .into_iter()
        .flat_map(|strand| (0..255).map(move |number| bar(point(strand, number), point(strand, number + 1))));
    let mut trial =
        backend.start(earth(), [post(), cube(0.15, [0.0, -25.7, 0.0]).with_mass(4.0)].into_iter().chain(bars));
    for (strand, bars) in strands.into_iter().zip(trial.ids[2..].chunks(255)) {
        for (number, pair) in [&trial.ids[..1], bars, &trial.ids[1..2]].concat().windows(2).enumerate() {
            let joint = JointDefinition::ball([pair[0], pair[1]], point(strand, number)).with_axis(Vec3::Y);
            trial.world.insert_joint(joint.with_limits(0.0, 1.0).with_twist_limits(-1.0, 1.0)).unwrap();
        }
    }
    near(trial.run(8)[1].position.y, -25.7, 0.01);
    assert_eq!(trial.world.report().substeps, 4);
}

fn rope_that_snaps_taut_gains_no_energy(backend: Backend) {
    // An arch, which falls through.
    let points: Vec<_> =
        (0..=12).map(|number| glam::Quat::from_rotation_z(0.2 * (number - 6) as f32) * Vec3::Y * 0.5).collect();
    let mut trial = rope(backend, &points, 2.0).0;
    let start = trial.energy();
    for _ in 0..60 {
        at_most(widest_gap(&trial.run(3)[..12], 0.1f64.sin()), 5e-3);
        at_most(trial.energy(), start + 0.05);
    }
    at_most(trial.run(0)[5].position.y, 0.0);
}

fn redundant_hinges_share_a_load(backend: Backend) {
    let mut trial = backend
        .start(earth(), [post(), brick([0.4, 0.02, 1.0], [0.4, 0.0, 0.0]).with_mass(30.0).with_linear_damping(5.0)]);
    let hinge = |z: f32| JointDefinition::hinge([trial.ids[0], trial.ids[1]], [0.0, 0.0, z], Vec3::Z);
    let hinges = [-0.8, 0.8].map(hinge).map(|hinge| trial.world.insert_joint(hinge).unwrap());
    near_vector(trial.run(240)[1].position, [0.0, -0.4, 0.0], 1e-3);
    for reading in trial.world.read_joints(&hinges).wait().unwrap() {
        near(reading.force[1].into(), 15.0 * G, 1.5);
    }
}

fn parallelogram_is_driven_through_its_dead_points(backend: Backend) {
    // It starts with all its bars in line. A third crank keeps it from crossing over.
    let cranks = [0.0, 1.0, 2.0].map(|x| [vec3(x, 0.0, 0.0), vec3(x + 0.3, 0.0, 0.0)]);
    let cranks = [cranks[0], cranks[1].map(|end| end + Vec3::Y * 0.4), cranks[2]];
    let coupler = brick([1.0, 0.2, 0.01], [1.3, 0.2, 0.0]).with_collision_groups(1, 0);
    let mut trial = backend.start(earth(), [post(), coupler].into_iter().chain(cranks.map(|[from, to]| bar(from, to))));
    for (number, [from, to]) in cranks.into_iter().enumerate() {
        let pivot = JointDefinition::hinge([trial.ids[0], trial.ids[2 + number]], from, Vec3::Z);
        trial.world.insert_joint(if number == 0 { pivot.with_motor(3.0, 1e3) } else { pivot }).unwrap();
        trial.world.insert_joint(JointDefinition::hinge([trial.ids[2 + number], trial.ids[1]], to, Vec3::Z)).unwrap();
    }
    for (step, coupler) in (1..).zip(trial.track(1, 150)) {
        near_vector(coupler.rotation.to_scaled_axis(), [0.0; 3], 1e-3);
        let angle = 3.0 * f64::from(step) / 60.0;
        near_vector(coupler.position, [1.0 + 0.3 * angle.cos(), 0.2 + 0.3 * angle.sin(), 0.0], 0.01);
    }
}

fn loop_that_breaks_lets_go(backend: Backend) {
    let points = [vec3(-0.6, 0.0, 0.0), vec3(-0.2, -0.3, 0.0), vec3(0.2, -0.3, 0.0), vec3(0.6, 0.0, 0.0)];
    let (mut trial, joints) = rope(backend, &points, 100.0);
    trial.run(30);
    // Each side carries half the weight, at a slope of 3 in 5.
    let tension = 50.0 * G / 0.6;
    for (rating, breaks) in [(1.03, false), (0.97, true)] {
        trial.world.modify_joint(joints[3], |joint| joint.with_break_force((rating * tension) as f32)).unwrap();
        let sag = -0.3 - trial.run(20)[1].position.y;
        assert_eq!((trial.world.is_broken(joints[3]).unwrap(), sag > 0.1), (breaks, breaks));
    }
}

fn long_chain_hangs_at_its_length(backend: Backend) {
    let beads = (1..=1100).map(|number| ball(0.04, [0.0, -0.1 * f64::from(number), 0.0]));
    let mut trial = backend.start(earth().with_max_substeps(6), [post()].into_iter().chain(beads));
    for (number, pair) in trial.ids.windows(2).enumerate() {
        trial
            .world
            .insert_joint(JointDefinition::ball([pair[0], pair[1]], [0.0, -0.1 * number as f32 - 0.05, 0.0]))
            .unwrap();
    }
    near(trial.run(25)[1100].position.y, -110.0, 0.1);
}

fn net_catches_a_ball_and_gains_no_energy(backend: Backend) {
    const SIDE: usize = 10;
    let place = |index: usize| 0.1 * vec3((index % SIDE) as f32, 0.0, (index / SIDE) as f32);
    let is_tied = |index: usize| [index % SIDE, index / SIDE].iter().any(|part| [0, SIDE - 1].contains(part));
    let knot = |index: usize| match is_tied(index) {
        true => BodyDefinition::fixed(Shape::sphere(0.03)).with_position(place(index)),
        false => ball(0.03, place(index).as_dvec3()).with_mass(0.02).with_linear_damping(2.0).with_angular_damping(2.0),
    };
    let load = ball(0.2, [0.45, 0.3, 0.45]).with_mass(4.0).with_rolling_friction(0.05);
    let mut trial = backend.start(earth(), (0..SIDE * SIDE).map(knot).chain([load]));
    let cords = (0..SIDE * (SIDE - 1)).flat_map(|index| [[index, index + 1], [index, index + SIDE]]);
    let cords: Vec<_> = cords.filter(|pair| !pair.iter().all(|&knot| is_tied(knot))).collect();
    for pair in &cords {
        let cord = JointDefinition::distance(pair.map(|knot| trial.ids[knot]), pair.map(place));
        trial.world.insert_joint(cord.with_limits(-0.1, 0.005)).unwrap();
    }
    let start = trial.energy();
    for _ in 0..36 {
        trial.run(5);
        at_most(trial.energy(), start);
    }
    let knots = trial.run(0);
    at_most(
        greatest(cords.iter().map(|&[one, other]| knots[one].position.distance(knots[other].position))),
        0.105 * 1.03,
    );
    near(knots[SIDE * SIDE].position.y, 0.07, 0.04);
}

fn loaded_cloth_keeps_its_length_and_sleeps(backend: Backend) {
    const SIDE: usize = 8;
    let place = |index: usize| 0.1 * vec3((index % SIDE) as f32, -((index / SIDE) as f32), 0.0);
    // Its hem weighs fifty times as much as a row.
    let knot = |index: usize| match index / SIDE {
        0 => BodyDefinition::fixed(Shape::sphere(0.03)).with_position(place(index)),
        row => ball(0.03, place(index).as_dvec3()).with_mass(if row == SIDE - 1 { 1.0 } else { 0.02 }),
    };
    let mut trial = backend.start(earth().with_sleep(true), (0..SIDE * SIDE).map(knot));
    let threads = (SIDE..SIDE * SIDE)
        .flat_map(|index| [Some([index - SIDE, index]), (index % SIDE > 0).then_some([index - 1, index])]);
    for pair in threads.flatten() {
        trial.world.insert_joint(JointDefinition::distance(pair.map(|knot| trial.ids[knot]), pair.map(place))).unwrap();
    }
    near(trial.run(360)[SIDE * SIDE - 1].position.y, -0.7, 0.7 * 0.025);
    assert_eq!(trial.world.read_state(trial.ids[SIDE]).wait().unwrap().status, BodyStatus::Asleep);
}

fn bridge_has_the_same_bits_in_every_run(backend: Backend) {
    let run = || {
        let planks = (0..20).map(|number| brick([0.18, 0.02, 0.6], [0.2 + 0.4 * f64::from(number), 0.0, 0.0]));
        let mut trial = backend.start(earth(), planks.chain([post(), cube(0.3, [3.0, 0.5, 0.2])]));
        for (number, z) in (0..21).flat_map(|number| [(number, -0.5), (number, 0.5)]) {
            let pair = [(number + 20) % 21, number].map(|body| trial.ids[body]);
            trial.world.insert_joint(JointDefinition::ball(pair, [0.4 * number as f32, 0.0, z])).unwrap();
        }
        trial.run(40)
    };
    let first = run();
    near(first[21].position.y, 0.27, 0.05);
    assert_eq!(first, run());
}
