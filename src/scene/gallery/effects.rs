//! Fracture, concave props, terrain and water.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::brick;
use super::piles::block;
use crate::model::random::Random;
use crate::scene::Scene;
use crate::{BodyDefinition, Field, Fracture, Result, Shape, Shards};

/// Of the building's grid, m.
const BAY: f32 = 4.0;
const STOREY: f32 = 3.0;

impl Scene {
    fn add_shards(&mut self, shards: &Shards, whole: &BodyDefinition) {
        let first = self.bodies.len();
        self.joints.extend(shards.welds(whole, |index| Self::id(first + index)));
        self.bodies.extend(shards.bodies(whole));
    }
}

/// Slabs lie on the capitals of columns. Charges go off at the feet of those, from one end to the other.
pub fn collapse(count: usize) -> Result<Scene> {
    let (count, storeys) = (count as f32, (0.42 * (count as f32).cbrt()).clamp(2.0, 8.0).floor());
    let deep = (0.6 * count / storeys / 50.0).sqrt().clamp(1.0, 11.0).floor();
    let wide = (count / storeys / deep / 50.0).clamp(1.0, 19.0).floor();
    // A slab has four times a column's shards.
    let columns = (wide + 1.0) * (deep + 1.0);
    let pieces = ((count / storeys - columns) / (4.0 * wide * deep + columns)).max(1.0);
    let (size, height) = ((BAY * wide).max(1.5 * STOREY * storeys), STOREY * storeys);
    let mut scene = Scene::stage(vec3(0.75, 0.5, 1.15) * size + Vec3::Z * 0.5 * BAY * deep, Vec3::Y * 0.36 * height);

    let concrete = |half: [f32; 3]| brick(half, Vec3::ZERO).with_density(2400.0).with_friction(0.7);
    let (shaft, slab) =
        (concrete([0.25, 0.5 * STOREY - 0.12, 0.25]), concrete([0.5 * BAY - 0.26, 0.13, 0.5 * BAY - 0.26]));
    let cuts = |whole: &BodyDefinition, pieces: f32, strength: f32| {
        (0..3).map(|seed| Fracture::new(pieces as u32, strength).with_seed(seed).cut(whole)).collect::<Result<Vec<_>>>()
    };
    let (shafts, slabs) = (cuts(&shaft, pieces, 1.2e6 * storeys)?, cuts(&slab, 4.0 * pieces, 5e6)?);
    let nodes = (0..=wide as usize).flat_map(|x| (0..=deep as usize).map(move |z| (x, z)));
    for (storey, (x, z)) in (0..storeys as usize).flat_map(|storey| nodes.clone().map(move |node| (storey, node))) {
        let foot = vec3(BAY * (x as f32 - 0.5 * wide), STOREY * storey as f32, BAY * (z as f32 - 0.5 * deep));
        let (top, variety) = (foot + Vec3::Y * STOREY, (x + 2 * z + storey) % 3);
        let column = shaft.clone().with_position(foot + Vec3::Y * (0.5 * STOREY - 0.12)).with_colour([226, 221, 210]);
        scene.add_shards(&shafts[variety], &column);
        scene.add(concrete([0.7, 0.12, 0.7]).with_position(top - Vec3::Y * 0.12).with_colour([70, 92, 122]));
        if x < wide as usize && z < deep as usize {
            let floor = slab.clone().with_position(top + vec3(0.5 * BAY, 0.13, 0.5 * BAY));
            scene.add_shards(&slabs[variety], &floor.with_colour([[214, 96, 54], [232, 160, 64]][storey % 2]));
        }
        if storey == 0 {
            let charge = Field::blast(foot + vec3(-0.4, 1.2, if 2 * z < deep as usize { 0.4 } else { -0.4 }), 2.0, 5e4);
            scene.fields.push(charge.with_times(0.5 + 0.15 * (wide - x as f32) as f64, f64::INFINITY));
        }
    }
    Ok(scene.seen_whole())
}

