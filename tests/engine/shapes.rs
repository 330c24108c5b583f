//! Capsules, cylinders, hulls, compounds and meshes.

use glam::{DMat3, DVec3, Quat, Vec3, vec3};
use jostle::{BodyDefinition, Error, Part, Shape};
use parry3d::mass_properties::MassProperties;

use crate::parry;
use crate::support::*;

on_both!(
    cylinder_rolls_at_two_thirds,
    capsule_lies_in_a_groove,
    hulls_and_cylinders_stack,
    compound_turns_about_its_centre_of_mass,
    all_shapes_come_to_rest_in_a_mesh_bowl,
    mesh_floor_has_no_bumps,
    mesh_seams_do_not_leak,
    turning_mesh_carries,
    moving_mesh_does_not_run_over_a_body_that_is_held_back,
    turning_mesh_catches_a_rod_across_a_seam,
    rolling_friction_stops_what_rolls,
    rolling_friction_holds_on_a_slope,
);

fn dynamic(shape: Shape, position: [f32; 3]) -> BodyDefinition {
    BodyDefinition::dynamic(shape).with_position(position)
}

fn cube_corners() -> impl Iterator<Item = Vec3> {
    lattice(2, 2, 1.0).map(|point| point.as_vec3() - Vec3::Y)
}

#[test]
fn mass_properties_agree_with_parry() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let body = BodyDefinition::dynamic(any_shape(&mut random));
        // Parry merges faces that are within a degree of each other, which costs it some precision.
        let pieces = parry::pieces(&body);
        let mut expected: MassProperties =
            pieces.iter().map(|(at, shape)| shape.mass_properties(1000.0).transform_by(at)).sum();
        if let [(at, one), (other_at, other)] = &pieces[..] {
            // What two parts share is counted once. It is sampled on a lattice over the second.
            let aabb = other.compute_local_aabb();
            let cell = aabb.extents() / 40.0;
            let points = (0..64_000).map(|index| [index % 40, index / 40 % 40, index / 1600]);
            let points = points
                .map(|index| aabb.mins + cell * (parry3d::math::Vector::from(index.map(|part| part as f32)) + 0.5));
            let shared = points.filter(|&point| other.contains_local_point(point)).map(|point| other_at * point);
            let speck = |point| MassProperties::new(point, 1000.0 * cell.element_product(), Default::default());
            let specks: Vec<_> = shared.filter(|&point| one.contains_point(at, point)).map(speck).collect();
            if !specks.is_empty() {
                expected -= specks.into_iter().sum();
            }
        }
        near(body.mass() / f64::from(expected.mass()), 1.0, 5e-3);
        near_vector(wide(body.shape().centre_of_mass()), wide(expected.local_com.to_array()), 2e-3);
        let inertia = glam::Mat3::from_cols_array(&expected.reconstruct_inertia_matrix().to_cols_array()).as_dmat3();
        assert!(DMat3::from_cols_array_2d(&body.inertia()).abs_diff_eq(inertia, 1e-2 * inertia.x_axis.x), "{body:?}");
    }
}

#[test]
fn hulls_take_untidy_clouds_and_refuse_the_rest() {
    let corners = |shape: jostle::Result<Shape>| {
        if let Ok(Shape::Hull(hull)) = shape { hull.vertices().len() } else { panic!("{shape:?}") }
    };
    let tilt = turn([1.0, 2.0, 3.0], 40.0);
    let dense = || lattice(9, 9, 0.125).map(|point| tilt * point.as_vec3() + 7.0);
    assert_eq!(corners(Shape::hull(dense().chain(dense()))), 8);
    near(Shape::hull(dense()).unwrap().volume(), 1.0, 1e-4);
    let prism = lattice(1, 64, 1.0).map(|point| {
        Quat::from_rotation_y(point.y as f32 * std::f32::consts::TAU / 32.0)
            * vec3(1.0, (point.y as f32 / 32.0).floor(), 0.0)
    });
    assert_eq!(corners(Shape::hull(prism)), 64);

    let mut random = fastrand::Rng::with_seed(1);
    let round: Vec<_> = (0..5000).map(|_| offset(&mut random, 1.0).normalize().as_vec3()).collect();
    // Within 1% of the ball's size.
    assert!(Shape::hull(round.clone()).unwrap().volume() > 0.97 * 4.0 / 3.0 * std::f64::consts::PI);
    assert_eq!(corners(Shape::simplified_hull(round.clone(), 64)), 64);
    assert!(Shape::simplified_hull(round, 64).unwrap().volume() > 3.6);
    for flat in [
        vec![],
        vec![Vec3::ONE; 9],
        lattice(4, 1, 1.0).map(|point| tilt * point.as_vec3()).collect(),
        vec![Vec3::NAN; 4],
    ] {
        assert!(matches!(Shape::hull(flat), Err(Error::InvalidValue { name: "points", .. })));
    }
    assert!(
        Shape::mesh([[Vec3::X; 3]]).is_err()
            && Shape::compound([]).is_err()
            && Shape::compound([Part::new(Shape::plane())]).is_err()
    );
}

