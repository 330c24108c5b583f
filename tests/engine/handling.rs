//! Grippers and pegs, at the sizes and forces of real ones.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, JointDefinition, Phase, Shape};

use crate::support::*;

on_both!(jaws_stay_out_of_what_they_lift, peg_enters_only_a_hole_that_it_fits, loose_peg_comes_to_rest_in_its_hole);

fn jaws_stay_out_of_what_they_lift(backend: Backend) {
    for force in [5.0, 70.0] {
        let lift = Phase::new(0.4, 0.9).with_linear_velocity([0.0, 0.2, 0.0]);
        let palm = BodyDefinition::kinematic(Shape::cuboid([0.05, 0.01, 0.015])).with_position([0.0, 0.09, 0.0]);
        let jaws = [-0.031, 0.031].map(|x| brick([0.005, 0.03, 0.01], [x, 0.04, 0.0]).with_mass(0.06));
        let bodies = [cube(0.025, [0.0, 0.025, 0.0]).with_mass(0.12), palm.with_motion([lift]), floor()];
        let mut trial = backend.start(earth(), jaws.into_iter().chain(bodies));
        for (jaw, inwards) in [(0, 1.0), (1, -1.0)] {
            let slider = JointDefinition::slider([trial.ids[3], trial.ids[jaw]], [0.0, 0.08, 0.0], Vec3::X * inwards);
            trial.world.insert_joint(slider.with_spring(2000.0, 100.0).with_target(0.001 + force / 2000.0)).unwrap();
        }
        let end = trial.run(70);
        near(end[2].position.y, 0.125, 5e-4);
        near(end[1].position.x - end[0].position.x, 0.06, 1e-3);
    }
}

/// A plate with its face at y = 0, and a hole 20 mm deep with a chamfer of 1 mm.
fn socket(width: f32) -> BodyDefinition {
    let radius = 0.5 * width / (TAU / 64.0).cos();
    let outline = [[0.03, 0.0], [radius + 0.001, 0.0], [radius, -0.001], [radius, -0.02], [0.0, -0.02]];
    let point = |ring: f32, side: f32| {
        let ([radius, y], angle) = (outline[ring as usize], TAU * (side % 32.0) / 32.0);
        Vec3::new(radius * angle.cos(), y, radius * angle.sin())
    };
    mesh(sheet([4, 32], point)).with_friction(0.2)
}

fn peg(x: f64) -> BodyDefinition {
    let peg = BodyDefinition::dynamic(Shape::cylinder(0.005, 0.02)).with_precise_position([x, 0.022, 0.0]);
    peg.with_density(7850.0).with_friction(0.2)
}

/// It is fed in by at most 10 N, on a wrist that gives sideways.
fn peg_enters_only_a_hole_that_it_fits(backend: Backend) {
    for (width, x, depth) in [(0.0102, 0.0006, 0.02), (0.0098, 0.0, 0.0009)] {
        let ram = cube(0.01, [x, 0.06, 0.0]).with_mass(0.2);
        let mut trial = backend.start(earth(), [peg(x), ram, block([0.01; 3], [x, 0.1, 0.0]), socket(width)]);
        let (ids, at) = (trial.ids.clone(), DVec3::new(x, 0.05, 0.0).as_vec3());
        trial
            .world
            .insert_joint(JointDefinition::slider([ids[2], ids[1]], at, Vec3::NEG_Y).with_motor(0.03, 10.0))
            .unwrap();
        trial
            .world
            .insert_joint(JointDefinition::slider([ids[1], ids[0]], at, Vec3::X).with_spring(1e3, 10.0))
            .unwrap();
        near(0.02 - trial.run(55)[0].position.y, depth, 2e-4);
    }
}

fn loose_peg_comes_to_rest_in_its_hole(backend: Backend) {
    let dropped = |number: u32| {
        let leaning = peg(1e-4 * f64::from(number)).with_rotation(turn([1.0, 0.0, 0.0], 1.0));
        [leaning, socket(0.0102)].map(|body| body.with_world(number))
    };
    let mut trial = backend.start(earth(), (1..6).flat_map(dropped));
    trial.run(90).iter().step_by(2).for_each(|state| near(state.position.y, 0.0, 2e-4));
    at_most(trial.top_speed(10), 2e-4);
}
