//! Blows that land together or pass along a row, beside what a step that is run again for them must leave as it was.

use glam::DVec3;

use super::findings::{Finding, Ledger};
use super::steps::{compare_repeat, compare_step, reference_from};
use crate::{BodyDefinition, Gpu, JointDefinition, MaterialPair, Result, Settings, Shape, World};

const STEPS: usize = 3;

fn body(shape: Shape, [x, y, z]: [f64; 3]) -> BodyDefinition {
    BodyDefinition::dynamic(shape).with_precise_position(DVec3::new(x, y, z))
}

/// A row of balls that is struck in the second step, a slow ball against a wall, and planks that land on two trestles: one whole, and one hinged.
fn add_blows(world: &mut World) -> Result<()> {
    let ball = |x: f64, z: f64| body(Shape::sphere(0.1), [x, 3.0, z]).with_restitution(0.9);
    let row = (0..12).map(|index| ball(0.2 * f64::from(index), 0.0));
    world.insert_batch(row.chain([ball(-0.27, 0.0).with_linear_velocity([3.0, 0.0, 0.0])]))?;
    let wall = BodyDefinition::fixed(Shape::cuboid([0.1, 1.0, 0.5])).with_position([0.201, 3.0, 2.0]);
    let pushed = world.insert_batch([ball(0.0, 2.0).with_linear_velocity([0.2, 0.0, 0.0]), wall])?[0];
    world.apply_force(pushed, [40.0, 0.0, 0.0])?;

    let plank = |half: f32, x: f64, z: f64| {
        body(Shape::cuboid([half, 0.05, 0.1]), [x, 0.06, z])
            .with_linear_velocity([0.5, -2.0, 0.0])
            .with_restitution(0.7)
    };
    let trestle = |x: f32| BodyDefinition::fixed(Shape::cuboid([0.05, 0.5, 2.0])).with_position([x, -0.5, 5.0]);
    let ids = world.insert_batch([
        plank(0.5, -0.5, 4.0),
        plank(0.5, 0.5, 4.0),
        plank(1.0, 0.1, 6.0),
        trestle(-0.7),
        trestle(0.7),
    ])?;
    world.insert_joint(JointDefinition::hinge([ids[0], ids[1]], [0.0, 0.06, 4.0], [0.0, 1.0, 0.0])).map(drop)
}

/// A load on a mesh that has a map, a ball that hangs under its seam, a turntable, and a weight on a stiff spring.
fn add_bystanders(world: &mut World) -> Result<()> {
    let corners = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]];
    let sheet = Shape::mesh([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| corners[corner])))?;
    let sheet = world.insert(BodyDefinition::fixed(sheet).with_position([0.0, 0.0, 10.0]).with_material("sheet"))?;
    world.start_wall_map(sheet)?;
    world.insert(body(Shape::cube(0.1), [0.6, 0.1, 9.6]))?;
    world.insert(body(Shape::sphere(0.1), [0.0, -0.1, 10.0]).with_mass(0.07).with_material("drop"))?;

    let table = BodyDefinition::kinematic(Shape::cube(1.0)).with_position([0.0, -1.0, 15.0]);
    let load = body(Shape::cube(0.1), [0.3, 0.1, 15.0]).with_linear_velocity([0.0, 0.0, -0.9]);
    world.insert_batch([table, load].map(|body| body.with_angular_velocity([0.0, 3.0, 0.0])))?;

    let weight = body(Shape::cube(0.1), [0.0, 3.0, 10.0]).with_mass(1.0).with_linear_velocity([1.0, 0.0, 0.0]);
    let weight = world.insert(weight)?;
    let slider = JointDefinition::slider([sheet, weight], [0.0, 3.0, 10.0], [1.0, 0.0, 0.0]);
    world.insert_joint(slider.with_spring(4e4, 0.0)).map(drop)
}

pub async fn in_a_games_room(gpu: &Gpu) -> Result<Vec<Finding>> {
    let settings =
        Settings::default().with_max_substeps(7).with_pair(MaterialPair::new("sheet", "drop").with_adhesion(1.0));
    let (mut device, mut ledger) = (World::new(gpu, settings)?, Ledger::default());
    add_blows(&mut device)?;
    add_bystanders(&mut device)?;
    for _ in 0..STEPS {
        let mut reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    Ok(ledger.findings("blows"))
}