fn cylinder_rolls_at_two_thirds(backend: Backend) {
    let tilt = turn([0.0, 0.0, 1.0], 12.0);
    let roller =
        dynamic(Shape::cylinder(0.3, 0.7), (tilt * Vec3::Y * 0.3).into()).with_rotation(turn([1.0, 0.0, 0.0], 90.0));
    let ramp = block([40.0, 1.0, 5.0], (tilt * Vec3::NEG_Y).as_dvec3()).with_rotation(tilt);
    near(
        backend.start(earth(), [ramp, roller]).run(90)[1].velocity.length(),
        1.5 * (2.0 * G / 3.0) * 12f64.to_radians().sin(),
        0.02,
    );
}

fn capsule_lies_in_a_groove(backend: Backend) {
    let lying = turn([1.0, 0.0, 0.0], 90.0);
    let rail =
        |x: f32| BodyDefinition::fixed(Shape::capsule(0.2, 1.0)).with_position([x, 0.0, 0.0]).with_rotation(lying);
    let mut trial = backend.start(
        earth(),
        [rail(-0.24), rail(0.24), dynamic(Shape::capsule(0.2, 0.6), [0.01, 0.4, 0.0]).with_rotation(lying)],
    );
    near(trial.run(150)[2].position.y, 0.32, 1e-3);
    at_most(trial.top_speed(20), 1e-3);
}

fn hulls_and_cylinders_stack(backend: Backend) {
    let shapes =
        [Shape::hull(cube_corners()).unwrap(), Shape::cylinder(0.6, 0.5), Shape::cylinder(0.55, 0.5), Shape::cube(0.5)];
    let level = |index: usize| {
        dynamic(shapes[index % 4].clone(), [0.0, 0.5 + index as f32, 0.0])
            .with_rotation(turn([0.0, 1.0, 0.0], 20.0 * index as f32))
    };
    let mut trial = backend.start(earth(), [floor()].into_iter().chain((0..8).map(level)));
    near_vector(trial.run(240)[8].position, [0.0, 7.5, 0.0], 0.02);
    at_most(trial.top_speed(20), 0.01);
}

fn compound_turns_about_its_centre_of_mass(backend: Backend) {
    let parts = [(Shape::cube(0.5), 1.0), (Shape::cuboid([1.5, 0.5, 0.5]), 5.0)]
        .map(|(shape, x)| Part::new(shape).with_position([x, 0.0, 0.0]));
    let body = dynamic(Shape::compound(parts).unwrap(), [0.0; 3]).with_angular_velocity([
        0.0,
        std::f32::consts::FRAC_PI_2,
        0.0,
    ]);
    near_vector(backend.start(space(), [body]).run(60)[0].position, [4.0, 0.0, 4.0], 1e-3);
}

fn all_shapes_come_to_rest_in_a_mesh_bowl(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(5);
    let bowl = mesh(sheet([12, 12], |x, z| vec3(x - 6.0, 0.2 * ((x - 6.0).powi(2) + (z - 6.0).powi(2)), z - 6.0)));
    let body = |point: DVec3| {
        dynamic(any_shape(&mut random), (point.as_vec3() + Vec3::Y * 3.0).into()).with_rolling_friction(0.02)
    };
    let mut trial = backend.start(earth(), [bowl].into_iter().chain(lattice(3, 3, 2.3).map(body)));
    for state in &trial.run(600)[1..] {
        assert!(state.position.y > 0.2 * (state.position.x.powi(2) + state.position.z.powi(2)) - 0.5, "{state:?}");
    }
    at_most(trial.overlap(), 0.01);
    at_most(trial.kinetic_energy() / 27.0, 0.05);
}

fn mesh_floor_has_no_bumps(backend: Backend) {
    // In the second floor no two triangles share their corners exactly.
    let welded = sheet([30, 14], |x, z| vec3(0.5 * x - 1.0, 0.0, 0.5 * z - 1.0));
    let loose = (0..)
        .zip(&welded)
        .map(|(index, corners)| corners.map(|corner| corner + Vec3::X * 2e-6 * (index % 7) as f32))
        .collect();
    for triangles in [welded, loose] {
        let floor = mesh(triangles).with_friction(0.0);
        for shape in [
            Shape::sphere(0.2),
            Shape::cube(0.2),
            Shape::cylinder(0.3, 0.2),
            Shape::hull(cube_corners().map(|corner| 0.4 * corner)).unwrap(),
        ] {
            let track = backend
                .start(earth(), [floor.clone(), dynamic(shape, [0.0, 0.2, 0.0]).with_linear_velocity([6.0, 0.0, 2.0])])
                .track(1, 100);
            track[10..].iter().for_each(|state| near_vector(state.velocity, [6.0, 0.0, 2.0], 0.05));
        }
    }
}

