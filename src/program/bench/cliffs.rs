//! Loads that could be slow out of all proportion. Each is timed against a plain twin, the two taking turns.

use std::time::Instant;

use glam::Vec3;
use serde::Serialize;

use super::Arguments;
use crate::program::failure::Outcome;
use crate::scene::{BuiltIn, Run, Scene};
use crate::{BodyDefinition, BodyKind, Gpu, JointDefinition, Shape};

pub const HEADING: &str =
    "load                                         ms/step  its twin                           ms/step   ratio";
const WORLDS: u32 = 4096;
/// The steps of one turn.
const TURN: u32 = 2;

#[derive(Debug, Serialize)]
pub struct Cliff {
    load: &'static str,
    ms_per_step: f64,
    twin: &'static str,
    twin_ms_per_step: f64,
}

impl std::fmt::Display for Cliff {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { load, ms_per_step: ms, twin, twin_ms_per_step: twin_ms } = self;
        write!(formatter, "{load:<42} {ms:>9.2}  {twin:<32} {twin_ms:>9.2} {:>7.2}", ms / twin_ms)
    }
}

pub struct Case {
    pub load: &'static str,
    pub twin: &'static str,
    /// With the load or without, and with so many balls if it can be scaled.
    pub scene: fn(bool, usize) -> Outcome<Scene>,
    /// Takes steps with the load.
    pub advance: fn(&mut Run, u64) -> crate::Result<()>,
}

pub const fn case(load: &'static str, twin: &'static str, scene: fn(bool, usize) -> Outcome<Scene>) -> Case {
    Case { load, twin, scene, advance: Run::advance }
}

pub const CASES: [Case; 9] = [
    case("A dynamic tray under 3,600 balls", "A static tray", |moves, _| Ok(tray(60, moves, BodyKind::Static))),
    case("A dynamic tray under 14,400 balls", "A static tray", |moves, _| Ok(tray(120, moves, BodyKind::Static))),
    case("A dynamic tray under 14,400 balls", "A kinematic tray", |moves, _| Ok(tray(120, moves, BodyKind::Kinematic))),
    Case {
        advance: reset_and_step,
        ..case("4,096 jointed worlds, reset in each step", "Never reset", |_, _| Ok(arms()))
    },
    case("An emitter and a sink beside 4,096 balls", "The balls alone", |flows, _| stream(flows)),
    case("16,384 balls with events, and few contacts", "With no events", |has_events, _| watched(has_events)),
    case("4,096 crates, a pebble and a toy tower", "The crates alone", |has_toys, _| Ok(yard(has_toys))),
    case("4,096 worlds, one with a toy tower", "All with two crates", |has_tower, _| Ok(rooms(has_tower))),
    case("16,000 blocks welded into 16 buildings", "The same blocks loose", |is_welded, _| Ok(town(is_welded))),
];

impl Case {
    pub fn measure(&self, gpu: &Gpu, balls: usize, arguments: &Arguments) -> Outcome<Cliff> {
        let start = |has_load: bool| -> Outcome<Run> {
            let mut scene = (self.scene)(has_load, balls)?;
            scene.settings = scene.settings.with_sleep(false);
            let mut run = scene.start(Some(gpu))?;
            run.advance(arguments.warmup.into()).and_then(|()| run.world.wait())?;
            Ok(run)
        };
        let mut runs = [(start(true)?, self.advance, 0.0), (start(false)?, Run::advance, 0.0)];
        for done in (0..arguments.steps).step_by(TURN as usize) {
            for (run, advance, ms) in &mut runs {
                let clock = Instant::now();
                advance(run, TURN.min(arguments.steps - done).into()).and_then(|()| run.world.wait())?;
                *ms += 1e3 * clock.elapsed().as_secs_f64() / f64::from(arguments.steps);
            }
        }
        Ok(Cliff { load: self.load, ms_per_step: runs[0].2, twin: self.twin, twin_ms_per_step: runs[1].2 })
    }
}

fn scene_of(bodies: impl IntoIterator<Item = BodyDefinition>) -> Scene {
    let mut scene = Scene::default();
    scene.bodies.extend(bodies);
    scene
}

/// One layer of balls 0.1 m apart, at this height.
fn layer(side: u32, height: f32) -> impl Iterator<Item = BodyDefinition> {
    let at = move |index: u32| 1.1 * (index as f32 - 0.5 * (side - 1) as f32);
    let ball = BodyDefinition::dynamic(Shape::sphere(0.5));
    (0..side * side).map(move |index| ball.clone().with_position([at(index % side), height, at(index / side)]))
}

fn tray(side: u32, moves: bool, otherwise: BodyKind) -> Scene {
    let (kind, half) = (if moves { BodyKind::Dynamic } else { otherwise }, 0.6 * side as f32);
    let tray = BodyDefinition::new(kind, Shape::cuboid([half, 0.5, half])).with_position([0.0, 0.5, 0.0]);
    scene_of([BodyDefinition::fixed(Shape::plane()), tray].into_iter().chain(layer(side, 1.5)))
}

