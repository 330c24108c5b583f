//! Mechanisms: ragdolls, a car and robot arms.

use glam::{Quat, Vec3, vec3};

use super::piles::block;
use super::{ball, brick};
use crate::model::random::Random;
use crate::scene::runtime::script::Action;
use crate::scene::{Scene, Viewpoint};
use crate::{BodyDefinition, BodyId, JointDefinition, Result, Shape};

/// The bodies of a ragdoll, and the links of an arm in `arms`.
const DOLL_PARTS: usize = 10;
const ARM_LINKS: usize = 6;

impl Scene {
    /// A figure 1.8 m tall that stands at `foot`, facing z before it is turned.
    fn add_ragdoll(&mut self, foot: Vec3, turn: Quat, velocity: Vec3) {
        let at = |x: f32, y: f32| foot + turn * vec3(x, y, 0.0);
        // Joints have no friction, so without damping a limb that dangles swings for a minute.
        let mut part = |half: [f32; 3], x: f32, y: f32| {
            self.add(
                brick(half, at(x, y))
                    .with_rotation(turn)
                    .with_linear_velocity(velocity)
                    .with_angular_damping(8.0)
                    .with_linear_damping(0.3),
            )
        };
        let cone = |bodies: [BodyId; 2], anchor: Vec3, axis: Vec3, swing: f32| {
            JointDefinition::ball(bodies, anchor)
                .with_axis(turn * axis)
                .with_limits(0.0, swing)
                .with_twist_limits(-0.5, 0.5)
        };
        let (trunk, head) = (part([0.18, 0.3, 0.1], 0.0, 1.2), part([0.1, 0.12, 0.1], 0.0, 1.66));
        let mut joints = vec![cone([trunk, head], at(0.0, 1.52), Vec3::Y, 0.6)];
        for side in [-1.0, 1.0] {
            let [arm, forearm] = [0.36, 0.68].map(|x| part([0.14, 0.06, 0.06], side * x, 1.42));
            let [thigh, shin] = [0.68, 0.26].map(|y| part([0.07, 0.19, 0.07], side * 0.1, y));
            joints.extend([
                cone([trunk, arm], at(side * 0.2, 1.42), side * Vec3::X, 2.2),
                JointDefinition::hinge([arm, forearm], at(side * 0.52, 1.42), turn * Vec3::Y * -side)
                    .with_limits(0.0, 2.2),
                cone([trunk, thigh], at(side * 0.1, 0.88), Vec3::NEG_Y, 1.1),
                JointDefinition::hinge([thigh, shin], at(side * 0.1, 0.47), turn * Vec3::X).with_limits(0.0, 2.2),
            ]);
        }
        self.joints.extend(joints.into_iter().map(|joint| joint.with_spring(0.0, 2.0)));
    }
}

/// They are thrown from the landing, a row at a time.
pub fn ragdolls(count: usize) -> Result<Scene> {
    let dolls = count.div_ceil(DOLL_PARTS);
    let across = (dolls as f32).sqrt().ceil() as usize;
    let (half_width, steps, rows) = (across as f32 + 0.5, 14, dolls.div_ceil(across) as f32);
    let size = (2.4 * half_width).max(12.0);
    let mut scene = Scene::stage(vec3(1.0, 0.75, 1.25) * size, vec3(0.0, 2.6, 0.5));
    for step in 0..steps {
        let (top, depth) = (0.35 * (steps - step) as f32, if step == 0 { 0.5 + 0.5 * rows } else { 0.2 });
        let front = 0.4 * (step - steps / 2) as f32;
        scene.bodies.push(block([0.0, 0.5 * top, front - depth], [half_width, 0.5 * top, depth]).with_friction(0.2));
    }
    let mut random = Random(1);
    for (row, column) in (0..dolls).map(|index| ((index / across) as f32, (index % across) as f32)) {
        let foot = vec3(2.0 * column + 1.0 - across as f32, 5.1 + 0.5 * row, -2.9 - 0.8 * row);
        let turn = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(random.between(-0.5, 0.5) as f32);
        scene.add_ragdoll(foot, turn, vec3(0.0, 0.5, 2.0 + 0.9 * row.sqrt() + 0.5 * row));
    }
    Ok(scene)
}

/// It sets off by itself, towards walls of crates.
pub fn car(count: usize) -> Result<Scene> {
    let mut scene = Scene::stage([-7.0, 5.0, 10.0], [2.0, 0.8, 0.0]);
    let chassis = brick([1.9, 0.3, 0.75], vec3(0.0, 0.7, 0.0)).with_mass(1100.0).with_centre_of_mass([0.0, -0.25, 0.0]);
    let chassis = scene.add(chassis);
    for (x, z) in [(1.3, 0.93), (1.3, -0.93), (-1.3, 0.93), (-1.3, -0.93)] {
        let hub = vec3(x, 0.42, z);
        let tyre = BodyDefinition::dynamic(Shape::cylinder(0.42, 0.15)).with_mass(25.0).with_friction(2.0);
        let wheel = scene.add(tyre.with_position(hub).with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z)));
        let joint = JointDefinition::wheel([chassis, wheel], hub, Vec3::NEG_Z, Vec3::Y)
            .with_suspension(35_000.0, 3500.0, [-0.1, 0.2])
            .with_motor(20.0, 700.0);
        scene.script.cues.push((5.0, Action::Drive(scene.joints.len() as u64, 0.0, 700.0)));
        scene.joints.push(if x > 0.0 { joint.with_steering(0.0, 5000.0) } else { joint });
    }
    let crates = count.saturating_sub(5).max(1);
    let width = ((crates as f32).sqrt() as usize).max(3);
    for index in 0..crates {
        let (column, layer, wall) = (index % width, index / width % 5, index / width / 5);
        let place = vec3(
            10.0 + 6.0 * wall as f32,
            0.25 + 0.5 * layer as f32,
            0.52 * (column as f32 - 0.5 * (width - 1) as f32),
        );
        scene.add(brick([0.25; 3], place).with_mass(4.0));
    }
    Ok(scene)
}

