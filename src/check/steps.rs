//! One step on both back ends, from the same states and the same contacts.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};

use super::contacts::trace;
use super::findings::Bound::{Mismatches, Within};
use super::findings::{Ledger, Measure, distance, greatest};
use super::ties::{Differences, Outcomes, shaken};
use crate::model::random::Random;
use crate::model::trace::TracedContact;
use crate::model::{RawContact, RawState, RawWorld, status};
use crate::platform::waiting::in_place;
use crate::world::Backend;
use crate::{BodyDefinition, BodyId, ContactForce, Error, Event, Result, WallMap, World};

const fn of_solver(quantity: &'static str, tiers: &'static [(f64, f64)]) -> Measure {
    Measure { stage: "solver", quantity, bound: Within(tiers) }
}

const EDITS: Measure = Measure { stage: "edits", quantity: "state", bound: Within(&[(1.0, 1e-3)]) };
const VELOCITIES: Measure = of_solver("velocity, m/s", &[(0.99, 2e-3), (1.0, 0.02)]);
const SPINS: Measure = of_solver("spin, rad/s", &[(0.99, 8e-3), (1.0, 0.08)]);
const POSES: Measure = of_solver("pose, m and rad", &[(0.99, 1e-4), (1.0, 1e-3)]);
/// As the velocity that the difference would give the lighter body in a substep.
const LOADS: Measure = of_solver("load kept, m/s", &[(0.99, 2e-3), (1.0, 0.02)]);
/// As shares. The GPU keeps 8 bits of each.
const NEEDS: Measure =
    Measure { stage: "effort", quantity: "load and drive", bound: Within(&[(0.99, 0.02), (1.0, 0.2)]) };
/// A need may lie within rounding of a rung.
const ASKS: Measure =
    Measure { stage: "effort", quantity: "substeps asked for", bound: Within(&[(0.99, 0.0), (1.0, 0.3)]) };
const DRAWN: Measure = Measure { stage: "poses", quantity: "buffer, m and rad", bound: Within(&[(1.0, 1e-4)]) };
/// A speed may lie within rounding of a threshold.
const ACTIVITIES: Measure = Measure { stage: "sleep", quantity: "activity", bound: Mismatches(0.001) };
const ISLANDS: Measure = Measure { stage: "sleep", quantity: "status or island", bound: Mismatches(0.0) };
const EVENTS: Measure = Measure { stage: "events", quantity: "bodies with others", bound: Mismatches(0.002) };
const FORCES: Measure =
    Measure { stage: "events", quantity: "force, m/s", bound: Within(&[(0.99, 2e-3), (1.0, 0.02)]) };
const WALLS: Measure = Measure { stage: "events", quantity: "wall map, as a share", bound: Within(&[(1.0, 5e-3)]) };
const HITS: Measure = Measure { stage: "events", quantity: "hit, m/s", bound: Within(&[(1.0, 0.02)]) };
const REPEATS: Measure = Measure { stage: "repeat", quantity: "bodies with other bits", bound: Mismatches(0.0) };
/// The size of a shake, in m, rad, m/s and rad/s.
const SHAKE: f64 = 3e-5;

type StatesApart = fn(&RawState, &RawState) -> f64;

async fn raw(world: &mut World) -> Result<RawWorld> {
    world.wait_async().await?;
    world.backend.raw().await
}

fn poses_apart(one: &RawState, other: &RawState) -> f64 {
    one.pose().position.distance(other.pose().position) + 2.0 * distance(one.rotation, other.rotation)
}

/// For two worlds that have had the same changes, and no step since they were the same.
pub async fn compare_edits(device: &mut World, reference: &mut World, ledger: &mut Ledger) -> Result<()> {
    let (found, expected) = (raw(device).await?, raw(reference).await?);
    let body = |(id, _): (BodyId, _)| {
        let [one, other] = [&found, &expected].map(|world| &world.states[id.slot() as usize]);
        let is_same = (one.status, one.marks, one.rest.activity) == (other.status, other.marks, other.rest.activity);
        greatest([
            poses_apart(one, other),
            distance(one.linear, other.linear),
            distance(one.angular, other.angular),
            (!is_same).into(),
        ])
    };
    ledger.add(EDITS, reference.bodies().map(body));
    let joints = found.joints.iter().zip(&expected.joints).flat_map(|(one, other)| {
        [0, 1].map(|side| distance(one.anchors[side], other.anchors[side]) + distance(one.axes[side], other.axes[side]))
    });
    ledger.add(EDITS, joints);
    Ok(())
}

