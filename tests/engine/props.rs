//! Dynamic meshes, hulls of many corners, and shapes that change in play.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use glam::{DMat3, DVec3, Quat, Vec2, Vec3, vec3};
use jostle::{BodyDefinition, BodyKind, Cast, JointDefinition, Part, Ray, Region, Settings, Shape, World};

use crate::support::*;

on_both!(
    cup_holds_a_ball,
    ring_hangs_on_a_peg,
    saved_prop_goes_on_with_the_same_bits,
    body_keeps_its_origin_and_joints_through_a_new_shape,
    scaled_body_rests_at_its_new_size,
    mesh_becomes_dynamic_in_play,
    hull_is_cast_and_searched,
    hit_gives_its_triangle_or_part,
);

pub fn lathe(outline: &[[f32; 2]]) -> Vec<[Vec3; 3]> {
    sheet([outline.len() as i32, 32], |corner, side| {
        Quat::from_rotation_y(TAU * (side % 32.0) / 32.0)
            * Vec2::from(outline[corner as usize % outline.len()]).extend(0.0)
    })
}

pub fn cup() -> Shape {
    Shape::mesh(lathe(&[[0.0, 0.0], [0.1, 0.0], [0.1, 0.2], [0.08, 0.2], [0.08, 0.02], [0.0, 0.02]])).unwrap()
}

pub fn box_at(half: [f32; 3], centre: [f32; 3]) -> Vec<[Vec3; 3]> {
    let moved = |corners: [[f32; 3]; 3]| corners.map(|corner| Vec3::from(corner) + Vec3::from(centre));
    Shape::cuboid(half).triangles().into_iter().map(moved).collect()
}

fn prop(triangles: Vec<[Vec3; 3]>) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::mesh(triangles).unwrap())
}

fn cup_holds_a_ball(backend: Backend) {
    let cup = BodyDefinition::dynamic(cup()).with_position([0.0, 0.05, 0.0]);
    near(cup.mass(), 16e3 * (PI / 16.0).sin() * (0.01 * 0.2 - 0.0064 * 0.18), 1e-5);
    let states = backend.start(earth(), [floor(), cup, ball(0.05, [0.01, 0.4, 0.0])]).run(70);
    near(states[1].position.y, 0.0, 0.002);
    near(states[2].position.y, 0.07, 0.003);
}

fn ring_hangs_on_a_peg(backend: Backend) {
    let tube: Vec<_> =
        (0..12).map(|index| (Vec2::X * 0.2 + 0.03 * Vec2::from_angle(TAU * index as f32 / 12.0)).into()).collect();
    let upright = turn([1.0, 0.0, 0.0], 90.0);
    let ring = prop(lathe(&tube)).with_rotation(upright).with_linear_damping(3.0).with_angular_damping(3.0);
    let peg = BodyDefinition::fixed(Shape::capsule(0.02, 0.5)).with_rotation(upright);
    near(backend.start(earth(), [peg, ring]).run(120)[1].position.y, -0.15, 0.006);
}

#[test]
fn mesh_as_artists_leave_it_weighs_what_its_solid_does() {
    let whole = || box_at([0.5, 0.2, 0.3], [1.0, 2.0, 3.0]);
    let solid = BodyDefinition::dynamic(Shape::cuboid([0.5, 0.2, 0.3]));
    let flipped = |every: usize| {
        let flip = |(index, [a, b, c]): (usize, [Vec3; 3])| if index % every == 0 { [b, a, c] } else { [a, b, c] };
        whole().into_iter().enumerate().map(flip).collect()
    };
    let halves = [box_at([0.4, 0.2, 0.3], [0.9, 2.0, 3.0]), box_at([0.3, 0.2, 0.3], [1.2, 2.0, 3.0])].concat();
    let buried = [whole(), box_at([0.1; 3], [1.2, 2.0, 3.0])].concat();
    for (triangles, margin) in [
        (whole(), 1e-5),
        (flipped(1), 1e-5),
        (flipped(3), 1e-5),
        (whole().split_off(2), 1e-5),
        (halves, 2e-3),
        (buried, 2e-3),
    ] {
        let body = prop(triangles);
        near(body.mass() / solid.mass(), 1.0, margin);
        near_vector(wide(body.centre_of_mass()), [1.0, 2.0, 3.0], margin);
        let [found, wanted] = [&body, &solid].map(|body| DMat3::from_cols_array_2d(&body.inertia()));
        assert!(found.abs_diff_eq(wanted, margin * 2.0 * wanted.y_axis.y), "{found}");
    }
    let cavity = box_at([0.1; 3], [1.0, 2.0, 3.0]).into_iter().map(|[a, b, c]| [b, a, c]);
    near(prop(whole().into_iter().chain(cavity).collect()).mass(), solid.mass() - 8.0, 0.01);
}