/// Four servos take a blade round and round: down behind the blocks, across the table, and up again.
pub fn robot_arm(count: usize) -> Result<Scene> {
    const ROUND_TIME: f64 = 6.0;
    const ROUNDS: usize = 50;
    let mut scene = Scene::stage([6.5, 6.0, 9.0], [1.2, 1.2, 0.0]);
    let mut carrier = scene.add(block([0.0, 0.4, 0.0], [0.6, 0.4, 0.6]));
    scene.bodies.push(block([2.9, 0.4, 0.0], [0.9, 0.4, 1.3]).with_friction(0.3));
    // Each link's half extents and centre, and its joint's anchor and axis. The arm starts bent over the table.
    let links = [
        ([0.35, 0.3, 0.35], vec3(0.0, 1.1, 0.0), vec3(0.0, 0.8, 0.0), Vec3::Y),
        ([0.16, 1.0, 0.16], vec3(0.0, 2.4, 0.0), vec3(0.0, 1.4, 0.0), Vec3::Z),
        ([1.0, 0.13, 0.13], vec3(1.0, 3.4, 0.0), vec3(0.0, 3.4, 0.0), Vec3::Z),
        ([0.9, 0.5, 0.06], vec3(2.0, 2.8, 0.0), vec3(2.0, 3.4, 0.0), Vec3::Z),
    ];
    // The targets through a round, each with the share of the round at which it is set. They keep the blade level.
    let lowered = |turn: f32| [turn, -0.643, 0.089, 0.554];
    let poses = [(0.0, [0.8, 0.0, 0.0, 0.0]), (0.18, lowered(0.8)), (0.4, lowered(-0.8)), (0.8, [-0.8, 0.0, 0.0, 0.0])];
    for (number, (half, centre, anchor, axis)) in links.into_iter().enumerate() {
        let link = scene.add(brick(half, centre).with_density(300.0));
        let servo = JointDefinition::hinge([carrier, link], anchor, axis).with_spring(2e6, 6e5).with_target(0.0);
        scene.joints.push(servo.with_motor(0.0, if number == 0 { 4000.0 } else { 20_000.0 }));
        for (round, (share, targets)) in (0..ROUNDS).flat_map(|round| poses.map(|pose| (round as f64, pose))) {
            scene.script.cues.push(((round + share) * ROUND_TIME, Action::Aim(number as u64, targets[number])));
        }
        carrier = link;
    }
    let side = (count.saturating_sub(links.len()).max(1) as f32 / 0.6).cbrt().ceil();
    let (pitch, across) = (1.5 / side, side as usize);
    for index in 0..count.saturating_sub(links.len()).max(1) {
        let cell =
            Vec3::from([index % across, index / across / across, index / across % across].map(|part| part as f32));
        let half = 0.48 * pitch.min(0.4);
        let place = vec3(2.15, 0.8, -0.75) + (cell + 0.5) * vec3(pitch, 2.0 * half, pitch);
        scene.add(brick([half; 3], place).with_density(100.0));
    }
    Ok(scene)
}

/// Side by side, from one post. They meet nothing.
pub fn arms(count: usize) -> Result<Scene> {
    let (mut scene, arms) = (Scene::default(), count.div_ceil(ARM_LINKS));
    let post =
        scene.add(BodyDefinition { kind: crate::BodyKind::Static, ..ball(0.01, [0.0; 3]) }.with_collision_groups(1, 0));
    let across = (arms as f32 / 4.0).sqrt().ceil() as usize;
    for shoulder in (0..arms).map(|arm| vec3(7.0 * (arm % across) as f32, 4.0, (arm / across) as f32)) {
        let mut carrier = post;
        for anchor in (0..ARM_LINKS).map(|link| shoulder + Vec3::X * 0.5 * link as f32) {
            let link = scene.add(brick([0.22, 0.08, 0.08], anchor + Vec3::X * 0.25).with_mass(3.0));
            scene.joints.push(JointDefinition::hinge([std::mem::replace(&mut carrier, link), link], anchor, Vec3::Z));
        }
    }
    let middle = vec3(3.5 * (across - 1) as f32, 2.5, 0.5 * arms.div_ceil(across) as f32);
    scene.viewpoint = Some(Viewpoint::new(middle + vec3(0.2, 0.45, 1.0) * (8.0 * across as f32 + 2.0), middle));
    Ok(scene)
}