/// The reference, as the GPU's world now is.
pub async fn reference_from(device: &mut World) -> Result<World> {
    World::from_bytes(None, &device.to_bytes_async().await?).map_err(|error| match error {
        Error::SavedWorld(_) => Error::Device("the GPU left a world in a state that no step could lead to".into()),
        other => other,
    })
}

/// What a step left.
struct Stepped {
    raw: RawWorld,
    /// The bodies and the kind of each event.
    events: BTreeSet<([BodyId; 2], u8)>,
    /// By their bodies: each hit's speed and impulse.
    hits: BTreeMap<[BodyId; 2], [f32; 2]>,
    /// By slot; zero for a body that is not reported on.
    forces: Vec<ContactForce>,
    /// What the step added to the pressure, the shear and the wear of each mapped triangle.
    walls: Vec<DVec3>,
}

async fn wall_sums(world: &mut World) -> Result<Vec<DVec3>> {
    let mut sums = Vec::new();
    for id in world.wall_maps().collect::<Vec<_>>() {
        let WallMap { duration, pressure, shear, wear } = world.read_wall_map(id).await?;
        let of_triangle = |index: usize| {
            Vec3::new(pressure[index], shear[index], wear[index]).as_dvec3() * DVec3::new(duration, duration, 1.0)
        };
        sums.extend((0..wear.len()).map(of_triangle));
    }
    Ok(sums)
}

/// The reference uses the contacts that it is given, if any.
async fn step(world: &mut World, contacts: Option<Vec<TracedContact>>) -> Result<Stepped> {
    if let Backend::Cpu(world) = &mut world.backend {
        world.given_contacts = contacts;
    }
    let before = wall_sums(world).await?;
    world.take_events()?;
    world.step_async().await?;
    let walls = wall_sums(world).await?.into_iter().zip(before).map(|(after, before)| after - before).collect();
    let raw = raw(world).await?;
    let kind = |event: Event| match event {
        Event::ContactBegan { bodies, .. } => Some((bodies, 0)),
        Event::ContactEnded { bodies, .. } => Some((bodies, 1)),
        Event::SensorEntered { sensor, body, .. } => Some(([body, sensor], 2)),
        Event::SensorLeft { sensor, body, .. } => Some(([body, sensor], 3)),
        Event::JointBroke { .. } | Event::Hit { .. } => None,
    };
    let mut forces = vec![ContactForce::default(); raw.states.len()];
    for id in world.bodies().filter(|(_, body)| body.is_reported()).map(|(id, _)| id).collect::<Vec<_>>() {
        forces[id.slot() as usize] = world.contact_force(id)?;
    }
    let events = world.take_events()?;
    let hit = |event: &Event| {
        if let Event::Hit { bodies, speed, impulse, .. } = *event { Some((bodies, [speed, impulse])) } else { None }
    };
    let hits = events.iter().filter_map(hit).collect();
    Ok(Stepped { raw, events: events.into_iter().filter_map(kind).collect(), hits, forces, walls })
}

