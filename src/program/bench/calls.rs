//! Times the library's calls, each with the wait for its result. `scripts/breadth.py` sets them beside the other interfaces'.

use std::time::Instant;

use glam::{Vec3, vec3};
use serde::Serialize;

use crate::{BodyDefinition, BodyId, Cast, Change, Gpu, Ray, Region, Result, Settings, Shape, World};

pub const HEADING: &str = "call                                           bodies          ms";
pub const SIZES: [usize; 2] = [1000, 20_000];
/// With more, the terrain would have too many triangles.
pub const BODIES: std::ops::RangeInclusive<usize> = 100..=100_000;
/// Each time is the median of so many, after one that may compile kernels.
const REPEATS: usize = 5;
/// In so many steps the stacks fall asleep, and their passes are left out.
const SETTLING: u32 = 160;

#[derive(Debug, Serialize)]
pub struct Timed {
    call: &'static str,
    bodies: usize,
    ms: f64,
}

impl std::fmt::Display for Timed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:<44} {:>8} {:>11.3}", self.call, self.bodies, self.ms)
    }
}

struct Timer {
    bodies: usize,
    times: Vec<Timed>,
}

impl Timer {
    fn time<T>(&mut self, call: &'static str, mut work: impl FnMut() -> Result<T>) -> Result<()> {
        let mut once = || {
            let start = Instant::now();
            work().map(|_| 1e3 * start.elapsed().as_secs_f64())
        };
        once()?;
        let mut times = (0..REPEATS).map(|_| once()).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        self.times.push(Timed { call, bodies: self.bodies, ms: times[REPEATS / 2] });
        Ok(())
    }
}

fn step(world: &mut World) -> Result<()> {
    world.step().and_then(|()| world.wait())
}

/// Of one-metre cubes, in stacks of four.
fn places(count: usize) -> Vec<Vec3> {
    let side = count.div_ceil(4).isqrt();
    let place = |index: usize| vec3((index / 4 % side) as f32, 0.0, (index / 4 / side) as f32) * 1.5;
    (0..count).map(|index| place(index) + Vec3::Y * (0.5 + (index % 4) as f32)).collect()
}

fn stacks(gpu: &Gpu, places: &[Vec3]) -> Result<(World, Vec<BodyId>)> {
    let mut world = World::new(gpu, Settings::default())?;
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let cube = BodyDefinition::dynamic(Shape::cube(0.5));
    let ids = world.insert_batch(places.iter().map(|&place| cube.clone().with_position(place)))?;
    world.wait().map(|()| (world, ids))
}

/// It has about 26 triangles for each of so many bodies.
fn terrain(bodies: usize) -> Result<Shape> {
    let side = (13.1 * bodies as f64).sqrt().ceil() as u32;
    let corner = |x: u32, z: u32| vec3(x as f32, 0.3 * (0.2 * x as f32).sin() * (0.2 * z as f32).cos(), z as f32);
    let cell = |(x, z): (u32, u32)| {
        let [near, right, left, far] = [corner(x, z), corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)];
        [[near, left, right], [right, left, far]]
    };
    Shape::mesh((0..side * side).map(|index| (index % side, index / side)).flat_map(cell))
}

pub fn measure(gpu: &Gpu, bodies: usize) -> Result<Vec<Timed>> {
    let (mut timer, places) = (Timer { bodies, times: Vec::new() }, places(bodies));
    timer.time("Make a world", || stacks(gpu, &places))?;
    let (mut world, ids) = stacks(gpu, &places)?;
    on_stacks(&mut timer, &mut world, &places, &ids)?;
    timer.time("Make a terrain", || terrain(bodies))?;
    on_terrain(&mut timer, gpu, terrain(bodies)?)?;
    Ok(timer.times)
}

fn on_stacks(timer: &mut Timer, world: &mut World, places: &[Vec3], ids: &[BodyId]) -> Result<()> {
    let drifter = BodyDefinition::dynamic(Shape::sphere(0.5)).with_position([-9.0, 9.0, 0.0]).with_gravity_scale(0.0);
    world.insert(drifter.with_linear_velocity([-0.1, 0.0, 0.0]))?;
    (0..SETTLING).try_for_each(|_| world.step())?;
    timer.time("Step, with one body awake", || step(world))?;

    let starts: Vec<_> = places.iter().map(|&place| place + vec3(0.2, 9.0, 0.1)).collect();
    let rays: Vec<_> = starts.iter().map(|&start| Ray::new(start, Vec3::NEG_Y)).collect();
    let casts: Vec<_> = starts.iter().map(|&start| Cast::new(Shape::sphere(0.2), start, Vec3::NEG_Y)).collect();
    let regions: Vec<_> = places.iter().map(|&place| Region::new(Shape::sphere(0.7), place)).collect();
    timer.time("Cast one ray", || world.cast_rays(&rays[..1]).wait())?;
    timer.time("Cast a ray for each body", || world.cast_rays(&rays).wait())?;
    timer.time("Cast a ball for each body", || world.cast_shapes(&casts).wait())?;
    timer.time("Find overlaps for each body", || world.find_overlaps(&regions).wait())?;
    timer.time("Read the states", || world.read_states().wait())?;
    timer.time("Read the totals", || world.read_totals().wait())?;

    world.set_settings(world.settings().clone().with_sleep(false))?;
    timer.time("Step", || step(world))?;
    timer.time("Read the contacts", || world.read_contact_loads().wait())?;
    let force = |&id: &BodyId| (id, Change::Force([1.0, 0.0, 0.0]));
    timer.time("Push each body, and step", || world.change_batch(ids.iter().map(force)).and_then(|()| step(world)))?;
    timer.time("Checkpoint and roll back", || round_trip(world).and_then(|()| world.wait()))?;
    timer.time("Save", || world.to_bytes())?;
    let saved = world.to_bytes()?;
    timer.time("Resume", || World::from_bytes(world.gpu(), &saved)?.wait())?;
    let pose = |(&id, place): (&BodyId, &Vec3)| (id, Change::Pose(place.as_dvec3().into(), [0.0, 0.0, 0.0, 1.0]));
    timer.time("Set each pose", || world.change_batch(ids.iter().zip(places).map(pose)).and_then(|()| world.wait()))
}

fn round_trip(world: &mut World) -> Result<()> {
    world.checkpoint().and_then(|checkpoint| world.roll_back(&checkpoint))
}

/// A hundred balls lie on it.
fn on_terrain(timer: &mut Timer, gpu: &Gpu, terrain: Shape) -> Result<()> {
    let mut world = World::new(gpu, Settings::default().with_sleep(false))?;
    let ball = |place: Vec3| BodyDefinition::dynamic(Shape::sphere(0.4)).with_position(place + vec3(20.0, 0.5, 20.0));
    world.insert_batch(places(100).into_iter().map(ball).chain([BodyDefinition::fixed(terrain)]))?;
    (0..SETTLING).try_for_each(|_| world.step())?;
    timer.time("Step on it", || step(&mut world))?;
    timer.time("Checkpoint, roll back and step on it", || round_trip(&mut world).and_then(|()| step(&mut world)))
}
