//! Bodies that are cut into welded shards.

use glam::{DMat3, DVec3, Vec3};
use jostle::{BodyDefinition, Event, Field, Fracture, Look, Primitive, Ray, Shape};

use crate::props::{box_at, cup};
use crate::support::*;

on_both!(pillar_stands_until_a_blast, bar_parts_at_about_its_strength);

fn hut() -> Shape {
    let walls = [-0.9, 0.9]
        .map(|at| [box_at([1.0, 1.0, 0.1], [0.0, 1.0, at]), box_at([0.1, 1.0, 1.0], [at, 1.0, 0.0])].concat());
    Shape::mesh([walls.concat(), box_at([1.2, 0.1, 1.2], [0.0, 2.1, 0.0])].concat()).unwrap()
}

#[test]
fn shards_fill_the_whole_and_move_as_it_did() {
    let wedge =
        Shape::hull([[0.0, 0.0, 0.0], [2.0, 0.1, 0.0], [0.1, 1.0, 0.1], [0.2, 0.1, 1.5], [1.0, 1.0, 1.0]]).unwrap();
    for (shape, margin) in [
        (Shape::cuboid([0.3, 1.5, 0.2]), 1e-4),
        (wedge, 1e-4),
        (hut(), 2e-3),
        (cup(), 0.02),
        (Shape::sphere(0.5), 0.04),
    ] {
        let whole =
            BodyDefinition::dynamic(shape).with_position([5.0, 1.0, 2.0]).with_rotation(turn([1.0, 2.0, 0.0], 50.0));
        let whole = whole.with_linear_velocity([1.0, 0.0, 0.0]).with_angular_velocity([0.0, 2.0, 1.0]);
        let shards = Fracture::new(150, 1e6).with_seed(4).cut(&whole).unwrap().bodies(&whole);
        assert!(shards.len() == 150 && shards.iter().all(|shard| Vec3::from(shard.centre_of_mass()).length() < 1e-5));
        near(shards.iter().map(BodyDefinition::volume).sum::<f64>() / whole.volume(), 1.0, margin);
        let [one, other] =
            [shards, vec![whole]].map(|bodies| Backend::Cpu.start(earth(), bodies).world.read_totals().wait().unwrap());
        near(one.mass / other.mass, 1.0, 1e-6);
        near(one.kinetic_energy / other.kinetic_energy, 1.0, margin);
        near(one.potential_energy / other.potential_energy, 1.0, margin);
    }
}

#[test]
fn shards_of_a_hut_leave_its_room_empty_and_do_not_overlap() {
    let whole = BodyDefinition::dynamic(hut());
    let mut trial = Backend::Cpu.start(earth(), Fracture::new(60, 1e6).cut(&whole).unwrap().bodies(&whole));
    at_most(trial.overlap(), 1e-3);
    let mut random = fastrand::Rng::with_seed(1);
    let ways: Vec<_> = (0..200).map(|_| offset(&mut random, 1.0).abs() * DVec3::new(1.0, 1.0, -1.0)).collect();
    let rays: Vec<_> = ways.iter().map(|way| Ray::new([0.0, 1.0, 0.0], way.as_vec3())).collect();
    for (hit, way) in trial.world.cast_rays(&rays).wait().unwrap().iter().zip(ways) {
        near(hit.unwrap().distance.into(), (DVec3::new(0.8, 1.0, 0.8) / way.normalize().abs()).min_element(), 0.02);
    }
}

#[test]
fn shards_share_out_the_look() {
    let shape = Shape::cuboid([1.0, 0.5, 0.25]);
    let mut skin = Primitive::of_triangles(shape.triangles());
    skin.texture_coordinates = skin.positions.iter().map(|&[x, y, _]| [x, y]).collect();
    skin.texture = Some([1, 2, 3].into());
    let whole = BodyDefinition::dynamic(shape).with_look(Look::new([skin]).unwrap());
    let mut area = 0.0;
    for shard in Fracture::new(30, 1e6).cut(&whole).unwrap().bodies(&whole) {
        let look = shard.look().unwrap();
        let volume: f64 = look
            .triangles()
            .map(|corners| DMat3::from_cols_array_2d(&corners.map(|own| wide(own).into())).determinant() / 6.0)
            .sum();
        near(volume / shard.volume(), 1.0, 0.03);
        for own in look.primitives().iter().filter(|own| own.texture.is_some()) {
            let at = |corner: u32| wide(own.positions[corner as usize]);
            area +=
                own.triangles.iter().map(|&[a, b, c]| (at(b) - at(a)).cross(at(c) - at(a)).length() / 2.0).sum::<f64>();
            near(f64::from(own.texture_coordinates[0][0]), at(0).x + shard.position()[0], 1e-5);
        }
    }
    near(area, 7.0, 0.01);
}

