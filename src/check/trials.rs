//! The worlds that are compared, and what happens to them.

use glam::{DVec3, Quat};

use super::findings::{Finding, Ledger};
use super::steps::{compare_edits, compare_repeat, compare_step, reference_from};
use super::{contacts, queries};
use crate::gpu::LARGE_HUB_DEGREE;
use crate::model::random::Random;
use crate::model::random_bodies::random_bodies;
use crate::{Blast, BodyDefinition, BodyId, BodyKind, Gpu, JointDefinition, JointKind, Result, Settings, Shape, World};

pub async fn among_random_bodies(gpu: &Gpu, bodies: usize, seed: u64, has_all_shapes: bool) -> Result<Vec<Finding>> {
    let (definitions, mut ledger) = (random_bodies(bodies, seed, has_all_shapes)?, Ledger::default());
    let fill = |mut world: World| -> Result<World> {
        let ids = world.insert_batch(definitions.iter().cloned().enumerate().map(with_extras))?;
        // The last of a row is far from the next body. On so long an arm, `f32` leaves a joint's loads rough.
        let is_joined = |&first: &usize| {
            definitions[first].kind == BodyKind::Dynamic
                && definitions[first].position[0] < definitions[first + 1].position[0]
        };
        for first in (2..ids.len().saturating_sub(1)).step_by(17).filter(is_joined) {
            let places = [first, first + 1].map(|index| definitions[index].position);
            world.insert_joint(joint(first / 17, [ids[first], ids[first + 1]], places))?;
            // With no swing, a ball joint's limit and motor would have no direction but that of rounding.
            let swung = Quat::from_rotation_x(0.02) * Quat::from_array(definitions[first].rotation());
            world.set_pose(ids[first], places[0], swung)?;
        }
        for (index, &id) in ids.iter().enumerate().skip(2).step_by(11) {
            let point = definitions[index].position.map(|part| part as f32 + 0.2);
            if index % 2 == 0 {
                world.apply_impulse_at(id, [90.0, 0.0, -40.0], point)
            } else {
                world.apply_force_at(id, [0.0, 4e3, 2e3], point)
            }?;
        }
        world.apply_blast(Blast::new([2.0; 3], 3.0, 1.0)).map(|()| world)
    };
    // The most that leaves each step whole, so that the reference can be given its contacts.
    let settings = Settings::default().with_max_substeps(7);
    let (mut device, mut reference) = (fill(World::new(gpu, settings.clone())?)?, fill(World::reference(settings)?)?);
    compare_edits(&mut device, &mut reference, &mut ledger).await?;
    let precision = if has_all_shapes { &contacts::SEARCHED } else { &contacts::CLOSED_FORMS };
    contacts::compare(&mut device, &mut reference, precision, &mut ledger).await?;
    queries::compare(&mut device, &mut reference, &mut Random(seed), &mut ledger).await?;
    // The second step is warm started from the first.
    for _ in 0..2 {
        reference = reference_from(&mut device).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    compare_repeat(&mut device, &mut ledger).await?;
    Ok(ledger.findings(if has_all_shapes { "all" } else { "balls, boxes" }))
}

/// Some bodies are reported on, some are locked or unbalanced, some are conveyors, and some are sensors.
fn with_extras((index, body): (usize, BodyDefinition)) -> BodyDefinition {
    match (body.kind, index % 3) {
        (BodyKind::Dynamic, 0) => body.with_contact_events(true),
        (BodyKind::Dynamic, 1) if index.is_multiple_of(4) => body.with_hit_events(0.5),
        (BodyKind::Dynamic, 2) if index.is_multiple_of(7) => {
            body.with_lock_rotation([true, index.is_multiple_of(2), false])
        }
        (BodyKind::Dynamic, 2) if index.is_multiple_of(5) => body.with_centre_of_mass([0.05, -0.1, 0.0]),
        (BodyKind::Static, 1) if index > 1 => body.with_surface_velocity([1.0, 0.5, -1.0]),
        (BodyKind::Static, 2) => body.with_sensor(true),
        _ => body,
    }
}

/// Each kind in turn, with and without extras.
fn joint(number: usize, bodies: [BodyId; 2], [first, second]: [[f64; 3]; 2]) -> JointDefinition {
    use JointKind::{Ball, Distance, Fixed, Hinge, Slider};
    let kind = [Ball, Hinge, Slider, Distance, Fixed][number % 5];
    let joint = JointDefinition::new(kind, bodies, [[0.0; 3]; 2]).with_axis([1.0, 2.0, 3.0]);
    let joint = joint.with_precise_anchors([if kind == Distance { first } else { second }, second]);
    if kind == Fixed || number.is_multiple_of(2) {
        joint
    } else {
        joint.with_limits(-0.02, 0.03).with_motor(0.5, 900.0).with_spring(4000.0, 50.0)
    }
}

/// The steps before the first that is compared in the yard, and those that are compared. Bodies sleep after 30 at rest.
const SETTLING_STEPS: usize = 29;
const YARD_STEPS: usize = 16;

fn brick(kind: BodyKind, half: f32, place: DVec3) -> BodyDefinition {
    BodyDefinition::new(kind, Shape::cube(half)).with_precise_position(place)
}

fn ball(radius: f32, place: DVec3) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(radius)).with_precise_position(place)
}

