//! Things that are built, and things that swing.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::piles::block;
use super::{ball, brick};
use crate::scene::Scene;
use crate::{JointDefinition, Result};

/// A round tower. More bodies make it wider, and then add walls within it.
pub fn wrecking_ball(count: usize) -> Result<Scene> {
    let layers = (count as f32).sqrt().clamp(2.0, 40.0) as usize;
    let walls = (count as f32 / 4000.0).sqrt().ceil() as usize;
    let (height, inner) =
        (0.5 * layers as f32, (count as f32 / (layers * walls) as f32 * 1.04 / TAU - 0.3 * walls as f32).max(1.3));
    let outer = inner + 0.6 * walls as f32;
    let size = height.max(1.6 * outer).max(5.0);
    let mut scene = Scene::stage(vec3(1.3, 1.05, 2.6) * size, vec3(-0.25, 0.6, 0.0) * size);
    for (wall, layer) in (0..walls).flat_map(|wall| (0..layers).map(move |layer| (wall, layer))) {
        let radius = inner + 0.6 * wall as f32 + 0.3;
        let bricks = (TAU * (radius - 0.25) / 1.02) as usize;
        for index in 0..bricks {
            let turn = Quat::from_rotation_y(TAU * (index as f32 + 0.5 * (layer % 2) as f32) / bricks as f32);
            scene.add(
                brick([0.5, 0.25, 0.25], turn * vec3(0.0, 0.25 + 0.5 * layer as f32, radius))
                    .with_rotation(turn)
                    .with_friction(0.6),
            );
        }
    }
    let (radius, pivot) = (0.2 * size, vec3(0.0, 1.35 * size, 0.0));
    // It passes well above the ground, or fallen bricks would wedge it.
    let centre = pivot + (pivot.y - radius - 1.2) * vec3(-0.98, -0.2, 0.0);
    let beam = scene.add(block(pivot.into(), [0.015 * size, 0.015 * size, 0.12 * size]));
    let wrecker = scene.add(ball(radius, centre).with_density(7800.0).with_linear_damping(0.08));
    scene.joints.push(JointDefinition::distance([beam, wrecker], [pivot, centre]));
    Ok(scene)
}

/// Spirals about one middle, which fall from the outside in.
pub fn dominoes(count: usize) -> Result<Scene> {
    const ARMS: usize = 6;
    // How far an arm moves out in a radian, which leaves 2.2 m between arms; and the way from one domino to the next.
    let (pitch, spacing) = (0.35 * ARMS as f32, 1.0);
    let outwards = |radius: &f32| Some(radius + spacing * pitch / radius.hypot(pitch));
    let radii: Vec<_> = std::iter::successors(Some(2.0), outwards).take(count.div_ceil(ARMS)).collect();
    let size = radii[radii.len() - 1] + 1.0;
    let mut scene = Scene::stage(vec3(0.0, 1.9, 2.6) * size, vec3(-0.12, -0.15, 0.0) * size);
    for (rank, arm) in (0..count).map(|index| (index / ARMS, index % ARMS)) {
        let radius = radii[radii.len() - 1 - rank];
        let turn = Quat::from_rotation_y((size - radius) / pitch + TAU * arm as f32 / ARMS as f32);
        let facing = turn * Quat::from_rotation_y(pitch.atan2(radius));
        let domino = brick([0.11, 0.9, 0.45], turn * vec3(0.0, 0.9, radius)).with_rotation(facing).with_friction(0.3);
        // The first of each arm is flicked over its front edge.
        let flick = if rank == 0 { 3.5 } else { 0.0 };
        let (forwards, spin) = (facing * Vec3::X * 0.9 * flick, facing * Vec3::NEG_Z * flick);
        scene.add(domino.with_linear_velocity(forwards).with_angular_velocity(spin));
    }
    Ok(scene)
}

pub fn cradle(_: usize) -> Result<Scene> {
    let mut scene = Scene::stage([3.0, 5.0, 13.5], [0.0, 2.9, 0.0]);
    let rails = [-1.5, 1.5].map(|z| (scene.add(block([0.0, 5.6, z], [3.2, 0.08, 0.08])), z));
    scene.bodies.extend(
        [[-3.2, -1.5], [-3.2, 1.5], [3.2, -1.5], [3.2, 1.5]].map(|[x, z]| block([x, 2.84, z], [0.08, 2.84, 0.08])),
    );
    for index in 0..5 {
        let top = vec3(1.002 * (index - 2) as f32, 5.6, 0.0);
        let centre = top + Quat::from_rotation_z(if index == 0 { -0.7 } else { 0.0 }) * vec3(0.0, -4.2, 0.0);
        let bob = scene.add(ball(0.5, centre).with_restitution(1.0).with_friction(0.0));
        scene.joints.extend(rails.map(|(rail, z)| JointDefinition::distance([rail, bob], [top.with_z(z), centre])));
    }
    scene.settings = scene.settings.with_restitution_threshold(0.02);
    Ok(scene)
}

/// Each block is welded to the one below it and the one beside it.
pub fn welded_wall(count: usize) -> Result<Scene> {
    let rows = (0.45 * count as f32).sqrt().clamp(2.0, 24.0) as usize;
    let columns = (count / rows).clamp(2, 80);
    let (height, width) = (rows as f32, columns as f32);
    let size = width.max(1.8 * height);
    let mut scene = Scene::stage(vec3(0.85, 0.42, 0.95) * size, vec3(0.0, 0.4 * height, -0.1 * size));
    for (wall, row) in (0..(count / (rows * columns)).max(1)).flat_map(|wall| (0..rows).map(move |row| (wall, row))) {
        for column in 0..columns {
            let centre = vec3(column as f32 - 0.5 * (width - 1.0), row as f32 + 0.5, -6.0 * wall as f32);
            let own = scene.bodies.len();
            let block = scene.add(brick([0.5, 0.5, 0.4], centre));
            let welds =
                [Some((if row == 0 { 0 } else { own - columns }, Vec3::Y)), (column > 0).then_some((own - 1, Vec3::X))];
            let weld = |(other, way): (usize, Vec3)| {
                JointDefinition::fixed([Scene::id(other), block], centre - 0.5 * way)
                    .with_break_force(4e5 + 2e4 * height)
            };
            scene.joints.extend(welds.into_iter().flatten().map(weld));
        }
    }
    for (x, arrival) in [(-0.25, 0.7), (0.2, 1.6), (0.0, 2.5)] {
        let (goal, velocity) = (vec3(x * width, 0.5 * height, 0.0), vec3(0.0, 0.0, -32.0));
        let shot = ball(0.11 * height + 0.3, goal - velocity * arrival).with_density(7800.0);
        scene.add(shot.with_linear_velocity(velocity + Vec3::Y * 4.905 * arrival));
    }
    Ok(scene)
}