/// In each world, a post and an arm of three hinged links.
fn arms() -> Scene {
    let mut scene = Scene::default();
    for world in 0..WORLDS {
        scene.bodies.push(BodyDefinition::fixed(Shape::sphere(0.1)).with_world(world));
        for start in [0.0, 1.0, 2.0] {
            let link =
                BodyDefinition::dynamic(Shape::cuboid([0.45, 0.05, 0.05])).with_position([start + 0.5, 0.0, 0.0]);
            let bodies = [scene.bodies.len() - 1, scene.bodies.len()].map(Scene::id);
            scene.bodies.push(link.with_world(world));
            scene.joints.push(JointDefinition::hinge(bodies, [start, 0.0, 0.0], [0.0, 0.0, 1.0]));
        }
    }
    scene
}

/// Eighteen layers of three wooden blocks, which need four times the least effort.
fn toy_tower() -> impl Iterator<Item = BodyDefinition> {
    (0..54u8).map(|index| {
        let (across, y) = (0.025 * (f32::from(index % 3) - 1.0), 0.0075 + 0.015 * f32::from(index / 3));
        let (half, place) = match index / 3 % 2 {
            0 => ([0.0375, 0.0075, 0.012], [0.0, y, across]),
            _ => ([0.012, 0.0075, 0.0375], [across, y, 0.0]),
        };
        BodyDefinition::dynamic(Shape::cuboid(half)).with_position(place)
    })
}

fn crate_at(place: [f32; 3]) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::cube(0.5)).with_position(place)
}

/// The crates are in stacks of four.
fn yard(has_toys: bool) -> Scene {
    let place = |index: u16| {
        [3.0 + 1.5 * f32::from(index % 32), 0.5 + f32::from(index / 1024), 1.5 * f32::from(index / 32 % 32)]
    };
    let pebble = BodyDefinition::dynamic(Shape::sphere(0.002)).with_position([-1.0, 0.002, 0.0]);
    let toys = toy_tower().chain([pebble]).filter(|_| has_toys);
    scene_of((0..4096).map(place).map(crate_at).chain(toys).chain([BodyDefinition::fixed(Shape::plane())]))
}

fn rooms(has_tower: bool) -> Scene {
    scene_of((0..WORLDS).flat_map(|world| {
        let crates = [0.5, 1.5].map(|y| crate_at([0.0, y, 0.0]));
        let bodies = if has_tower && world == 0 { toy_tower().collect() } else { crates.to_vec() };
        bodies.into_iter().chain([BodyDefinition::fixed(Shape::plane())]).map(move |body| body.with_world(world))
    }))
}

/// Each building is ten blocks each way. Its welds can break.
fn town(is_welded: bool) -> Scene {
    let place = |index: usize| {
        let [x, y, z, building] = [index % 10, index / 10 % 10, index / 100 % 10, index / 1000];
        Vec3::from([x + 12 * (building % 4), y, z + 12 * (building / 4)].map(|part| part as f32 + 0.5))
    };
    let mut scene =
        scene_of((0..16_000).map(|index| crate_at(place(index).into())).chain([BodyDefinition::fixed(Shape::plane())]));
    let neighbours = (0..16_000).flat_map(|index| [1, 10, 100].map(|stride| (index, stride)));
    for (index, stride) in neighbours.filter(|&(index, stride)| is_welded && index / stride % 10 > 0) {
        let pair = [index - stride, index];
        scene.joints.push(
            JointDefinition::fixed(pair.map(Scene::id), place(pair[0]).midpoint(place(pair[1]))).with_break_force(1e6),
        );
    }
    scene
}

fn reset_and_step(run: &mut Run, steps: u64) -> crate::Result<()> {
    (0..steps)
        .try_for_each(|_| (0..WORLDS).try_for_each(|world| run.world.reset_world(world)).and_then(|()| run.step()))
}

fn stream(flows: bool) -> Outcome<Scene> {
    const STREAM: &str = "bodies = [
        { shape = 'sphere', radius = 0.5, position = [100, 6, 0], emit = { rate = 60, half_extents = [9, 1, 9] } },
        { shape = 'box', half_extents = [10, 1, 10], position = [100, 2, 0], kind = 'static', sink = true },
    ]";
    let mut scene = if flows { Scene::from_toml(STREAM)? } else { Scene::default() };
    scene.bodies.extend(BuiltIn::named("ball-pile")?.build(Some(4096))?.bodies);
    Ok(scene)
}

/// The balls float, and only a few touch a shelf.
fn watched(has_events: bool) -> Outcome<Scene> {
    let balls = layer(128, 1.0).map(|ball| ball.with_gravity_scale(0.0).with_contact_events(has_events));
    Ok(scene_of(balls.chain([BodyDefinition::fixed(Shape::cuboid([4.0, 0.5, 4.0]))])))
}