#[test]
fn pieces_are_few_and_any_mesh_has_some() {
    let pieces = |triangles: Vec<[Vec3; 3]>| {
        let Shape::Mesh(mesh) = Shape::mesh(triangles).unwrap() else { panic!() };
        mesh.pieces().unwrap().parts().len()
    };
    assert_eq!(pieces(box_at([0.5, 0.2, 0.3], [0.0; 3])), 1);
    assert!(pieces([box_at([0.5, 0.1, 0.1], [0.0; 3]), box_at([0.1, 0.4, 0.1], [0.4, 0.4, 0.0])].concat()) <= 4);
    let mut random = fastrand::Rng::with_seed(1);
    for (count, size) in [(1, [1.0; 3]), (2, [1.0, 0.0, 1.0]), (3, [1e-3; 3]), (8, [300.0, 0.01, 1.0]), (20, [1.0; 3])]
    {
        let soup = (0..count).map(|_| [(); 3].map(|()| offset(&mut random, 1.0).as_vec3() * Vec3::from(size)));
        let body = prop(soup.collect());
        assert!(body.validate().is_ok() && body.mass() > 0.0, "{count}");
    }
}

#[test]
fn hull_of_many_corners_is_within_a_hundredth_of_its_width() {
    let mut random = fastrand::Rng::with_seed(2);
    for half in [Vec3::ONE, vec3(0.6, 0.3, 0.5), vec3(2.0, 0.1, 0.1)] {
        let points: Vec<_> = (0..5000).map(|_| offset(&mut random, 1.0).normalize().as_vec3() * half).collect();
        let hull = Shape::hull(points.clone()).unwrap();
        let corners: Vec<_> = hull.triangles().into_iter().flatten().map(Vec3::from).collect();
        for direction in (0..500).map(|_| offset(&mut random, 1.0).normalize().as_vec3()) {
            let [whole, kept] =
                [&points, &corners].map(|own| greatest(own.iter().map(|point| point.dot(direction).into())));
            at_most(whole - kept, 0.02 * f64::from(half.max_element()));
        }
        near(hull.volume() / (4.0 / 3.0 * PI * f64::from(half.element_product())), 1.0, 0.012);
    }
}

fn saved_prop_goes_on_with_the_same_bits(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(3);
    let rock = Shape::hull((0..300).map(|_| offset(&mut random, 1.0).normalize().as_vec3() * 0.1).collect::<Vec<_>>())
        .unwrap();
    let cup = BodyDefinition::dynamic(cup()).with_rotation(turn([1.0, 0.0, 1.0], 40.0)).with_colour([1, 2, 3]);
    let small = cup.scaled(0.5).unwrap().with_position([0.0, 0.4, 0.0]);
    let bodies = [
        floor(),
        cup.with_position([0.0, 0.1, 0.0]),
        small,
        BodyDefinition::dynamic(rock).with_position([0.3, 0.2, 0.0]),
    ];
    let mut trial = backend.start(earth(), bodies.clone());
    trial.run(10);
    let world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    assert!(world.bodies().map(|(_, body)| body).eq(&bodies) && bodies[2].look().is_some());
    assert_eq!(Trial { world, ids: Vec::new() }.run(15), trial.run(15));
}

fn body_keeps_its_origin_and_joints_through_a_new_shape(backend: Backend) {
    let mut trial = backend.start(earth(), [block([0.1; 3], [0.0, 3.0, 0.0]), cube(0.1, [1.0, 3.0, 0.0])]);
    let [post, bob] = trial.ids[..] else { panic!() };
    let hinge =
        trial.world.insert_joint(JointDefinition::hinge([post, bob], [0.0, 3.0, 0.0], [0.0, 0.0, 1.0])).unwrap();
    let before = trial.run(12)[1];
    let (angle, revision) = (trial.world.read_joint(hinge).wait().unwrap().coordinate, trial.world.revision());
    let wedge = Shape::hull([[0.0, 0.0, 0.0], [0.6, 0.1, 0.0], [0.1, 0.4, 0.1], [0.2, 0.1, 0.5]]).unwrap();
    trial.world.modify(bob, |body| body.with_shape(wedge.clone())).unwrap();
    let after = trial.run(0)[1];
    near_vector(after.position, before.position, 1e-5);
    near_vector(
        after.velocity,
        before.velocity + before.spin.cross(before.rotation * wide(wedge.centre_of_mass())),
        1e-4,
    );
    assert!(after.rotation.abs_diff_eq(before.rotation, 1e-5) && trial.world.revision() != revision);
    near(trial.world.read_joint(hinge).wait().unwrap().coordinate.into(), angle.into(), 1e-5);
    for state in trial.track(1, 40) {
        near_vector(state.position - state.rotation * DVec3::X, [0.0, 3.0, 0.0], 1e-3);
    }
}