/// The triangles of a closed outline of radii and heights, turned about y.
pub fn lathe(outline: &[Vec2], sides: u32) -> Vec<[Vec3; 3]> {
    let at = |corner: usize, side: u32| {
        Quat::from_rotation_y(TAU * (side % sides) as f32 / sides as f32) * outline[corner % outline.len()].extend(0.0)
    };
    let quads = (0..outline.len()).flat_map(|corner| {
        (0..sides).map(move |side| [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(next, turn)| at(corner + next, side + turn)))
    });
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// With so many corners round its tube, and twice as many round its hole.
pub fn ring(radius: f32, tube: f32, corners: u32) -> Vec<[Vec3; 3]> {
    let outline =
        (0..corners).map(|corner| Vec2::X * radius + tube * Vec2::from_angle(TAU * corner as f32 / corners as f32));
    lathe(&outline.collect::<Vec<_>>(), 2 * corners)
}

/// A mug, a ring and a stool, about a metre across. The first and the last are shells that overlap.
fn props_to_pour() -> Result<[Shape; 3]> {
    let moved = |triangles: Vec<[Vec3; 3]>, turn: Quat, way: Vec3| {
        triangles.into_iter().map(move |corners| corners.map(|corner| turn * corner + way))
    };
    let rod =
        |radius: f32, height: f32| lathe(&[Vec2::ZERO, vec2(radius, 0.0), vec2(radius, height), vec2(0.0, height)], 16);
    let beaker = [[0.0, -0.4], [0.36, -0.4], [0.4, 0.4], [0.32, 0.4], [0.29, -0.31], [0.0, -0.31]].map(Vec2::from);
    let handle = moved(ring(0.17, 0.05, 8), Quat::from_rotation_x(0.25 * TAU), Vec3::X * 0.52);
    let legs = (0..3).flat_map(|leg| {
        moved(rod(0.07, 0.72), Quat::IDENTITY, Quat::from_rotation_y(TAU * leg as f32 / 3.0) * vec3(0.29, -0.4, 0.0))
    });
    let stool = moved(rod(0.42, 0.12), Quat::IDENTITY, Vec3::Y * 0.28).chain(legs);
    Ok([
        Shape::mesh(lathe(&beaker, 24).into_iter().chain(handle))?,
        Shape::mesh(ring(0.42, 0.13, 12))?,
        Shape::mesh(stool)?,
    ])
}

/// Places in layers of `side` by `side`, about the y axis.
fn layers(side: usize, pitch: f32, height: f32) -> impl Iterator<Item = Vec3> {
    let (middle, mut random) = (0.5 * (side - 1) as f32, Random(5));
    (0..).map(move |index: usize| {
        let cell = Vec3::from([index % side, index / side / side, index / side % side].map(|part| part as f32));
        (cell - vec3(middle, 0.0, middle)) * pitch + Vec3::Y * height + random.offset(0.04).as_vec3()
    })
}

pub fn props(count: usize) -> Result<Scene> {
    // Their convex pieces are found once.
    static SHAPES: LazyLock<Result<[Shape; 3]>> = LazyLock::new(props_to_pour);
    let (shapes, mut random) = (SHAPES.clone()?, Random(3));
    let side = (count as f32 / 8.0).sqrt().ceil().max(2.0);
    let mut scene = Scene::stage(vec3(0.9, 1.1, 1.5) * (side + 3.0), Vec3::Y * 4.5);
    for (index, place) in layers(side as usize, 1.7, 1.5).take(count).enumerate() {
        let body = BodyDefinition::dynamic(shapes[(index + index / 7) % 3].clone()).with_angular_damping(0.3);
        scene.add(body.with_position(place).with_rotation(random.rotation().as_quat()));
    }
    Ok(scene.seen_whole())
}

/// From 0 to 1, for a point within 1 of the middle along each axis.
pub fn mountain(point: Vec2) -> f32 {
    let ridges = (0..4).map(|octave| {
        let turned = Vec2::from_angle(1.1 * octave as f32).rotate(point) * 5.0 * 1.9f32.powi(octave);
        0.1 * (turned.x + turned.y.sin()).sin() * (turned.y + 1.0).cos() / 2.1f32.powi(octave)
    });
    let peak = (-4.5 * point.length_squared()).exp();
    0.06 + 0.75 * peak + (0.25 + peak) * ridges.sum::<f32>() + 0.1 * point.abs().max_element().powi(8)
}

pub fn terrain(count: usize) -> Result<Scene> {
    const HEIGHTS: usize = 129;
    let side = (count as f32 / 5.0).sqrt().ceil().max(3.0);
    let (reach, mut random) = (12.0 + 2.4 * side, Random(9));
    let mut scene = Scene::stage(vec3(1.0, 0.95, 1.45) * reach, Vec3::Y * 0.3 * reach);
    let place = |index: usize| vec2((index % HEIGHTS) as f32, (index / HEIGHTS) as f32) / 64.0 - 1.0;
    let heights: Vec<_> = (0..HEIGHTS * HEIGHTS).map(place).map(mountain).collect();
    let ground = Shape::heightfield(heights, HEIGHTS, vec3(2.0, 0.6, 2.0) * reach)?;
    scene.add(BodyDefinition::fixed(ground).with_colour([112, 138, 84]).with_friction(0.3));
    let shapes = [Shape::sphere(0.55), Shape::cylinder(0.42, 0.55), Shape::cube(0.42)];
    for (index, place) in layers(side as usize, 1.6, 0.6 * reach + 1.0).take(count).enumerate() {
        let body = BodyDefinition::dynamic(shapes[(index + index / 7) % 3].clone()).with_angular_damping(0.1);
        scene.add(body.with_position(place).with_rotation(random.rotation().as_quat()));
    }
    Ok(scene.seen_whole())
}

/// Each floats as deep as its density says, and a breeze carries those that stand out the most.
pub fn floating(count: usize) -> Result<Scene> {
    let side = (count as f32 / 3.0).sqrt().ceil().max(3.0);
    let (reach, mut random) = (1.5 * side + 1.0, Random(11));
    let mut scene = Scene::stage(vec3(1.0, 1.05, 1.75) * (reach + 2.0), Vec3::Y * 3.0);
    for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let half = Vec3::select(way.cmpeq(Vec3::ZERO), vec3(reach + 0.4, 2.0, reach + 0.4), Vec3::splat(0.2));
        scene.add(block((way * (reach + 0.2) + Vec3::Y * 2.0).into(), half.into()));
    }
    let kinds = [
        (Shape::cuboid([0.9, 0.12, 0.7]), 550.0, [206, 158, 96]),
        (Shape::sphere(0.5), 120.0, [232, 64, 44]),
        (Shape::capsule(0.28, 0.8), 650.0, [132, 86, 50]),
        (Shape::cube(0.42), 250.0, [240, 190, 50]),
        (Shape::cylinder(0.4, 0.55), 400.0, [24, 110, 170]),
        (Shape::cube(0.3), 2500.0, [90, 94, 100]),
    ];
    for (index, place) in layers(side as usize, 2.5, 4.5).take(count).enumerate() {
        let (shape, density, colour) = kinds[(index + index / 7) % kinds.len()].clone();
        let body = BodyDefinition::dynamic(shape).with_density(density).with_colour(colour);
        scene.add(body.with_position(place).with_rotation(random.rotation().as_quat()));
    }
    let pool = Field::water(3.0).with_region(Shape::cuboid([reach, 1.5, reach]), [0.0, 1.5, 0.0]);
    scene.fields = vec![pool, Field::wind([7.0, 0.0, 2.0])];
    Ok(scene.seen_whole())
}