/// Takes a step on both, from the GPU's contacts, unless it has several collision steps: then each finds its own.
pub async fn compare_step(device: &mut World, reference: &mut World, ledger: &mut Ledger) -> Result<()> {
    let (saved, before) = (reference.to_bytes()?, raw(reference).await?);
    let cap = reference.settings().collision_step_cap();
    let is_whole = before.states.iter().all(|state| state.need.collision_steps.min(cap) <= 1);
    let contacts = if is_whole { Some(trace(device, true).await?.contacts) } else { None };
    let shake = |random: &mut Random| {
        let mut contacts = contacts.clone();
        for point in contacts.iter_mut().flatten().flat_map(|contact| &mut contact.points) {
            point.separation += random.between(-0.1 * SHAKE, 0.1 * SHAKE) as f32;
            point.arm = (Vec3::from(point.arm) + random.offset(SHAKE).as_vec3()).into();
        }
        in_place(step(&mut shaken(&saved, SHAKE, random)?, contacts))
    };
    let mut outcomes = Outcomes::new(step(device, None).await?, step(reference, contacts.clone()).await?, shake);
    let reference = &*reference;
    let of_bodies = |apart: &dyn Fn(usize, &BodyDefinition) -> f64| -> Differences {
        reference.bodies().map(|(id, body)| ([id.slot(), 0, 0], apart(id.slot() as usize, body))).collect()
    };
    let measures: [(Measure, StatesApart); 4] = [
        (VELOCITIES, |one, other| distance(one.linear, other.linear)),
        (SPINS, |one, other| distance(one.angular, other.angular)),
        (POSES, poses_apart),
        (ASKS, |one, other| {
            let [one, other] = [one.need, other.need].map(|need| [need.substeps.max(4), need.collision_steps.max(1)]);
            greatest([0, 1].map(|part| (f64::from(one[part]) / f64::from(other[part])).ln().abs()))
        }),
    ];
    for (measure, apart) in measures {
        outcomes.enter(ledger, measure, |one, other| {
            of_bodies(&|slot, _| apart(&one.raw.states[slot], &other.raw.states[slot]))
        })?;
    }
    outcomes.enter(ledger, NEEDS, |one, other| {
        of_bodies(&|slot, body| {
            let [one, other] = [one, other].map(|side| side.raw.states[slot].need);
            let weight = body.mass() * reference.settings().gravity_strength();
            let apart = |one: f64, other: f64| (one - other).abs() / (one.max(other) + weight);
            greatest([apart(one.load, other.load), apart(one.drive, other.drive)])
        })
    })?;
    outcomes.enter(ledger, LOADS, |one, other| loads_apart([&one.raw, &other.raw], reference))?;
    compare_sleep(&before, [&outcomes.found.raw, &outcomes.expected.raw], ledger);
    compare_drawn(device, &outcomes.found.raw, ledger).await?;

    let with_others: BTreeSet<_> =
        outcomes.found.events.symmetric_difference(&outcomes.expected.events).map(|(bodies, _)| bodies[0]).collect();
    ledger.add(EVENTS, reference.bodies().map(|(id, _)| with_others.contains(&id)));
    outcomes.enter(ledger, HITS, |one, other| hits_apart([one, other], reference))?;
    outcomes.enter(ledger, WALLS, |one, other| {
        let most = greatest(other.walls.iter().map(|sums| sums.max_element()).chain([1e-30]));
        let apart = one.walls.iter().zip(&other.walls).map(|(one, other)| one.distance(*other) / most);
        (0..).map(|triangle| [triangle, 0, 0]).zip(apart).collect()
    })?;
    outcomes.enter(ledger, FORCES, |one, other| {
        of_bodies(&|slot, body| {
            let (one, other) = (one.forces[slot], other.forces[slot]);
            let turning = distance(one.torque, other.torque) / f64::from(body.shape.outer_radius());
            let apart =
                greatest([distance(one.normal, other.normal) + distance(one.friction, other.friction), turning]);
            apart * reference.settings().time_step() / body.mass()
        })
    })
}

/// Takes one step twice on the GPU, the second time with so much room that the grid has tiles. That moves every
/// body in memory.
pub async fn compare_repeat(device: &mut World, ledger: &mut Ledger) -> Result<()> {
    let mut twin = World::from_bytes(device.gpu().cloned().as_ref(), &device.to_bytes_async().await?)?;
    let slots = 2 * twin.len() as u64 + 5000;
    twin.backend.on_gpu(|world| world.reserve(slots, std::iter::empty()))?;
    let mut states = Vec::new();
    for world in [device, &mut twin] {
        world.step_async().await?;
        states.push(world.read_states().await?);
    }
    ledger.add(REPEATS, states[0].iter().zip(states[1].iter()).map(|(one, other)| one != other));
    Ok(())
}