/// Small, fast bodies are aimed at the very corners and edges, from both sides.
fn mesh_seams_do_not_leak(backend: Backend) {
    let ridges = mesh(sheet([8, 8], |x, z| vec3(x - 4.0, 0.2 * (x % 2.0), z - 4.0)));
    let shapes = [Shape::sphere(0.03), Shape::cube(0.03), Shape::capsule(0.02, 0.03)];
    let shot = |(index, point): (usize, DVec3)| {
        let side = if index % 2 == 0 { 1.0 } else { -1.0 };
        dynamic(shapes[index % 3].clone(), point.as_vec3().with_y(2.0 * side).into())
            .with_linear_velocity(Vec3::NEG_Y * 70.0 * side)
            .with_friction(4.0)
    };
    let mut trial = backend.start(space(), lattice(9, 1, 0.5).enumerate().map(shot).chain([ridges]));
    for (index, state) in trial.run(4)[..81].iter().enumerate().filter(|(_, state)| state.position.x.abs() < 4.0) {
        let surface = 0.2 * (1.0 - ((state.position.x + 4.0) % 2.0 - 1.0).abs());
        assert_eq!(state.position.y > surface, index % 2 == 0, "{index}: {state:?}");
    }
}

fn turning_mesh_carries(backend: Backend) {
    let table = Shape::mesh(sheet([8, 8], |x, z| vec3(x - 4.0, 0.0, z - 4.0))).unwrap();
    let bodies =
        [BodyDefinition::kinematic(table).with_angular_velocity([0.0, 0.5, 0.0]), cube(0.25, [2.0, 0.25, 0.0])];
    let end = backend.start(earth(), bodies).run(120)[1];
    near_vector(end.velocity, 0.5 * DVec3::Y.cross(end.position), 0.02);
}

/// The rod's end that is near the floor rises, and its other end comes down on the next triangle.
fn turning_mesh_catches_a_rod_across_a_seam(backend: Backend) {
    let floor = Shape::mesh(sheet([2, 1], |x, z| vec3(x - 1.0, 0.0, 4.0 * z - 0.5))).unwrap();
    for spin in [-4.0, 4.0] {
        let rod = dynamic(Shape::capsule(0.025, 0.08), [0.026, 0.045, 0.0])
            .with_rotation(turn([0.0, 0.0, 1.0], 103.5))
            .with_linear_velocity([3.0, -1.6, 0.0])
            .with_angular_velocity([0.0, 0.0, spin - 28.0]);
        let floor = BodyDefinition::kinematic(floor.clone()).with_angular_velocity([0.0, 0.0, spin]);
        let mut trial = backend.start(space(), [floor, rod]);
        trial.run(1);
        at_most(trial.world.read_contact_summary().wait().unwrap().deepest_overlap.into(), 0.005);
    }
}

/// On a fast lift, one ball shoots another at a post, for which that had no contact.
fn moving_mesh_does_not_run_over_a_body_that_is_held_back(backend: Backend) {
    let deck = Shape::mesh(sheet([1, 1], |x, z| vec3(8.0 * x - 4.0, 0.0, 8.0 * z - 3.0))).unwrap();
    let riding = |body: BodyDefinition, speed: f32| body.with_linear_velocity([speed, 12.0, 0.0]).with_friction(0.0);
    let bodies = [
        riding(BodyDefinition::kinematic(deck), 0.0),
        riding(BodyDefinition::kinematic(Shape::cuboid([0.02, 1.0, 1.0])).with_position([0.3, 0.0, 0.0]), 0.0),
        riding(ball(0.05, [0.0, 0.05, 0.0]).with_restitution(1.0), 0.0),
        riding(ball(0.05, [-0.11, 0.05, 0.0]), 60.0),
    ];
    let end = backend.start(space(), bodies).run(1);
    at_most(end[2].position.x, 0.28);
    at_most(end[0].position.y - end[2].position.y, -0.024);
}

/// The deceleration is μ g m r² / (m r² + I). A kinematic floor gives a ball a manifold in place of a ball contact.
fn rolling_friction_stops_what_rolls(backend: Backend) {
    let rolling = |shape: Shape| {
        dynamic(shape, [0.0, 0.25, 0.0])
            .with_rotation(turn([1.0, 0.0, 0.0], 90.0))
            .with_linear_velocity([1.5, 0.0, 0.0])
            .with_angular_velocity([0.0, 0.0, -6.0])
    };
    let moving_floor = BodyDefinition::kinematic(Shape::plane());
    for (floor, shape, share) in [
        (floor(), Shape::sphere(0.25), 5.0 / 7.0),
        (moving_floor, Shape::sphere(0.25), 5.0 / 7.0),
        (floor(), Shape::cylinder(0.25, 0.4), 2.0 / 3.0),
    ] {
        let end = backend.start(earth(), [floor, rolling(shape).with_rolling_friction(0.15)]).run(150)[1];
        near(end.position.x, 1.5 * 1.5 / (2.0 * share * 0.15 * G), 0.02);
        at_most(end.velocity.length(), 1e-4);
    }
}

fn rolling_friction_holds_on_a_slope(backend: Backend) {
    let tilt = turn([1.0, 0.0, 1.0], 8.0);
    let mut trial = backend.start(
        earth(),
        [floor().with_rotation(tilt), ball(0.5, (tilt * Vec3::Y * 0.5).as_dvec3()).with_rolling_friction(0.16)],
    );
    let settled = trial.run(30)[1].position;
    near_vector(trial.run(200)[1].position, settled, 1e-4);
}
