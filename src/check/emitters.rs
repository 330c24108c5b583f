//! Bodies that the GPU removes and inserts by itself, against the reference.

use super::findings::Bound::{Mismatches, Within};
use super::findings::{Finding, Ledger, Measure, distance};
use crate::model::{Candidate, Spawn, status};
use crate::{BodyDefinition, Gpu, JointDefinition, Region, Result, Settings, Shape, World};

const SLOTS: Measure = Measure { stage: "emitters", quantity: "slots with others", bound: Mismatches(0.0) };
const PLACES: Measure = Measure { stage: "emitters", quantity: "position, m", bound: Within(&[(1.0, 1e-4)]) };
const STEPS: u32 = 8;

fn ball(position: [f32; 3]) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(0.2)).with_position(position)
}

/// A row of balls runs into a sink, a few in each step, and some tow another. Those spawned take their slots.
async fn play(mut world: World, count: u32) -> Result<World> {
    let start = |index: u32| [index as f32, 1.25 + 0.1 * (index * 7 % 23) as f32, 0.0];
    let falling = |position: [f32; 3]| ball(position).with_linear_velocity([0.0, -6.0, 0.0]);
    let balls = world.insert_batch((0..count).map(start).map(falling))?;
    for index in (0..count).step_by(9) {
        let [x, y, z] = start(index);
        let towed = world.insert(falling([x, y + 3.0, z]))?;
        world.insert_joint(JointDefinition::distance([balls[index as usize], towed], [[x, y, z], [x, y + 3.0, z]]))?;
    }
    let sink = world.insert(BodyDefinition::fixed(Shape::cuboid([count as f32 + 1.0, 1.0, 1.0])).with_sensor(true))?;

    world.begin_flow(vec![sink], 1).await?;
    for step in 1..=STEPS {
        world.step_async().await?;
        // Each spawn begins among the bodies of the last. Its second row overlaps its first.
        let candidate = |index: u32| {
            let (along, row) = (index % 40, index / 40);
            let place = [(along + 15 * step) as f32, 0.3 * row as f32, 10.0];
            let rivals = (0..row).map(|_| along).collect();
            Candidate { body: ball(place), region: Region::new(Shape::sphere(0.05), place), rivals }
        };
        let mut spawn = Spawn::default();
        spawn.add(0, 31 * u64::from(step), (0..80).map(candidate).collect());
        world.spawn(spawn).await?;
    }
    world.end_flow().await.1?;
    world.wait_async().await.map(|()| world)
}

pub async fn compare(gpu: &Gpu, bodies: u32) -> Result<Vec<Finding>> {
    let settings = Settings::default().with_gravity([0.0; 3]);
    let (mut device, mut reference) =
        (play(World::new(gpu, settings.clone())?, bodies).await?, play(World::reference(settings)?, bodies).await?);
    let (found, expected, mut ledger) =
        (device.backend.raw().await?, reference.backend.raw().await?, Ledger::default());
    let states = || found.states.iter().zip(&expected.states);
    ledger.add(SLOTS, states().map(|(one, other)| one.status != other.status));
    ledger.add(SLOTS, [!device.bodies().map(|body| body.0).eq(reference.bodies().map(|body| body.0))]);
    let live = states().filter(|(_, state)| state.status != status::EMPTY);
    ledger.add(PLACES, live.map(|(one, other)| distance(one.pose().position.into(), other.pose().position.to_array())));
    Ok(ledger.findings("sinks, emitters"))
}
