//! Weldments that land, are held, and break; a linkage; and a net that is stretched.

use glam::{DVec3, IVec3};

use super::findings::{Finding, Ledger};
use super::steps::{compare_repeat, compare_step, reference_from};
use crate::{BodyDefinition, BodyId, Gpu, JointDefinition, Result, Settings, Shape, World};

/// Of a block, m.
const WIDTH: f64 = 0.2;

fn body(shape: Shape, place: DVec3) -> BodyDefinition {
    BodyDefinition::dynamic(shape).with_precise_position(place)
}

fn shot(radius: f32, place: DVec3, velocity: [f32; 3]) -> BodyDefinition {
    body(Shape::sphere(radius), place).with_linear_velocity(velocity)
}

/// Blocks from the centre of the first, each joined to its neighbours by what `joint` gives for the two and their centres.
fn add_lattice(
    world: &mut World,
    (first, counts): (DVec3, IVec3),
    block: impl Fn(DVec3) -> BodyDefinition,
    joint: impl Fn([BodyId; 2], [DVec3; 2]) -> JointDefinition,
) -> Result<Vec<BodyId>> {
    let strides = IVec3::new(1, counts.x, counts.x * counts.y);
    let place = |index: i32| first + WIDTH * (index / strides % counts).as_dvec3();
    let ids = world.insert_batch((0..counts.element_product()).map(|index| block(place(index))))?;
    for (index, axis) in (0..counts.element_product()).flat_map(|index| (0..3).map(move |axis| (index, axis))) {
        if index / strides[axis] % counts[axis] > 0 {
            let pair = [index - strides[axis], index];
            world.insert_joint(joint(pair.map(|index| ids[index as usize]), pair.map(place)))?;
        }
    }
    Ok(ids)
}

fn weld(ids: [BodyId; 2], [one, other]: [DVec3; 2]) -> JointDefinition {
    JointDefinition::fixed(ids, one.midpoint(other).as_vec3())
}

fn add_weldments(world: &mut World, floor: BodyId) -> Result<()> {
    let block = |place| body(Shape::cube(0.1), place);
    // It lands on a corner, and two balls strike it at once.
    let lands = |place: DVec3| block(place).with_linear_velocity([0.3, -0.5 - place.x as f32, 0.0]);
    add_lattice(world, (DVec3::new(0.0, 0.11, 0.0), IVec3::splat(3)), lands, weld)?;
    let strikers = [0.0, 0.4].map(|x| shot(0.07, DVec3::new(x, 0.45, -0.2), [0.0, 0.0, 4.0]).with_restitution(0.7));
    world.insert_batch(strikers.into_iter().zip([1.0, 300.0]).map(|(ball, mass)| ball.with_mass(mass)))?;

    // It is held by one corner, and a chain hangs from another.
    let ids = add_lattice(world, (DVec3::new(3.0, 2.0, 0.0), IVec3::splat(3)), block, weld)?;
    world.insert_joint(JointDefinition::fixed([floor, ids[0]], [2.9, 2.0, 0.0]))?;
    let mut last = ids[2];
    for x in [3.65, 3.95, 4.25] {
        let link = world.insert(body(Shape::cuboid([0.1, 0.05, 0.05]), DVec3::new(x, 2.0, 0.0)))?;
        world.insert_joint(JointDefinition::ball(
            [std::mem::replace(&mut last, link), link],
            [x as f32 - 0.15, 2.0, 0.0],
        ))?;
    }

    world.modify(last, |weight| weight.with_mass(50.0).with_linear_velocity([1.0, 0.0, 0.0]))?;

    // A bullet takes a block out of a weak wall.
    let weak = |ids, places| weld(ids, places).with_break_force(2e3);
    add_lattice(world, (DVec3::new(6.0, 2.0, 0.0), IVec3::new(6, 6, 1)), block, weak)?;
    world.insert(shot(0.05, DVec3::new(6.4, 2.4, -0.2), [0.0, 0.0, 10.0]).with_mass(20.0)).map(drop)
}

/// A load lands on a plate that lies on the floor, with two hinges to its flap.
fn add_linkage(world: &mut World) -> Result<()> {
    let parts =
        [(0.5, -3.0), (0.1, -2.35)].map(|(half, x)| body(Shape::cuboid([half, 0.1, half]), DVec3::new(x, 0.1, 0.0)));
    let ids = world.insert_batch(parts.map(|part| part.with_mass(20.0)))?;
    for z in [-0.1, 0.1] {
        world.insert_joint(JointDefinition::ball([ids[0], ids[1]], [-2.48, 0.1, z]))?;
    }
    world.insert(body(Shape::cube(0.3), DVec3::new(-3.0, 0.5, 0.0)).with_linear_velocity([0.0, -1.0, 0.0])).map(drop)
}

/// It hangs by a corner, and has a weight at another.
fn add_net(world: &mut World, floor: BodyId) -> Result<()> {
    let knot = |place| body(Shape::sphere(0.05), place);
    let cord = |ids, places| JointDefinition::distance(ids, [[0.0; 3]; 2]).with_precise_anchors(places);
    let ids = add_lattice(world, (DVec3::new(0.0, 2.0, 4.0), IVec3::new(7, 7, 1)), knot, cord)?;
    world.modify(ids[0], |weight| weight.with_mass(300.0).with_linear_velocity([0.0, -2.0, 0.0]))?;
    world.insert_joint(JointDefinition::ball([floor, ids[42]], [0.0, 3.2, 4.0])).map(drop)
}

pub async fn on_a_site(gpu: &Gpu) -> Result<Vec<Finding>> {
    let (mut device, mut ledger) = (World::new(gpu, Settings::default().with_max_substeps(12))?, Ledger::default());
    let floor = device.insert(BodyDefinition::fixed(Shape::plane()))?;
    add_weldments(&mut device, floor)?;
    add_linkage(&mut device)?;
    add_net(&mut device, floor)?;
    for _ in 0..4 {
        let mut reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    Ok(ledger.findings("structures"))
}
