//! Articulations that move and strike, a net whose joints are iterative, and the buffers that drive them.

use glam::{Quat, Vec3, vec3};

use super::findings::Bound::Within;
use super::findings::{Finding, Ledger, Measure, distance, greatest};
use super::steps::{compare_repeat, compare_step, reference_from};
use crate::gpu::Buffer;
use crate::model::random::Random;
use crate::world::Backend;
use crate::{BodyDefinition, BodyId, BodyStatus, Gpu, JointDefinition, Result, Settings, Shape, World, interop};

const READINGS: Measure = Measure { stage: "joints", quantity: "reading, as a share", bound: Within(&[(1.0, 1e-3)]) };
const CONTROLS: Measure = Measure { stage: "controls", quantity: "velocity, m/s", bound: Within(&[(1.0, 2e-3)]) };
/// The side of a net with too many loops for an articulation.
const NET: usize = 8;

fn brick(half: [f32; 3], place: Vec3) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::cuboid(half)).with_position(place)
}

/// Each kind in turn, with each kind of drive. Every other one has its bodies the other way round.
fn joint(number: usize, [one, other]: [BodyId; 2], anchor: Vec3) -> JointDefinition {
    let (bodies, axis) = (if number.is_multiple_of(2) { [one, other] } else { [other, one] }, vec3(0.2, 0.3, 1.0));
    match number % 7 {
        0 => JointDefinition::ball(bodies, anchor),
        1 => JointDefinition::hinge(bodies, anchor, axis).with_spring(4e4, 2e3).with_target(0.1).with_motor(0.0, 300.0),
        2 => JointDefinition::ball(bodies, anchor)
            .with_axis(Vec3::X)
            .with_limits(0.0, 0.05)
            .with_twist_limits(-0.02, 0.03),
        3 => JointDefinition::slider(bodies, anchor, axis).with_motor(0.5, 200.0).with_limits(-0.02, 0.03),
        4 => JointDefinition::wheel(bodies, anchor, Vec3::Z, Vec3::Y)
            .with_suspension(2e4, 500.0, [-0.01, 0.05])
            .with_steering(0.2, 100.0)
            .with_motor(3.0, 50.0),
        5 => JointDefinition::fixed(bodies, anchor),
        _ => JointDefinition::distance(bodies, [anchor - 0.1, anchor + 0.1]),
    }
}

/// Chains that lie or land on a floor. Some hang from it, and some close a loop on it. A ball strikes each.
fn add_chains(world: &mut World, floor: BodyId, random: &mut Random) -> Result<()> {
    for chain in 0..9 {
        let start = vec3(0.0, [0.15, 0.2, 1.0][chain % 3], 3.0 * chain as f32);
        let mut ids = Vec::new();
        for link in 0..4 {
            let shape = [Shape::cuboid([0.25, 0.15, 0.2]), Shape::sphere(0.15)][(chain + link) % 2].clone();
            let body = BodyDefinition::dynamic(shape).with_position(start + Vec3::X * (0.35 + 0.7 * link as f32));
            let body = body.with_linear_velocity(random.offset(0.5).as_vec3() - Vec3::Y).with_rolling_friction(0.05);
            ids.push(world.insert(body.with_angular_velocity(random.offset(2.0).as_vec3()).with_hit_events(0.1))?);
        }
        let ties = [floor].into_iter().chain(ids.clone()).zip(ids.iter().copied().chain([floor])).enumerate();
        for (link, pair) in ties.filter(|&(link, _)| (link > 0 || chain % 3 == 2) && (link < 4 || chain == 5)) {
            world.insert_joint(joint(3 * chain + link, pair.into(), start + Vec3::X * 0.7 * link as f32))?;
        }
        let striker = BodyDefinition::dynamic(Shape::sphere(0.12)).with_position(start + vec3(1.05, 0.04, -0.45));
        world.insert(striker.with_linear_velocity([0.0, 0.0, 5.0]).with_restitution(0.8))?;
    }
    Ok(())
}

