//! Sticky grains and clumps on a mapped floor, in space that repeats.

use glam::{DVec3, Quat, Vec3, vec3};

use super::contacts;
use super::findings::{Finding, Ledger};
use super::steps::{compare_edits, compare_repeat, compare_step, reference_from};
use crate::model::random::Random;
use crate::{BodyDefinition, Gpu, JointDefinition, MaterialPair, Result, Settings, Shape, World};

/// The period along x and z, in m and in bodies.
const SIDE: u32 = 8;

fn world_with_floor(gpu: &Gpu) -> Result<World> {
    let (side, sides) = (SIDE as f32, Some([0.0, SIDE.into()]));
    let settings = Settings::default()
        .with_periodic([sides, None, sides])
        .with_pair(MaterialPair::new("dry", "dry").with_adhesion(3000.0).with_friction(0.3))
        .with_pair(MaterialPair::new("dry", "wet").with_bridge(1000.0, 0.3, 1e-3).with_rolling_friction(0.2))
        .with_pair(MaterialPair::new("wet", "wet").with_bridge(500.0, 0.0, 1e-4).with_adhesion(500.0))
        .with_pair(MaterialPair::new("floor", "wet").with_restitution(0.6).with_adhesion(1000.0));
    let corners = [[-1.0, -1.0], [-1.0, side + 1.0], [side + 1.0; 2], [side + 1.0, -1.0]].map(|[x, z]| [x, 0.0, z]);
    let floor = Shape::split_mesh([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| corners[corner])), 6.0)?;
    let mut world = World::new(gpu, settings)?;
    let floor = world.insert(BodyDefinition::fixed(floor).with_material("floor"))?;
    world.start_wall_map(floor).map(|()| world)
}

/// Two layers that reach from side to side, with neighbours that overlap a little or leave a small gap.
fn add_grains(world: &mut World, random: &mut Random) -> Result<()> {
    let clump = Shape::clump([([-0.15, 0.0, 0.0], 0.35), ([0.15, 0.0, 0.0], 0.35), ([0.0, 0.1, 0.1], 0.4)])?;
    let shapes =
        [Shape::sphere(0.5), Shape::sphere(0.5), Shape::sphere(0.5), Shape::cube(0.5), Shape::cube(0.5), clump];
    let mut ids = Vec::new();
    for index in 0..2 * SIDE * SIDE {
        let cell = DVec3::from([index % SIDE, index / SIDE / SIDE, index / SIDE % SIDE].map(f64::from));
        let shape = shapes[random.between(0.0, shapes.len() as f64) as usize].clone();
        let body = BodyDefinition::dynamic(shape)
            .with_precise_position(cell + DVec3::Y * 0.5 + random.offset(0.004))
            .with_rotation(Quat::from_scaled_axis(random.offset(0.004).as_vec3()))
            .with_linear_velocity(random.offset(if index % 3 == 0 { 1.0 } else { 0.1 }).as_vec3() - 0.3 * Vec3::X)
            .with_angular_velocity(random.offset(0.5).as_vec3())
            .with_material(if random.between(0.0, 1.0) < 0.6 { "dry" } else { "wet" });
        ids.push(world.insert(body.with_contact_force(index % 4 == 0))?);
    }
    // These hold across a side.
    for row in [1, 3, 5, 10, 12] {
        let (first, anchor) = (row * SIDE, vec3(-0.5, 0.5 + (row / SIDE) as f32, (row % SIDE) as f32));
        world
            .insert_joint(JointDefinition::ball([first, first + SIDE - 1].map(|index| ids[index as usize]), anchor))?;
    }
    Ok(())
}

/// Balls that sleep beside a side, until others come at them across it.
async fn compare_waking(gpu: &Gpu, ledger: &mut Ledger) -> Result<()> {
    let ball = |x: f32, z: f32| BodyDefinition::dynamic(Shape::sphere(0.5)).with_position([x, 0.5, z]);
    let mut device = world_with_floor(gpu)?;
    device.insert_batch([ball(0.2, 1.3), ball(0.2, 4.3), ball(3.2, 7.9).with_material("wet")])?;
    for _ in 0..36 {
        device.step_async().await?;
    }
    let mut reference = reference_from(&mut device).await?;
    for world in [&mut device, &mut reference] {
        world.insert(ball(-0.82, 1.3).with_linear_velocity([3.0, 0.0, 0.0]))?;
    }
    compare_edits(&mut device, &mut reference, ledger).await?;
    compare_step(&mut device, &mut reference, ledger).await
}

pub async fn in_a_plant(gpu: &Gpu, seed: u64) -> Result<Vec<Finding>> {
    let (mut device, mut ledger) = (world_with_floor(gpu)?, Ledger::default());
    add_grains(&mut device, &mut Random(seed))?;
    let mut reference = reference_from(&mut device).await?;
    contacts::compare(&mut device, &mut reference, &contacts::SEARCHED, &mut ledger).await?;
    for _ in 0..3 {
        compare_step(&mut device, &mut reference, &mut ledger).await?;
        reference = reference_from(&mut device).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    compare_waking(gpu, &mut ledger).await?;
    Ok(ledger.findings("grains"))
}
