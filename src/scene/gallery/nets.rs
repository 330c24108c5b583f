//! Things that hang by many loops of joints.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::piles::block;
use super::{ball, brick};
use crate::scene::Scene;
use crate::{BodyDefinition, JointDefinition, Result, Shape};

/// Plates that are pinned to each other and to a frame. A tenth of the bodies are balls.
pub fn chain_mail(count: usize) -> Result<Scene> {
    let side = (0.9 * count as f32).sqrt().max(3.0) as usize;
    let (half, height) = (0.5 * side as f32, 0.45 * side as f32);
    let mut scene = Scene::stage(vec3(1.9, 2.2, 2.9) * half, vec3(0.0, 0.75, 0.0) * half);
    let rail = |turn: usize| {
        let turn = Quat::from_rotation_y(TAU / 4.0 * turn as f32);
        block((turn * vec3(0.0, height, half + 0.25)).into(), [half + 0.5, 0.2, 0.25]).with_rotation(turn)
    };
    let rails = [0, 1, 2, 3].map(|turn| scene.add(rail(turn)));
    scene.bodies.extend(
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|[x, z]| block([x * (half + 0.25), 0.5 * height, z * (half + 0.25)], [0.2, 0.5 * height, 0.2])),
    );
    // The net hangs slack from the start: a flat one could carry nothing without stretching.
    let point = |x: f32, z: f32| {
        vec3(
            x - half,
            height - 0.3 * half * (1.0 - (x / half - 1.0).powi(2)) * (1.0 - (z / half - 1.0).powi(2)),
            z - half,
        )
    };
    let first = scene.bodies.len();
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let (x, z) = (column as f32 + 0.5, row as f32 + 0.5);
        let normal = (point(x, z + 0.5) - point(x, z - 0.5)).cross(point(x + 0.5, z) - point(x - 0.5, z)).normalize();
        let plate = scene.add(
            brick([0.36, 0.07, 0.36], point(x, z))
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, normal))
                .with_density(4000.0)
                .with_angular_damping(0.5),
        );
        let behind = if row == 0 { rails[2] } else { Scene::id(first + (row - 1) * side + column) };
        let beside = if column == 0 { rails[3] } else { Scene::id(first + row * side + column - 1) };
        let pins = [
            Some((behind, x, z - 0.5)),
            Some((beside, x - 0.5, z)),
            (row + 1 == side).then_some((rails[0], x, z + 0.5)),
            (column + 1 == side).then_some((rails[1], x + 0.5, z)),
        ];
        scene
            .joints
            .extend(pins.into_iter().flatten().map(|(other, x, z)| JointDefinition::ball([other, plate], point(x, z))));
    }
    let across = (side / 4).max(1);
    for index in 0..count.saturating_sub(side * side).max(1) {
        let cell =
            Vec3::from([index % across, index / across / across, index / across % across].map(|part| part as f32));
        let sway = 0.3 * vec3(cell.y.sin(), 0.0, cell.y.cos());
        scene.add(
            ball(0.8, (cell - 0.5 * (across - 1) as f32).with_y(2.0 * cell.y) * 2.2 + sway + Vec3::Y * (height + 4.0))
                .with_density(300.0),
        );
    }
    Ok(scene)
}

/// Planks that are tied to each other at both sides, and to two piers.
pub fn rope_bridge(_: usize) -> Result<Scene> {
    const PLANKS: usize = 40;
    let (half, height, sag) = (9.0, 4.0, 1.2);
    let mut scene = Scene::stage([9.0, 8.0, 19.0], [0.0, 3.0, 0.0]);
    let piers = [-1.0, 1.0].map(|x| scene.add(block([x * (half + 1.0), 0.5 * height, 0.0], [1.0, 0.5 * height, 1.5])));
    let point = |number: usize| {
        let along = 2.0 * number as f32 / PLANKS as f32 - 1.0;
        vec3(half * along, height - sag * (1.0 - along * along), 0.0)
    };
    let plank = |number: usize| {
        let (from, to) = (point(number), point(number + 1));
        let turn = Quat::from_rotation_arc(Vec3::X, (to - from).normalize());
        scene.add(
            brick([0.2, 0.04, 1.2], from.midpoint(to)).with_rotation(turn).with_density(600.0).with_linear_damping(0.2),
        )
    };
    let row: Vec<_> = [piers[0]].into_iter().chain((0..PLANKS).map(plank)).chain([piers[1]]).collect();
    for (number, pair) in row.windows(2).enumerate() {
        scene.joints.extend([-1.1, 1.1].map(|z| JointDefinition::ball([pair[0], pair[1]], point(number).with_z(z))));
    }
    for (x, y) in [(-4.0, 5.0), (0.5, 9.0), (4.5, 16.0)] {
        scene.add(brick([0.45; 3], vec3(x, y, 0.0)).with_density(200.0).with_friction(0.8));
    }
    scene.add(ball(0.5, [-half - 0.5, height + 0.5, 0.0]).with_density(300.0).with_linear_velocity([1.5, 0.0, 0.0]));
    Ok(scene)
}

/// Knots on slack cords, tied round its edge.
pub fn net(count: usize) -> Result<Scene> {
    let side = (count as f32).sqrt().max(3.0) as usize + 2;
    let (pitch, size) = (0.25, 0.25 * (side - 1) as f32);
    let mut scene = Scene::stage(vec3(0.9, 1.05, 1.4) * size, vec3(0.0, 0.35, 0.0) * size);
    let corner = 0.5 * size * vec3(-1.0, 1.0, -1.0);
    let place = |index: usize| corner + pitch * vec3((index % side) as f32, 0.0, (index / side) as f32);
    let is_tied = |index: usize| [index % side, index / side].iter().any(|part| [0, side - 1].contains(part));
    let knot = |index: usize| {
        scene.add(match is_tied(index) {
            true => BodyDefinition::fixed(Shape::sphere(0.125)).with_position(place(index)),
            false => ball(0.08, place(index)).with_linear_damping(0.5),
        })
    };
    let knots: Vec<_> = (0..side * side).map(knot).collect();
    let cords = (0..side * (side - 1)).flat_map(|index| [[index, index + 1], [index, index + side]]);
    for pair in cords.filter(|pair| !pair.iter().all(|&knot| is_tied(knot))) {
        let cord = JointDefinition::distance(pair.map(|knot| knots[knot]), pair.map(place));
        scene.joints.push(cord.with_limits(-pitch, 0.05 * pitch));
    }
    for [x, z] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        scene.add(block([0.5 * size * x, 0.25 * size, 0.5 * size * z], [0.1, 0.25 * size, 0.1]));
    }
    for (x, y, z) in [(-0.2, 0.65, 0.1), (0.15, 0.9, -0.15), (0.05, 1.3, 0.2)] {
        scene.add(ball(0.3 + 0.03 * size, vec3(x, y, z) * size).with_density(100.0));
    }
    Ok(scene)
}