fn compare_sleep(before: &RawWorld, [found, expected]: [&RawWorld; 2], ledger: &mut Ledger) {
    let states = || found.states.iter().zip(&expected.states);
    let differs = |(one, other): (&RawState, &RawState)| {
        one.rest.activity != other.rest.activity || (one.rest.time - other.rest.time).abs() > 1e-5
    };
    ledger.add(ACTIVITIES, states().map(differs));
    // One body on the other side of a threshold rightly changes all of its island, but sets nothing aside.
    // A sleeper is near no threshold: if it differs, one side has failed to wake it.
    let are_comparable =
        !states().zip(&before.states).any(|(sides, before)| differs(sides) && before.status != status::ASLEEP);
    let sleep = |state: &RawState| {
        (state.status, state.island, (state.status == status::ASLEEP).then_some(state.rest.contacts))
    };
    let is_set_aside = |state: &RawState| state.status == status::SET_ASIDE;
    ledger.add(
        ISLANDS,
        states().map(|(one, other)| {
            (are_comparable || is_set_aside(one) || is_set_aside(other)) && sleep(one) != sleep(other)
        }),
    );
}

/// Holds the pose buffer against the GPU's own states.
async fn compare_drawn(device: &mut World, found: &RawWorld, ledger: &mut Ledger) -> Result<()> {
    let Backend::Gpu(world) = &mut device.backend else { return Ok(()) };
    let drawn = world.drawn_poses().await?;
    let apart = |(id, body): (BodyId, &BodyDefinition)| {
        let (state, pose) = (&found.states[id.slot() as usize], drawn[id.slot() as usize]);
        let wanted = state.public(body.shape.principal_pose());
        distance(pose.position, wanted.position)
            + distance(pose.rotation, wanted.rotation)
            + f64::from(pose.status != state.status)
    };
    ledger.add(DRAWN, device.bodies().map(apart));
    Ok(())
}

/// For each hit that either side tells of: the difference in its speed, and in what it gives the lighter body.
fn hits_apart(sides: [&Stepped; 2], reference: &World) -> Differences {
    let apart = |bodies: &[BodyId; 2]| {
        let [one, other] = sides.map(|side| side.hits.get(bodies).copied().unwrap_or_default().map(f64::from));
        let inverse_mass = greatest(bodies.map(|id| reference.definition(id).map_or(0.0, |body| body.mass().recip())));
        ([bodies[0].slot, bodies[1].slot, 0], (one[0] - other[0]).abs() + (one[1] - other[1]).abs() * inverse_mass)
    };
    sides.iter().flat_map(|side| side.hits.keys()).map(apart).collect()
}

/// For each contact that either side keeps for the next step, and for each joint.
fn loads_apart(worlds: [&RawWorld; 2], reference: &World) -> Differences {
    let mut inverse_masses = vec![0.0; worlds[1].states.len()];
    for (slot, body) in reference.bodies().map(|(id, body)| (id.slot() as usize, body)) {
        inverse_masses[slot] = body.mass().recip();
    }
    let substep = reference.settings().time_step() / f64::from(reference.settings().substeps());
    let inverse_mass = |slot: u32| inverse_masses.get(slot as usize).copied().unwrap_or(f64::NAN);
    let as_speed = |slots: [u32; 2], force: f64| force * substep * greatest(slots.map(inverse_mass));
    let mut contacts = BTreeMap::<_, DVec3>::new();
    for (world, sign) in worlds.into_iter().zip([1.0, -1.0]) {
        for &RawContact { slots: [first, second], feature, force, .. } in &world.contacts {
            *contacts.entry([first, second, feature]).or_default() += sign * DVec3::from(force);
        }
    }
    let joints = reference.joints().map(|(id, joint)| {
        let [one, other] = worlds.map(|world| &world.joints[id.slot as usize]);
        let force = distance(one.force, other.force) + distance(one.torque, other.torque);
        (
            [u32::MAX, 0, id.slot],
            as_speed(joint.bodies().map(BodyId::slot), force) + f64::from(one.is_broken != other.is_broken),
        )
    });
    contacts
        .into_iter()
        .map(|(case, force)| (case, as_speed([case[0], case[1]], force.length())))
        .chain(joints)
        .collect()
}