fn scaled_body_rests_at_its_new_size(backend: Backend) {
    let mut trial =
        backend.start(Settings::default(), [floor(), cube(0.5, [0.0, 0.5, 0.0]), cube(0.2, [0.0, 1.2, 0.0])]);
    trial.run(50);
    assert_eq!(trial.world.report().asleep, 2);
    trial.world.scale(trial.ids[1], 0.6).unwrap();
    near(trial.world.definition(trial.ids[1]).unwrap().mass(), 216.0, 1e-3);
    near(trial.run(60)[2].position.y, 0.8, 0.005);
    assert_eq!(refused(trial.world.scale(trial.ids[1], -1.0)), "scale");
}

fn mesh_becomes_dynamic_in_play(backend: Backend) {
    let mut trial = backend.start(earth(), [floor(), mesh(box_at([0.5; 3], [0.0, 1.0, 0.0]))]);
    trial.world.set_kind(trial.ids[1], BodyKind::Dynamic).unwrap();
    near_vector(trial.run(60)[1].position, [0.0, -0.5, 0.0], 0.003);
    trial.world.set_kind(trial.ids[1], BodyKind::Static).unwrap();
    near_vector(trial.run(1)[1].position, [0.0, -0.5, 0.0], 0.003);
}

fn hull_is_cast_and_searched(backend: Backend) {
    let mut trial = backend.start(earth(), [floor(), block([0.5; 3], [5.0, 0.5, 0.0])]);
    // Its origin is outside it, and its tip is 0.7 below that.
    let spike = Shape::hull([[0.3, -0.7, 0.0], [0.0, -0.2, 0.2], [0.6, -0.2, 0.2], [0.3, -0.2, -0.3]]).unwrap();
    let casts = [0.0, 4.6].map(|x| Cast::new(spike.clone(), [x, 3.0, 0.0], [0.0, -1.0, 0.0]));
    for (hit, height) in trial.world.cast_shapes(&casts).wait().unwrap().into_iter().zip([0.0, 1.0]) {
        near(hit.unwrap().distance.into(), 2.3 - height, 1e-3);
        near(hit.unwrap().point[1].into(), height, 1e-3);
    }
    let regions = [1.69, 1.71].map(|y| Region::new(spike.clone(), [4.6, y, 0.0]));
    assert_eq!(trial.world.find_overlaps(&regions).wait().unwrap(), [vec![trial.ids[1]], vec![]]);
    assert_eq!(refused(trial.world.cast_shapes(&[Cast::new(cup(), [0.0; 3], [1.0; 3])]).wait()), "shape");
}

fn hit_gives_its_triangle_or_part(backend: Backend) {
    let triangles = sheet([5, 4], |x, z| vec3(x, 0.0, z));
    let row = (0..5).map(|index| Part::new(Shape::cube(0.4)).with_position([index as f32, 0.0, 10.0]));
    let bodies =
        [mesh(triangles.clone()), BodyDefinition::fixed(Shape::compound(row).unwrap()), cube(0.5, [0.0, 0.0, 20.0])];
    let centres = triangles.iter().map(|[a, b, c]| (a + b + c) / 3.0);
    let centres = centres.chain((0..5).map(|index| vec3(index as f32, 0.0, 10.0))).chain([Vec3::Z * 20.0]);
    let (rays, casts): (Vec<_>, Vec<_>) = centres
        .map(|centre| {
            (Ray::new(centre + Vec3::Y, Vec3::NEG_Y), Cast::new(Shape::sphere(0.05), centre + Vec3::Y, Vec3::NEG_Y))
        })
        .unzip();
    let (mut trial, wanted) = (backend.start(space(), bodies), (0..40).chain(0..5).map(Some).chain([None]));
    assert!(trial.world.cast_rays(&rays).wait().unwrap().iter().map(|hit| hit.unwrap().part).eq(wanted.clone()));
    assert!(trial.world.cast_shapes(&casts).wait().unwrap().iter().map(|hit| hit.unwrap().part).eq(wanted));
}