pub async fn in_a_yard(gpu: &Gpu, bodies: usize, seed: u64) -> Result<Vec<Finding>> {
    let (mut device, mut ledger) = (World::new(gpu, Settings::default())?, Ledger::default());
    let stacks = lay_out_stacks(&mut device, 12 + bodies / 50, &mut Random(seed))?;
    for _ in 0..SETTLING_STEPS {
        device.step_async().await?;
    }
    for step in 0..YARD_STEPS {
        let mut reference = reference_from(&mut device).await?;
        if step == YARD_STEPS - 5 {
            [&mut device, &mut reference]
                .into_iter()
                .try_for_each(|world| disturb(world, &stacks).and_then(|()| add_busy_corner(world)))?;
        }
        compare_edits(&mut device, &mut reference, &mut ledger).await?;
        compare_step(&mut device, &mut reference, &mut ledger).await?;
    }
    Ok(ledger.findings("at rest"))
}

/// Stacks on a floor, and a pile with a ball that spins against it for ever. Each stack is a plinth, a cube and a ball.
fn lay_out_stacks(world: &mut World, count: usize, random: &mut Random) -> Result<Vec<[BodyId; 3]>> {
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let cell = |index: u32| DVec3::new(f64::from(index % 9), 0.5, -5.0 - f64::from(index / 9));
    world.insert_batch((0..72).map(|index| brick(BodyKind::Dynamic, 0.5, cell(index))))?;
    world.insert(ball(0.5, cell(0) - DVec3::X * 1.001).with_friction(0.0).with_angular_velocity([0.0, 3.0, 0.0]))?;

    let stack = |index: usize| -> Result<_> {
        let (half, foot) = (random.between(0.3, 0.5), DVec3::new((index % 30) as f64, 0.0, (index / 30) as f64) * 3.0);
        let ids = world.insert_batch([
            brick(BodyKind::Static, 0.6, foot + DVec3::Y * 0.6),
            brick(BodyKind::Dynamic, half as f32, foot + DVec3::Y * (1.2 + half)).with_contact_events(true),
            ball(0.3, foot + DVec3::Y * (1.5 + 2.0 * half)).with_rolling_friction(0.1),
        ])?;
        Ok([ids[0], ids[1], ids[2]])
    };
    let stacks = (0..count).map(stack).collect::<Result<Vec<_>>>()?;
    // A rope to the next stack's plinth, and a rod between two cubes.
    for [one, other] in [[stacks[1][0], stacks[0][1]], [stacks[2][1], stacks[3][1]]] {
        let anchors = [world.definition(one)?.position, world.definition(other)?.position];
        world.insert_joint(
            JointDefinition::distance([one, other], [[0.0; 3]; 2]).with_precise_anchors(anchors).with_limits(-0.1, 0.1),
        )?;
    }
    Ok(stacks)
}

/// Each way of waking a sleeper, on stacks of its own.
fn disturb(world: &mut World, stacks: &[[BodyId; 3]]) -> Result<()> {
    world.wake(stacks[1][0])?;
    world.apply_impulse(stacks[3][2], [30.0, 0.0, 0.0])?;
    world.remove(stacks[4][0])?;
    world.modify(stacks[5][2], |body| body.with_contact_force(true))?;
    let aim = DVec3::from(world.definition(stacks[6][1])?.position);
    world.insert(ball(0.2, aim - DVec3::Z * 0.9).with_linear_velocity([0.0, 0.0, 8.0])).map(drop)
}