#[test]
fn fresh_faces_stay_within_a_look_that_is_smaller_than_its_shape() {
    let look = Look::new([Primitive::of_triangles(Shape::cuboid([0.5, 0.1, 0.5]).triangles())]).unwrap();
    let whole = cube(0.5, [0.0; 3]).with_look(look);
    let mut volume = 0.0;
    for shard in Fracture::new(20, 1e6).cut(&whole).unwrap().bodies(&whole) {
        // One that has no part of the look is drawn as a speck.
        let is_seen = |corners: &[DVec3; 3]| corners.iter().any(|corner| corner.length() > 1e-5);
        for corners in shard.look().unwrap().triangles().map(|corners| corners.map(wide)).filter(is_seen) {
            corners.iter().for_each(|corner| at_most((corner.y + shard.position()[1]).abs(), 0.101));
            volume += corners[0].dot(corners[1].cross(corners[2])) / 6.0;
        }
    }
    near(volume, 0.2, 0.005);
}

#[test]
fn what_cannot_be_cut_is_refused() {
    let cut = |pieces: u32, strength: f32, body: BodyDefinition| refused(Fracture::new(pieces, strength).cut(&body));
    assert_eq!([cut(0, 1.0, cube(1.0, [0.0; 3])), cut(u32::MAX, 1.0, cube(1.0, [0.0; 3]))], ["pieces"; 2]);
    assert_eq!(cut(5, f32::NAN, cube(1.0, [0.0; 3])), "strength");
    assert_eq!(cut(5, 1.0, cube(1.0, [0.0; 3]).with_centre_of_mass([0.0, -0.5, 0.0])), "centre_of_mass");
    assert_eq!([cut(5, 1.0, floor()), cut(5, 1.0, mesh(sheet([2, 2], |x, z| Vec3::new(x, 0.0, z))))], ["shape"; 2]);
}

fn breaks(trial: &mut Trial, steps: usize) -> usize {
    trial.run(steps);
    trial.world.take_events().unwrap().iter().filter(|event| matches!(event, Event::JointBroke { .. })).count()
}

fn pillar_stands_until_a_blast(backend: Backend) {
    let pillar = brick([0.3, 1.5, 0.3], [0.0, 1.5, 0.0]).with_density(2400.0);
    let mut trial = backend.start(earth(), [floor()]);
    trial.world.insert_shards(&Fracture::new(40, 7e5).cut(&pillar).unwrap(), &pillar).unwrap();
    let start = trial.run(0);
    assert_eq!(breaks(&mut trial, 30), 0);
    trial.run(0).iter().zip(start).for_each(|(state, start)| near_vector(state.position, start.position, 0.002));
    trial.world.add_field(Field::blast([0.0, 1.0, 0.0], 1.0, 4e4)).unwrap();
    assert!(breaks(&mut trial, 5) > 30);
}

/// Each half is pulled away from the other, shard by shard.
fn bar_parts_at_about_its_strength(backend: Backend) {
    let bar = brick([1.0, 0.2, 0.2], [0.0; 3]);
    let shards = Fracture::new(60, 1e6).with_seed(2).cut(&bar).unwrap();
    for (stress, parts) in [(0.25e6, false), (2e6, true)] {
        let mut trial = backend.start(space(), []);
        let ids = trial.world.insert_shards(&shards, &bar).unwrap();
        let bodies: Vec<_> = trial.world.bodies().map(|(_, body)| (body.position()[0].signum(), body.mass())).collect();
        let mut broken = 0;
        for _ in 0..12 {
            for (&id, &(side, mass)) in ids.iter().zip(&bodies) {
                let half: f64 = bodies.iter().filter(|other| other.0 == side).map(|other| other.1).sum();
                trial.world.apply_force(id, [(side * stress * 0.16 * mass / half) as f32, 0.0, 0.0]).unwrap();
            }
            broken += breaks(&mut trial, 1);
        }
        assert_eq!(broken > 0, parts, "{stress}");
    }
}
