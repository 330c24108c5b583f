//! Islands that need more than the least effort, each for a reason of its own.

use glam::DVec3;

use super::findings::{Finding, Ledger};
use super::steps::{compare_repeat, compare_step, reference_from};
use crate::{BodyDefinition, Gpu, JointDefinition, MaterialPair, Result, Settings, Shape, World};

/// Space repeats at this distance along x, m.
const SIDE: f64 = 10.0;
const STEPS: usize = 8;

fn body(shape: Shape, place: DVec3) -> BodyDefinition {
    BodyDefinition::dynamic(shape).with_precise_position(place)
}

/// A volley of beads that reaches a ball in the middle of the second step. Only the inner ones, which are in a crowd and
/// look no further than their first collision step, are aimed at it.
fn add_volley(world: &mut World, target: DVec3) -> Result<()> {
    let bead = |index: u32| {
        let place = 0.045 * (DVec3::new(0.0, f64::from(index % 4), f64::from(index / 4)) - 1.5);
        body(Shape::sphere(0.02), target + place.with_x(-0.2)).with_linear_velocity([6.0, 0.0, 0.0])
    };
    world.insert_batch((0..16).map(bead).chain([body(Shape::sphere(0.02), target)])).map(drop)
}

/// A lump that runs into a light ball, from which another hangs by a rod.
fn add_blow(world: &mut World, place: DVec3) -> Result<()> {
    let lump = body(Shape::sphere(0.3), place - DVec3::X * 0.43).with_mass(400.0).with_linear_velocity([3.0, 0.0, 0.0]);
    let places = [place, place + DVec3::X * 0.5];
    let [struck, tied] = places.map(|place| body(Shape::sphere(0.1), place));
    let ids = world.insert_batch([struck, tied, lump])?;
    world
        .insert_joint(JointDefinition::distance([ids[0], ids[1]], [[0.0; 3]; 2]).with_precise_anchors(places))
        .map(drop)
}

/// Columns of beads and of dice, and a load that lands on a hinged plate, and on a tray of many balls.
fn add_loads(world: &mut World) -> Result<()> {
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    for (shape, x) in [(Shape::sphere(0.005), 0.0), (Shape::cube(0.005), 1.0)] {
        world.insert_batch(
            (0..6).map(|level| body(shape.clone(), DVec3::new(x, 0.005 + 0.0097 * f64::from(level), 0.0))),
        )?;
    }
    let falling = |place| body(Shape::cube(0.3), place).with_linear_velocity([0.0, -1.0, 0.0]);
    let parts =
        [(0.5, 3.0), (0.1, 3.65)].map(|(half, x)| body(Shape::cuboid([half, 0.1, half]), DVec3::new(x, 0.1, 0.0)));
    let ids = world.insert_batch(parts.map(|part| part.with_mass(20.0)))?;
    world.insert_joint(JointDefinition::hinge([ids[0], ids[1]], [3.52, 0.1, 0.0], [0.0, 0.0, 1.0]))?;
    world.insert(falling(DVec3::new(3.0, 0.5, 0.0)))?;

    let cell = |index: u32| DVec3::new(f64::from(index % 9), 0.0, f64::from(index / 9)) * 0.22;
    world.insert_batch((0..81).map(|index| body(Shape::sphere(0.1), cell(index) + DVec3::new(-4.88, 0.1, -0.88))))?;
    world.insert(falling(DVec3::new(-4.0, 0.3, 0.0)).with_shape(Shape::cuboid([1.0, 0.1, 1.0]))).map(drop)
}

/// A ball that is jammed between two walls, under a lump that calls for more effort.
fn add_jam(world: &mut World, place: DVec3) -> Result<()> {
    let wall = |x: f64| BodyDefinition::fixed(Shape::cube(0.05)).with_precise_position(place + DVec3::X * x);
    let lump = body(Shape::sphere(0.1), place + DVec3::Y * 0.21).with_mass(400.0).with_linear_velocity([0.0, 0.5, 0.0]);
    world.insert_batch([wall(-0.146), wall(0.146), body(Shape::sphere(0.1), place), lump]).map(drop)
}

/// A lump lands on bonded balls, and another on bonded cubes.
async fn compare_bonded(gpu: &Gpu, ledger: &mut Ledger) -> Result<()> {
    let bond = MaterialPair::new("sticky", "sticky").with_adhesion(20.0);
    let mut device = World::new(gpu, Settings::default().with_pair(bond).with_max_substeps(8))?;
    device.insert(BodyDefinition::fixed(Shape::plane()))?;
    for (shape, x) in [(Shape::sphere(0.1), 0.0), (Shape::cube(0.1), 1.0)] {
        let level = |level: f64| body(shape.clone(), DVec3::new(x, 0.1 + 0.2 * level, 0.0)).with_material("sticky");
        device.insert_batch([
            level(0.0),
            level(1.0),
            level(2.05).with_mass(4000.0).with_linear_velocity([0.0, -3.0, 0.0]),
        ])?;
    }
    for _ in 0..2 {
        let mut reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, ledger).await?;
    }
    Ok(())
}

pub async fn under_strain(gpu: &Gpu) -> Result<Vec<Finding>> {
    let settings = Settings::default().with_periodic([Some([-SIDE, SIDE]), None, None]).with_max_substeps(32);
    let (mut device, mut ledger) = (World::new(gpu, settings)?, Ledger::default());
    add_loads(&mut device)?;
    add_jam(&mut device, DVec3::new(0.0, 3.0, -5.0))?;
    for (x, z) in [(0.0, 5.0), (SIDE + 0.02, 10.0)] {
        add_volley(&mut device, DVec3::new(x, 3.0, z))?;
        add_blow(&mut device, DVec3::new(x, 6.0, z))?;
    }
    for _ in 0..STEPS {
        let mut reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    compare_bonded(gpu, &mut ledger).await?;
    Ok(ledger.findings("under strain"))
}
