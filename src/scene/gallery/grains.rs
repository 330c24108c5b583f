//! Things that pour, slide and tumble.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec3, Quat, Vec2, Vec3, vec2, vec3};

use super::piles::block;
use super::{ball, brick};
use crate::model::random::Random;
use crate::scene::Scene;
use crate::scene::generate::pour::Pour;
use crate::scene::runtime::script::Action;
use crate::{BodyDefinition, Result, Shape};

/// Triangles over a grid of points.
fn sheet([across, along]: [u32; 2], point: impl Fn(u32, u32) -> Vec3) -> Vec<[Vec3; 3]> {
    let cell =
        |index: u32| [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| point(index % across + x, index / across + y));
    (0..across * along).map(cell).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// An outline of radii and heights, turned about y.
fn vessel(outline: &[Vec2]) -> Vec<[Vec3; 3]> {
    sheet([48, outline.len() as u32 - 1], |segment, index| {
        Quat::from_rotation_y(TAU * (segment % 48) as f32 / 48.0) * outline[index as usize].extend(0.0)
    })
}

/// Fills an upright cylinder or a box about the body's position, as far as `count` bodies.
fn fill(
    scene: &mut Scene,
    body: &BodyDefinition,
    half_extents: Vec3,
    is_round: bool,
    sizes: [f64; 2],
    count: usize,
) -> Result<()> {
    let end = scene.bodies.len() + count;
    Pour::new(half_extents.as_dvec3(), is_round, sizes, 1).fill(body, &mut scene.bodies)?;
    scene.bodies.truncate(end);
    Ok(())
}

/// More balls make the board deeper.
pub fn galton(count: usize) -> Result<Scene> {
    const ROWS: i32 = 12;
    let (depth, pitch, bins) = ((count as f32 / 2000.0).max(0.45), 2.5, 20.0);
    let (half, top) = (7.5 * pitch, bins + 2.3 * ROWS as f32 + 2.0);
    let mut scene = Scene::stage([12.0, 33.0, 78.0 + depth], [0.0, 26.0, 0.0]);
    let peg = BodyDefinition::fixed(Shape::cylinder(0.6, depth))
        .with_rotation(Quat::from_rotation_x(FRAC_PI_2))
        .with_friction(0.0);
    for (row, column) in (0..ROWS).flat_map(|row| (0..15 - row % 2).map(move |column| (row, column))) {
        scene.add(peg.clone().with_position([
            (column as f32 - 7.0 + 0.5 * (row % 2) as f32) * pitch,
            top - 2.5 - 2.3 * row as f32,
            0.0,
        ]));
    }
    let smooth = |body: BodyDefinition| body.with_friction(0.0);
    scene.bodies.extend((0..14).map(|index| {
        smooth(block([(index as f32 - 6.5) * pitch, 0.5 * bins + 0.5, 0.0], [0.16, 0.5 * bins + 0.5, depth]))
    }));
    for side in [-1.0, 1.0] {
        scene.add(smooth(block([side * (half + 0.2), 0.5 * top, 0.0], [0.2, 0.5 * top, depth])));
        scene.add(smooth(block([0.0, 0.5 * top + 2.0, side * (depth + 0.2)], [half, 0.5 * top + 2.0, 0.2])));
    }
    // Drag makes a ball forget its last bounce, so that each peg is a fresh toss.
    let pattern = ball(0.3, [0.0, top + 2.2, 0.0])
        .with_linear_damping(6.5)
        .with_restitution(0.2)
        .with_linear_velocity([0.0, -8.0, 0.0]);
    let mut emitter = Pour::new(DVec3::new(0.8, 1.6, depth.into()), false, [1.0; 2], 2);
    (emitter.rate, emitter.count) = (60.0 * f64::from(depth), Some(count as u64));
    scene.script.emitters.push(emitter);
    scene.script.patterns.push(pattern);
    // The board is drawn large, and strong gravity gives it the pace of a small one.
    scene.settings = scene
        .settings
        .with_gravity([0.0, -90.0, 0.0])
        .with_time_step(1.0 / 80.0)
        .with_substeps(6)
        .with_restitution_threshold(2.0);
    Ok(scene)
}

/// A gate on a slope gives way, above a row of towers.
pub fn avalanche(count: usize) -> Result<Scene> {
    let size = (count as f32).cbrt().max(4.0);
    let mut scene = Scene::stage(vec3(4.2, 3.1, 5.9) * size, vec3(-0.9, 1.3, 0.0) * size);
    let tilt = Quat::from_rotation_z(-0.6);
    let on_slope = |along: f32, up: f32| tilt * vec3(-along, up, 0.0) * size;
    scene.add(
        block(on_slope(2.9, -0.05).into(), [3.1 * size, 0.05 * size, 1.7 * size])
            .with_rotation(tilt)
            .with_friction(0.15),
    );
    let gate = scene.add(block(on_slope(3.2, 0.5).into(), [0.03 * size, 0.5 * size, 1.7 * size]).with_rotation(tilt));
    scene.script.cues.push((0.8, Action::Remove(gate.to_bits())));
    let (across, along, mut random) = ((2.3 * size) as usize, (1.9 * size) as usize, Random(3));
    let towers = (across / 5).max(1);
    for (tower, level) in (0..towers).flat_map(|tower| (0..6).map(move |level| (tower, level))) {
        scene.add(brick(
            [0.6; 3],
            vec3(0.9 * size, 0.6 + 1.2 * level as f32, 5.0 * (tower as f32 - 0.5 * (towers - 1) as f32)),
        ));
    }
    for index in 0..count.saturating_sub(6 * towers) {
        let cell = vec3(
            -((index / across % along) as f32) - 0.6,
            (index / across / along) as f32 + 0.5,
            (index % across) as f32 - 0.5 * across as f32,
        );
        let (position, half) = (
            on_slope(3.25, 0.0) + tilt * cell * 1.08 + random.offset(0.03).as_vec3(),
            random.between(0.36, 0.5) as f32,
        );
        scene.add(if index % 3 == 0 {
            ball(half, position).with_angular_damping(0.5)
        } else {
            brick([half, 0.8 * half, half], position).with_rotation(tilt)
        });
    }
    Ok(scene)
}

/// A drum with six lifters.
pub fn drum(count: usize) -> Result<Scene> {
    let radius = 1.12 * (count as f32).cbrt().max(3.0);
    let (half, centre) = (0.42 * radius, Vec3::Y * 1.1 * radius);
    let mut scene = Scene::stage(vec3(1.3, 1.7, 3.4) * radius, centre);
    let mut triangles = vessel(&[vec2(0.0, -half), vec2(radius, -half), vec2(radius, half), vec2(0.0, half)]);
    for turn in (0..6).map(|lifter| Quat::from_rotation_y(TAU * lifter as f32 / 6.0)) {
        triangles.extend(sheet([1, 1], |out, up| {
            turn * vec3(radius * (0.8 + 0.2 * out as f32), half * (2.0 * up as f32 - 1.0), 0.0)
        }));
    }
    let shell = BodyDefinition::kinematic(Shape::mesh(triangles)?)
        .with_position(centre)
        .with_rotation(Quat::from_rotation_x(FRAC_PI_2));
    scene.add(shell.with_angular_velocity(Vec3::Z * 0.6 * (9.81 / radius).sqrt()));
    fill(
        &mut scene,
        &ball(0.5, centre - Vec3::Y * 0.1 * radius),
        vec3(0.7 * radius, 0.6 * radius, half),
        false,
        [0.7, 1.0],
        count,
    )?;
    Ok(scene)
}

pub fn hourglass(count: usize) -> Result<Scene> {
    let radius = 0.66 * (count as f32).cbrt().max(5.0);
    let (neck, cone, bulb) = ((0.24 * radius).max(2.4), 0.95 * radius, 1.05 * radius);
    let waist = cone + bulb;
    let mut scene = Scene::stage(vec3(1.1, 1.75, 3.3) * waist, Vec3::Y * waist);
    // A smooth swell from the neck to the bulb, and the same below.
    let swell = (0..=10)
        .map(|step| step as f32 / 10.0)
        .map(|share| vec2(neck + (radius - neck) * (0.5 - 0.5 * (PI * share).cos()), cone * share));
    let upper: Vec<_> = swell.chain([vec2(radius, waist)]).collect();
    let outline: Vec<_> =
        upper.iter().rev().map(|point| point.with_y(-point.y)).chain(upper[1..].iter().copied()).collect();
    scene.add(BodyDefinition::fixed(Shape::mesh(vessel(&outline))?).with_position(Vec3::Y * waist).with_friction(0.1));
    let grain = ball(0.5, Vec3::Y * (waist + cone + radius)).with_rolling_friction(0.08);
    fill(&mut scene, &grain, vec3(0.98 * radius, radius, 0.98 * radius), true, [0.8, 1.0], count)?;
    Ok(scene)
}

/// Rocks of twelve shapes, on a hillside with a gully.
pub fn rockfall(count: usize) -> Result<Scene> {
    let size = 5.0 * (count as f32).cbrt().max(4.0);
    let mut scene = Scene::stage(vec3(1.55, 1.05, 1.25) * size, vec3(-0.1, 0.32, 0.0) * size);
    let height = |x: f32, z: f32| {
        let hill = (0.5 - 0.5 * (PI * (0.45 - x).clamp(0.0, 1.7) / 1.7).cos())
            * (1.0 - z.powi(4))
            * ((x + 1.5) / 0.25).clamp(0.0, 1.0).sqrt();
        hill * (0.72
            + 0.45 * z * z
            + 0.035 * (11.0 * x + 3.0 * z).sin() * (9.0 * z).cos()
            + 0.015 * (23.0 * x).sin() * (19.0 * z + 1.0).sin())
    };
    let point = |across: u32, along: u32| {
        let (x, z) = (across as f32 / 40.0 - 1.5, along as f32 / 40.0 - 1.0);
        vec3(x, height(x, z) - 0.002, z) * size
    };
    scene.add(BodyDefinition::fixed(Shape::mesh(sheet([78, 80], point))?).with_friction(0.35));
    let mut random = Random(7);
    let mut rock = |_| {
        let stretch = DVec3::splat(0.85) + random.offset(0.25);
        Shape::hull((0..14).map(|_| (random.rotation() * DVec3::X * stretch).as_vec3()).collect::<Vec<_>>())
    };
    let shapes = (0..12).map(&mut rock).collect::<Result<Vec<_>>>()?;
    let side = (0.22 * size) as usize;
    for index in 0..count {
        let cell =
            Vec3::from([index / side % (side / 2), index / side / (side / 2), index % side].map(|part| part as f32));
        let position = vec3(-0.85, 0.8, -0.26) * size + 2.4 * cell;
        scene.add(
            BodyDefinition::dynamic(shapes[index % shapes.len()].clone())
                .with_position(position)
                .with_rotation(random.rotation().as_quat())
                .with_density(2600.0),
        );
    }
    Ok(scene)
}
