//! Arms with armatures, friction and couplings, that are posed by their coordinates and land under loads.

use glam::{Vec3, vec3};

use super::contacts;
use super::findings::{Finding, Ledger};
use super::steps::{compare_edits, compare_repeat, compare_step, reference_from};
use crate::model::random::Random;
use crate::{BodyDefinition, FrictionRule, Gpu, JointDefinition, JointId, Result, Settings, Shape, World};

const LINKS: usize = 5;

/// Each kind of drive in turn. The last follows two of the others.
fn driven(joint: JointDefinition, number: usize, earlier: &[JointId]) -> JointDefinition {
    let joint = joint.with_coordinate(0.1).with_armature(0.5 * number as f32);
    match number {
        0 => joint.with_force(40.0).with_friction(5.0).with_limits(0.09, 0.5),
        1 => joint.with_spring(4e3, 200.0).with_target(0.3).with_motor(0.0, 90.0).with_passive_spring(300.0, 20.0, 0.0),
        2 => joint.with_friction(20.0),
        _ => joint.with_coupling([(earlier[0], 1.5), (earlier[2], -0.5)], 0.0),
    }
}

/// Its links overlap all the others, which they exclude. Gives the joints of its tree.
fn add_arm(world: &mut World, arm: u32, random: &mut Random) -> Result<Vec<JointId>> {
    let place = |link: f32| vec3(0.3 * link, 0.15, 3.0 * arm as f32);
    let rule = [FrictionRule::Larger, FrictionRule::LargerOrNone][arm as usize % 2];
    let ids = world.insert_batch((0..LINKS).map(|link| {
        BodyDefinition::dynamic(Shape::cuboid([0.35, 0.15, 0.2]))
            .with_position(place(link as f32))
            .with_linear_velocity(random.offset(0.1).as_vec3() - Vec3::Y)
            .with_friction(0.8)
            .with_friction_rule(rule)
            .with_exclusions(arm + 1, 30 * link as u8, u128::MAX)
    }))?;
    let mut joints = Vec::new();
    for (number, pair) in ids.windows(2).enumerate() {
        let make = if number == 2 { JointDefinition::slider } else { JointDefinition::hinge };
        let joint = make([pair[0], pair[1]], place(number as f32 + 0.5), vec3(0.2, 0.3, 1.0));
        joints.push(world.insert_joint(driven(joint, number, &joints))?);
    }
    if arm >= 2 {
        let ends = [0.0, 4.0].map(|link| place(link) + 0.2 * Vec3::Y);
        world.insert_joint(JointDefinition::distance([ids[0], ids[4]], ends).with_spring(1e4, 100.0))?;
    }
    let load = BodyDefinition::dynamic(Shape::cube(0.15)).with_position(place(2.0) + 0.3 * Vec3::Y).with_mass(400.0);
    world.insert(load.with_linear_velocity([0.1, -2.0, 0.0]).with_friction_priority(arm as u8 % 2))?;
    Ok(joints)
}

pub async fn in_a_laboratory(gpu: &Gpu, seed: u64) -> Result<Vec<Finding>> {
    let (mut device, mut ledger, mut random) = (World::new(gpu, Settings::default())?, Ledger::default(), Random(seed));
    device.insert(BodyDefinition::fixed(Shape::plane()))?;
    let arms = (0..4).map(|arm| add_arm(&mut device, arm, &mut random)).collect::<Result<Vec<_>>>()?;
    let mut reference = reference_from(&mut device).await?;
    contacts::compare(&mut device, &mut reference, &contacts::SEARCHED, &mut ledger).await?;
    for _ in 0..4 {
        let mut reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;

    let mut reference = reference_from(&mut device).await?;
    let places: Vec<_> =
        arms[0].iter().map(|&id| (id, random.between(0.1, 0.4) as f32, random.between(-1.0, 1.0) as f32)).collect();
    [&mut device, &mut reference].into_iter().try_for_each(|world| world.place_joints(places.iter().copied()))?;
    compare_edits(&mut device, &mut reference, &mut ledger).await?;
    Ok(ledger.findings("robots"))
}
