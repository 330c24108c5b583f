//! The scenes that benchmarks use, and the parts that other built-in scenes share with them.

use glam::{DVec3, Vec3};

use crate::model::random::Random;
use crate::scene::{Scene, Viewpoint};
use crate::{BodyDefinition, Shape};

pub fn block(centre: [f32; 3], half_extents: [f32; 3]) -> BodyDefinition {
    BodyDefinition::fixed(Shape::cuboid(half_extents)).with_position(centre)
}

/// Its top is at y = 0.
pub fn ground(half_width: f32) -> BodyDefinition {
    block([0.0, -1.0, 0.0], [half_width.max(200.0), 1.0, half_width.max(200.0)])
}

/// The ground and four walls 1 m thick, their inner faces at x and z = ±`inner`.
pub fn bin(inner: f32, height: f32) -> Vec<BodyDefinition> {
    let (at, wide, tall) = (inner + 0.5, inner + 1.0, height / 2.0);
    let walls = [-at, at]
        .into_iter()
        .flat_map(|at| [block([at, tall, 0.0], [0.5, tall, wide]), block([0.0, tall, at], [wide, tall, 0.5])]);
    std::iter::once(ground(wide)).chain(walls).collect()
}

/// The cells of a square block of at most `layers` layers, centred on the y axis, and the length of its side.
fn lattice(count: usize, layers: usize) -> (impl Iterator<Item = DVec3>, f32) {
    let side = (count as f64 / layers as f64).sqrt().ceil() as usize;
    let middle = (side as f64 - 1.0) / 2.0;
    let cell = move |index: usize| {
        DVec3::new((index % side) as f64 - middle, (index / side / side) as f64, (index / side % side) as f64 - middle)
    };
    ((0..count).map(cell), side as f32)
}

fn in_bin(inner: f32, height: f32, bodies: impl Iterator<Item = BodyDefinition>) -> Scene {
    let distance = inner.max(0.6 * height);
    let viewpoint = Viewpoint::new(Vec3::new(2.0, 1.7, 2.9) * distance, [0.0, 0.25 * height, 0.0]);
    Scene {
        bodies: bin(inner, 40.0).into_iter().chain(bodies).collect(),
        viewpoint: Some(viewpoint),
        ..Scene::default()
    }
}

/// Every other layer is shifted, so that the block collapses.
fn pile(pattern: &BodyDefinition, count: usize, layers: usize) -> Scene {
    let (cells, side) = lattice(count, layers);
    let body = |cell: DVec3| {
        let shift = 0.3 * (cell.y % 2.0);
        pattern.clone().with_precise_position(cell * DVec3::new(1.25, 1.1, 1.25) + DVec3::new(shift, 0.6, shift))
    };
    in_bin(side * 0.625 + 1.0, layers as f32, cells.map(body))
}

pub fn ball_pile(count: usize) -> Scene {
    pile(&BodyDefinition::dynamic(Shape::sphere(0.5)), count, 16)
}

pub fn ball_bounce(count: usize) -> Scene {
    pile(&BodyDefinition::dynamic(Shape::sphere(0.5)).with_restitution(0.5), count, 16)
}

pub fn box_pile(count: usize) -> Scene {
    pile(&BodyDefinition::dynamic(Shape::cube(0.5)), count, 8)
}

pub fn box_tumble(count: usize) -> Scene {
    let (cells, side) = lattice(count, 12);
    let mut random = Random(0);
    let body = |cell: DVec3| {
        let position = cell * 1.8 + DVec3::Y + random.offset(0.02) * DVec3::new(1.0, 0.0, 1.0);
        BodyDefinition::dynamic(Shape::cube(0.5))
            .with_precise_position(position)
            .with_rotation(random.rotation().as_quat())
    };
    in_bin(side * 0.9 + 0.5, 20.0, cells.map(body))
}

/// Above a base of 100, a pyramid would need more than the least effort, so more bodies make more pyramids.
pub fn pyramid(count: usize) -> Scene {
    let base = (((8.0 * count as f64 + 1.0).sqrt() - 1.0) / 2.0).ceil().min(100.0) as usize;
    let one = move |z: f32| {
        (0..base).flat_map(move |row| {
            (0..base - row).map(move |index| [index as f32 - (base - 1 - row) as f32 / 2.0, 0.5 + row as f32, z])
        })
    };
    let cubes = (0..).flat_map(|number| one(-3.0 * number as f32)).take(count);
    let bodies = cubes.map(|position| BodyDefinition::dynamic(Shape::cube(0.5)).with_position(position));
    let size = base.max(3) as f32;
    let viewpoint = Viewpoint::new(Vec3::new(0.7, 0.75, 1.95) * size, [0.0, 0.45 * size, 0.0]);
    let floor = ground((3 * count.div_ceil(5050)) as f32);
    Scene { bodies: std::iter::once(floor).chain(bodies).collect(), viewpoint: Some(viewpoint), ..Scene::default() }
}