fn add_net(world: &mut World, random: &mut Random) -> Result<()> {
    let place = |index: usize| vec3(-10.0 + (index % NET) as f32, 3.0, (index / NET) as f32);
    let knot = |index: usize| brick([0.35; 3], place(index)).with_angular_velocity(random.offset(1.0).as_vec3());
    let ids = world.insert_batch((0..NET * NET).map(knot))?;
    let pairs = (0..NET * NET).flat_map(|index| {
        [(index % NET > 0).then(|| [index - 1, index]), index.checked_sub(NET).map(|last| [last, index])]
    });
    for (number, pair) in pairs.flatten().enumerate() {
        world.insert_joint(joint(number, pair.map(|index| ids[index]), place(pair[0]).midpoint(place(pair[1]))))?;
    }
    // With no swing, a ball joint's limit would have no direction but that of rounding.
    (0..NET * NET).try_for_each(|index| {
        world.set_pose(ids[index], place(index), Quat::from_scaled_axis(random.offset(0.02).as_vec3()))
    })
}

async fn compare_readings(device: &mut World, reference: &mut World, ledger: &mut Ledger) -> Result<()> {
    let ids: Vec<_> = device.joints().map(|(id, _)| id).collect();
    let found = device.read_joints(&ids).await?;
    let apart = found.into_iter().zip(reference.read_joints(&ids).wait()?).map(|(one, other)| {
        let [stands, wanted] =
            [one, other].map(|joint| [joint.coordinate, joint.twist, joint.steering, joint.suspension]);
        let scale = 1.0 + distance(other.force, [0.0; 3]) + distance(other.torque, [0.0; 3]);
        let loads = distance(one.force, other.force)
            + distance(one.torque, other.torque)
            + distance([one.effort], [other.effort]);
        greatest([distance(stands, wanted), 0.1 * distance([one.speed], [other.speed]), loads / scale])
    });
    ledger.add(READINGS, apart);
    Ok(())
}

pub async fn in_a_workshop(gpu: &Gpu, seed: u64) -> Result<Vec<Finding>> {
    let (mut device, mut ledger, mut random) = (World::new(gpu, Settings::default())?, Ledger::default(), Random(seed));
    let floor = device.insert(BodyDefinition::fixed(Shape::plane()))?;
    add_chains(&mut device, floor, &mut random)?;
    add_net(&mut device, &mut random)?;
    device.step_async().await?;
    for _ in 0..4 {
        let mut reference = reference_from(&mut device).await?;
        compare_readings(&mut device, &mut reference, &mut ledger).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    compare_controls(gpu, &mut ledger).await?;
    Ok(ledger.findings("machines"))
}

/// A sleeping body is pushed, and a sleeping servo is aimed: on the GPU through its buffers, and on the reference by
/// calls.
async fn compare_controls(gpu: &Gpu, ledger: &mut Ledger) -> Result<()> {
    let (force, torque, target) = ([300.0, 0.0, -200.0], [0.0, 40.0, 0.0], 0.3f32);
    let mut device = World::new(gpu, Settings::default().with_gravity([0.0; 3]))?;
    let ids = device.insert_batch([0.0, 2.0, 4.0].map(|x| brick([0.4; 3], Vec3::X * x)))?;
    let servo = device
        .insert_joint(JointDefinition::hinge([ids[1], ids[2]], [3.0, 0.0, 0.0], Vec3::Z).with_spring(1e4, 1e3))?;
    for _ in 0..32 {
        device.step_async().await?;
    }
    let settled = device.read_states().await?;
    let were_asleep = settled.iter().all(|(_, state)| state.status == BodyStatus::Asleep);
    let mut reference = reference_from(&mut device).await?;
    reference.apply_force(ids[0], force).and(reference.apply_torque(ids[0], torque))?;
    reference.set_joint_target(servo, target).and_then(|()| reference.step())?;

    interop::keep_controls(&mut device, true)?;
    let Backend::Gpu(world) = &mut device.backend else { return Ok(()) };
    world.write(
        Buffer::Forces,
        bytemuck::cast_slice(&[force, torque].map(|vector| Vec3::from(vector).extend(0.0).to_array())),
    );
    world.write(Buffer::JointTargets, bytemuck::cast_slice(&[target.to_bits(), 0, 0, 1]));
    device.step_async().await?;
    let Backend::Gpu(world) = &mut device.backend else { return Ok(()) };
    let published: Vec<[f32; 8]> = world.read(Buffer::Velocities, 3).await?;
    let states = reference.read_states().wait()?;
    let apart = states.iter().zip(published).map(|((_, state), [x, y, z, _, spin @ .., _])| {
        distance(state.linear_velocity, [x, y, z]) + distance(state.angular_velocity, spin) + f64::from(!were_asleep)
    });
    ledger.add(CONTROLS, apart);
    Ok(())
}
