//! Bodies of every shape on a heightfield, in wind and water, as a blast goes off and some change their shapes.

use glam::DVec3;

use super::findings::{Finding, Ledger};
use super::steps::{compare_edits, compare_repeat, compare_step, reference_from};
use super::{contacts, queries};
use crate::model::random::Random;
use crate::{BodyDefinition, Field, Gpu, JointDefinition, Part, Result, Settings, Shape, World};

/// Bodies along each side, and heights.
const SIDE: u32 = 10;
const HEIGHTS: usize = 23;

pub async fn in_the_weather(gpu: &Gpu, seed: u64) -> Result<Vec<Finding>> {
    // The most that leaves each step whole, so that the reference can be given its contacts.
    let mut device = World::new(gpu, Settings::default().with_max_substeps(7))?;
    let (mut random, mut ledger) = (Random(seed), Ledger::default());
    let heights: Vec<_> = (0..HEIGHTS * HEIGHTS).map(|_| random.between(-0.5, 0.5) as f32).collect();
    device.insert(BodyDefinition::fixed(Shape::heightfield(heights, HEIGHTS, [22.0, 0.1, 22.0])?))?;
    let rock =
        Shape::hull((0..24).map(|_| (random.offset(1.0).normalize() * 0.4 + 0.02).as_vec3()).collect::<Vec<_>>())?;
    let hammer =
        [Part::new(Shape::capsule(0.1, 0.3)), Part::new(Shape::cuboid([0.3, 0.1, 0.1])).with_position([0.0, 0.3, 0.0])];
    let shapes = [
        Shape::sphere(0.4),
        Shape::cuboid([0.35, 0.2, 0.3]),
        Shape::capsule(0.25, 0.2),
        Shape::cylinder(0.3, 0.3),
        rock.clone(),
        Shape::compound(hammer)?,
    ];
    let mut ids = Vec::new();
    for (index, shape) in (0..SIDE * SIDE).zip(shapes.iter().cycle()) {
        let place = DVec3::new(f64::from(index % SIDE), 0.0, f64::from(index / SIDE)) * 2.0 - 9.0 + random.offset(0.2);
        let body = BodyDefinition::dynamic(shape.clone())
            .with_precise_position(place.with_y(if index % 4 == 0 { 0.42 } else { random.between(0.6, 1.8) }))
            .with_rotation(random.rotation().as_quat())
            .with_linear_velocity(random.offset(0.5).as_vec3())
            .with_angular_velocity(random.offset(1.0).as_vec3());
        ids.push(device.insert(body.with_density(random.between(100.0, 1500.0) as f32))?);
    }
    let anchor = device.definition(ids[1])?.position().map(|part| part as f32 + 0.5);
    device.insert_joint(JointDefinition::ball([ids[1], ids[2]], anchor))?;

    let gale = Field::wind([30.0, 0.0, 10.0]).with_region(Shape::cylinder(8.0, 5.0), [0.0; 3]);
    let river =
        Field::water(1.1).with_velocity([0.0, 0.0, 1.0]).with_region(Shape::cuboid([6.0, 2.0, 20.0]), [-4.0, 0.0, 0.0]);
    let mut reference = reference_from(&mut device).await?;
    for world in [&mut device, &mut reference] {
        world.modify(ids[1], |body| body.with_shape(rock.clone()))?;
        world.scale(ids[5], 0.8)?;
    }
    compare_edits(&mut device, &mut reference, &mut ledger).await?;
    contacts::compare(&mut device, &mut reference, &contacts::SEARCHED, &mut ledger).await?;
    queries::compare(&mut device, &mut reference, &mut random, &mut ledger).await?;
    // The blast reaches only those that touch nothing, as the reference is given contacts from before it.
    let blast = Field::blast([3.0, 3.0, 3.0], 2.4, -300.0);
    for fields in [vec![gale.clone()], vec![gale, river], vec![blast]] {
        device.set_fields(fields)?;
        reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    Ok(ledger.findings("outdoors"))
}