/// What random bodies have too little of: a hub, internal edges, balls that only rolling friction holds, and a body
/// that is struck towards a thin wall.
fn add_busy_corner(world: &mut World) -> Result<()> {
    let at = |x: f64, y: f64, z: f64| DVec3::new(x - 20.0, y, z);
    let slab =
        |kind, half: [f32; 3], place| BodyDefinition::new(kind, Shape::cuboid(half)).with_precise_position(place);
    world.insert(slab(BodyKind::Dynamic, [2.5, 0.25, 2.5], at(0.0, 3.0, 0.0)).with_restitution(0.5))?;
    let grain = |index: u32| {
        let place =
            at(0.5 * f64::from(index % 9) - 2.0, 3.45 - 0.01 * f64::from(index % 4), 0.5 * f64::from(index / 9) - 2.0);
        ball(0.2, place).with_linear_velocity([0.0, -0.5 * (index % 5) as f32, 0.0])
    };
    world.insert_batch((0..81).map(grain))?;

    world.insert_batch([-1.0, 1.0].map(|x| slab(BodyKind::Static, [1.0, 0.5, 2.0], at(x, 0.5, 10.0))))?;
    let sliders = [ball(0.3, at(-0.05, 1.29, 9.0)), brick(BodyKind::Dynamic, 0.3, at(-0.31, 1.29, 11.0))];
    world.insert_batch(sliders.map(|body| body.with_linear_velocity([3.0, 0.0, 0.0])))?;

    for row in 0..8 {
        let (foot, lean) = (at(0.0, 0.3, 30.0 + f64::from(row)), 0.2 + 0.02 * f64::from(row));
        let head = ball(0.3, foot + 0.6 * DVec3::new(lean.sin(), lean.cos(), 0.0)).with_density(5e4);
        world.insert_batch([ball(0.3, foot), head].map(|body| body.with_friction(1.0).with_rolling_friction(0.8)))?;
    }

    add_loads(world, at(0.0, 0.0, 50.0))?;

    let hammer = brick(BodyKind::Kinematic, 0.5, at(-0.7, 2.0, 20.0)).with_linear_velocity([20.0, 0.0, 0.0]);
    let wall = slab(BodyKind::Static, [0.01, 1.0, 1.0], at(0.3, 2.0, 20.0));
    world.insert_batch([hammer, ball(0.1, at(0.0, 2.0, 20.0)).with_restitution(1.0), wall]).map(drop)
}

/// Lumps on a grain and on a light tray of many grains, a coin on its rim, a bat that whirls, and a press over a mesh.
fn add_loads(world: &mut World, foot: DVec3) -> Result<()> {
    let at = |x: f64, y: f64, z: f64| foot + DVec3::new(x, y, z);
    let body = |shape, place| BodyDefinition::dynamic(shape).with_precise_position(place);
    let falling = |place| brick(BodyKind::Dynamic, 0.5, place).with_linear_velocity([0.0, -1.0, 0.0]);
    world.insert_batch([ball(0.1, at(0.0, 0.1, 0.0)), falling(at(0.0, 0.71, 0.0))])?;

    world.insert(body(Shape::cuboid([1.0, 0.1, 1.0]), at(4.0, 0.1, 0.0)).with_mass(1.0))?;
    let grain = |index: u32| ball(0.1, at(3.12 + 0.22 * f64::from(index % 9), 0.3, 0.22 * f64::from(index / 9) - 0.88));
    world.insert_batch((0..81).map(grain))?;

    let coin = body(Shape::cylinder(0.5, 0.05), at(8.0, 0.283, 0.0)).with_rotation(Quat::from_rotation_z(0.5));
    world.insert(coin.with_angular_velocity([4.0, 2.0, 0.0]))?;

    let bat = body(Shape::cuboid([1.0, 0.05, 0.05]), at(12.0, 3.0, 0.0)).with_angular_velocity([0.0, 20.0, 0.0]);
    world.insert_batch([bat, ball(0.1, at(12.8, 3.0, -0.4))])?;

    let sheet = Shape::mesh([[[-1.0, 0.0, -1.0], [0.0, 0.0, 2.0], [1.0, 0.0, -1.0]]])?;
    let press = brick(BodyKind::Kinematic, 0.3, at(16.0, 2.7, 0.0)).with_linear_velocity([0.0, -4.0, 0.0]);
    let sheet = BodyDefinition::fixed(sheet).with_precise_position(at(16.0, 2.0, 0.0));
    world.insert_batch([sheet, ball(0.2, at(16.0, 2.2, 0.0)), press]).map(drop)
}

/// So many balls on one tray that its sums take several workgroups, from the second step on.
pub async fn on_a_tray(gpu: &Gpu, bodies: usize) -> Result<Vec<Finding>> {
    let side = (bodies as u32).max(LARGE_HUB_DEGREE).isqrt() + 1;
    let (mut device, mut ledger) = (World::new(gpu, Settings::default())?, Ledger::default());
    let tray =
        BodyDefinition::dynamic(Shape::cuboid([0.6 * side as f32, 0.5, 0.6 * side as f32])).with_gravity_scale(0.0);
    let at = |index: u32| 1.1 * f64::from(index) - 0.5 * f64::from(side);
    let balls = (0..side * side).map(|index| ball(0.5, DVec3::new(at(index % side), 1.0, at(index / side))));
    device.insert_batch(balls.chain([tray]))?;
    device.step_async().await?;
    let mut reference = reference_from(&mut device).await?;
    compare_step(&mut device, &mut reference, &mut ledger).await?;
    compare_repeat(&mut device, &mut ledger).await?;
    Ok(ledger.findings("full tray"))
}
