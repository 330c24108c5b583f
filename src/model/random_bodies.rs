//! A seeded crowd of bodies, on which the back ends are held against each other and against brute force.

use glam::{DVec3, Vec3};

use super::random::Random;
use super::{BodyDefinition, BodyKind, Part, Result, Shape};

/// A tilted floor, with all shapes a mesh of hills, and the rest of `count` bodies in a rough block above them.
pub fn random_bodies(count: usize, seed: u64, has_all_shapes: bool) -> Result<Vec<BodyDefinition>> {
    let mut random = Random(seed);
    let mut corner = |_| (random.rotation() * DVec3::X * 0.55).as_vec3();
    let rock = Shape::hull((0..16).map(&mut corner).collect::<Vec<_>>())?;
    let parts = [(Shape::sphere(0.25), -0.25), (Shape::cuboid([0.2, 0.15, 0.3]), 0.2)]
        .map(|(shape, x)| Part::new(shape).with_position([x, 0.0, 0.0]));
    let shared = [rock, Shape::compound(parts)?];
    let side = (count as f64).cbrt().ceil() as usize;
    let body = |index: usize| {
        let cell = DVec3::new((index % side) as f64, (index / side / side) as f64, (index / side % side) as f64);
        let size = if index % 97 == 50 { 1.2 } else { random.between(0.25, 0.5) };
        let half_extents = (DVec3::splat(size) + random.offset(0.1)).as_vec3();
        let shape = match random.between(0.0, if has_all_shapes { 10.0 } else { 6.0 }) as usize {
            0..3 => Shape::sphere(size as f32),
            3..6 => Shape::cuboid(half_extents),
            6 => Shape::capsule(0.6 * half_extents.x, 0.7 * half_extents.y),
            7 => Shape::cylinder(half_extents.x, half_extents.y),
            other => shared[other - 8].clone(),
        };
        let kind = [BodyKind::Static, BodyKind::Kinematic].get(index % 23).copied().unwrap_or(BodyKind::Dynamic);
        BodyDefinition::new(kind, shape)
            .with_precise_position(cell * 1.05 + random.offset(0.1) + DVec3::Y * 0.4)
            .with_rotation(random.rotation().as_quat())
            .with_linear_velocity(random.offset(if index % 31 == 7 { 25.0 } else { 2.0 }).as_vec3())
            .with_angular_velocity(random.offset(2.0).as_vec3())
            .with_friction(random.between(0.0, 1.0) as f32)
            .with_restitution(random.between(-2.0, 1.0).max(0.0) as f32)
            .with_rolling_friction(random.between(-0.5, 0.1).max(0.0) as f32)
            .with_linear_damping(random.between(-1.0, 1.0).max(0.0) as f32)
            .with_angular_damping(random.between(-1.0, 1.0).max(0.0) as f32)
    };
    let floor = BodyDefinition::fixed(Shape::plane()).with_rotation([0.002, 0.3, -0.003, 1.0]);
    let height = |x: usize, z: usize| Vec3::new(x as f32, 0.3 * (x as f32).sin() * (z as f32).cos(), z as f32);
    let hills = (0..side * side).map(|cell| (cell % side, cell / side)).flat_map(|(x, z)| {
        [[(x, z), (x, z + 1), (x + 1, z)], [(x + 1, z), (x, z + 1), (x + 1, z + 1)]]
            .map(|corners| corners.map(|(x, z)| height(x, z)))
    });
    let hills = has_all_shapes.then(|| Shape::mesh(hills)).transpose()?.map(BodyDefinition::fixed);
    Ok([floor].into_iter().chain(hills).chain((2..).map(body)).take(count).collect())
}
