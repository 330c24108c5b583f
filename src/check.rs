//! Holds each stage on an adapter against the reference solver, on the same input.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use crate::random::Random;
use crate::trace::TracedContact;
use crate::{
    BodyDefinition, BodyKind, BodyState, Gpu, JointDefinition, JointKind, Part, Result, Settings, Shape, World,
};

/// One quantity, compared between the GPU and the reference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The shapes in the scene that was compared.
    pub shapes: &'static str,
    /// The stage of the step.
    pub stage: &'static str,
    /// What was compared, with its unit.
    pub quantity: &'static str,
    /// How many pairs, contacts or bodies were compared.
    pub compared: usize,
    /// The difference.
    pub difference: f64,
    /// The largest difference that rounding explains.
    pub tolerance: f64,
}

impl Finding {
    /// Whether the difference is within the tolerance.
    pub fn passes(&self) -> bool {
        self.difference <= self.tolerance
    }
}

/// Compares the stages on a seeded jumble of `bodies` bodies of all shapes and kinds, moving, overlapping and joined.
///
/// Rounding can tip a near tie, such as that between two separating axes, either way. So contacts and motions are judged
/// by the difference that 99 in 100 stay within. The contacts of other shapes than balls and boxes come from a search,
/// which `f32` ends sooner, so they have a jumble of their own, judged by 9 in 10.
pub fn compare(gpu: &Gpu, bodies: usize, seed: u64) -> Result<Vec<Finding>> {
    Ok([compare_jumble(gpu, bodies.max(1), seed, false)?, compare_jumble(gpu, bodies.max(300), seed, true)?].concat())
}

fn compare_jumble(gpu: &Gpu, bodies: usize, seed: u64, has_all_shapes: bool) -> Result<Vec<Finding>> {
    let (shapes, percent, slack) = if has_all_shapes { ("all", 90, 5.0) } else { ("balls, boxes", 99, 1.0) };
    let spread = |stage, quantity, mut differences: Vec<f32>, tolerance: f64| {
        differences.sort_by(f32::total_cmp);
        let difference =
            differences.get(differences.len() * percent / 100).map_or(0.0, |&difference| difference.into());
        Finding { shapes, stage, quantity, compared: differences.len(), difference, tolerance: slack * tolerance }
    };
    let settings = Settings::default().with_sleep(false);
    let definitions = jumble(bodies, seed, has_all_shapes)?;
    let mut worlds = [World::new(gpu, settings.clone())?, World::reference(settings)?];
    for world in &mut worlds {
        let ids = world.insert_batch(definitions.iter().cloned())?;
        for first in
            (2..ids.len().saturating_sub(1)).step_by(17).filter(|&first| definitions[first].kind == BodyKind::Dynamic)
        {
            world.insert_joint(joint(
                first / 17,
                [ids[first], ids[first + 1]],
                [first, first + 1].map(|index| definitions[index].position),
            ))?;
        }
    }
    let [device, reference] = &mut worlds;
    let trace = |world: &mut World| world.request_trace(true).and_then(|pending| world.wait_for(pending));
    let (found, expected) = (trace(device)?, trace(reference)?);

    let only_in =
        |one: &[[u32; 2]], other: &[[u32; 2]]| one.iter().filter(|pair| other.binary_search(pair).is_err()).count();
    let repeated = found.pairs.windows(2).filter(|pairs| pairs[0] == pairs[1]).count();
    let count = |stage, quantity, compared, difference: usize, tolerance: usize| Finding {
        shapes,
        stage,
        quantity,
        compared,
        difference: difference as f64,
        tolerance: tolerance as f64,
    };
    let pairs = expected.pairs.len();
    let mut findings = vec![
        count("pairs", "missing or repeated", pairs, only_in(&expected.pairs, &found.pairs) + repeated, 0),
        // The GPU widens its bounds a little against rounding.
        count("pairs", "extra", pairs, only_in(&found.pairs, &expected.pairs), pairs.div_ceil(2000)),
    ];

    let by_bodies: BTreeMap<_, _> =
        found.contacts.iter().map(|contact| ((contact.bodies, contact.feature), contact)).collect();
    let matched: Vec<_> = expected
        .contacts
        .iter()
        .filter_map(|contact| Some((*by_bodies.get(&(contact.bodies, contact.feature))?, contact)))
        .collect();
    let unmatched = found.contacts.len() + expected.contacts.len() - 2 * matched.len();
    findings.push(count(
        "contacts",
        "on one side only",
        expected.contacts.len(),
        unmatched,
        matched.len().div_ceil(if has_all_shapes { 100 } else { 1000 }),
    ));
    let contacts = |measure: fn(&TracedContact, &TracedContact) -> f32| {
        matched.iter().map(|pair| measure(pair.0, pair.1)).collect()
    };
    findings.push(spread("contacts", "normal", contacts(|one, other| distance(one.normal, other.normal)), 1e-3));
    findings.push(spread("contacts", "points, m", contacts(points_apart), 1e-3));

    // The second step is warm started from the first.
    for (stage, tolerance) in [("one step", 2e-3), ("two steps", 1e-2)] {
        device.step()?;
        reference.step()?;
        let (found, expected) = (device.read_states()?, reference.read_states()?);
        let states = |measure: fn(&BodyState, &BodyState) -> f32| {
            found.iter().zip(expected.iter()).map(|((_, one), (_, other))| measure(one, other)).collect()
        };
        findings.extend([
            spread(
                stage,
                "velocity, m/s",
                states(|one, other| distance(one.linear_velocity, other.linear_velocity)),
                tolerance,
            ),
            spread(
                stage,
                "spin, rad/s",
                states(|one, other| distance(one.angular_velocity, other.angular_velocity)),
                4.0 * tolerance,
            ),
            spread(stage, "position, m", states(|one, other| distance(one.position, other.position)), tolerance / 30.0),
        ]);
    }
    Ok(findings)
}

/// Each kind in turn, with and without extras.
fn joint(number: usize, bodies: [crate::BodyId; 2], [first, second]: [[f64; 3]; 2]) -> JointDefinition {
    use JointKind::{Ball, Distance, Fixed, Hinge, Slider};
    let kind = [Ball, Hinge, Slider, Distance, Fixed][number % 5];
    let joint = JointDefinition::new(kind, bodies, [[0.0; 3]; 2]).with_axis([1.0, 2.0, 3.0]);
    let joint = joint.with_precise_anchors([if kind == Distance { first } else { second }, second]);
    if kind == Fixed || number.is_multiple_of(2) {
        joint
    } else {
        // A ball joint starts with no swing, so its motor and damper would have no direction but that of rounding.
        let (strength, damping) = if kind == Ball { (0.0, 0.0) } else { (900.0, 50.0) };
        joint.with_limits(-0.02, 0.03).with_motor(0.5, strength).with_spring(4000.0, damping)
    }
}

fn distance(one: [f32; 3], other: [f32; 3]) -> f32 {
    Vec3::from(one).distance(other.into())
}

/// How far the worst placed point of either contact is from the other's nearest, in place and in gap together.
fn points_apart(one: &TracedContact, other: &TracedContact) -> f32 {
    let worst = |from: &TracedContact, to: &TracedContact| {
        let nearest = |point: &crate::ContactPoint| {
            let apart =
                to.points.iter().map(|near| distance(point.arm, near.arm) + (point.separation - near.separation).abs());
            apart.fold(f32::INFINITY, f32::min)
        };
        from.points.iter().map(nearest).fold(0.0, f32::max)
    };
    worst(one, other).max(worst(other, one))
}

/// A tilted floor, with all shapes a mesh of hills, and the rest of `count` bodies in a rough block above them.
pub(crate) fn jumble(count: usize, seed: u64, has_all_shapes: bool) -> Result<Vec<BodyDefinition>> {
    let mut random = Random(seed);
    let mut corner = |_| (random.rotation() * DVec3::X * 0.55).as_vec3();
    let rock = Shape::hull((0..16).map(&mut corner).collect::<Vec<_>>())?;
    let parts = [(Shape::sphere(0.25), -0.25), (Shape::cuboid([0.2, 0.15, 0.3]), 0.2)]
        .map(|(shape, x)| Part::new(shape).with_position([x, 0.0, 0.0]));
    let shared = [rock, Shape::compound(parts)?];
    let side = (count as f64).cbrt().ceil() as usize;
    let body = |index: usize| {
        let cell = DVec3::new((index % side) as f64, (index / side / side) as f64, (index / side % side) as f64);
        let size = if index % 97 == 50 { 1.2 } else { random.between(0.25, 0.5) };
        let half_extents = (DVec3::splat(size) + random.offset(0.1)).as_vec3();
        let shape = match random.between(0.0, if has_all_shapes { 10.0 } else { 6.0 }) as usize {
            0..3 => Shape::sphere(size as f32),
            3..6 => Shape::cuboid(half_extents),
            6 => Shape::capsule(0.6 * half_extents.x, 0.7 * half_extents.y),
            7 => Shape::cylinder(half_extents.x, half_extents.y),
            other => shared[other - 8].clone(),
        };
        let kind = [BodyKind::Static, BodyKind::Kinematic].get(index % 23).copied().unwrap_or(BodyKind::Dynamic);
        BodyDefinition::new(kind, shape)
            .with_precise_position(cell * 1.05 + random.offset(0.1) + DVec3::Y * 0.4)
            .with_rotation(random.rotation().as_quat())
            .with_linear_velocity(random.offset(if index % 31 == 7 { 25.0 } else { 2.0 }).as_vec3())
            .with_angular_velocity(random.offset(2.0).as_vec3())
            .with_friction(random.between(0.0, 1.0) as f32)
            .with_restitution(random.between(-2.0, 1.0).max(0.0) as f32)
            .with_rolling_friction(random.between(-0.5, 0.1).max(0.0) as f32)
            .with_linear_damping(random.between(-1.0, 1.0).max(0.0) as f32)
            .with_angular_damping(random.between(-1.0, 1.0).max(0.0) as f32)
    };
    let floor = BodyDefinition::fixed(Shape::plane()).with_rotation([0.002, 0.3, -0.003, 1.0]);
    let height = |x: usize, z: usize| Vec3::new(x as f32, 0.3 * (x as f32).sin() * (z as f32).cos(), z as f32);
    let hills = (0..side * side).map(|cell| (cell % side, cell / side)).flat_map(|(x, z)| {
        [[(x, z), (x, z + 1), (x + 1, z)], [(x + 1, z), (x, z + 1), (x + 1, z + 1)]]
            .map(|corners| corners.map(|(x, z)| height(x, z)))
    });
    let hills = has_all_shapes.then(|| Shape::mesh(hills)).transpose()?.map(BodyDefinition::fixed);
    Ok([floor].into_iter().chain(hills).chain((2..).map(body)).take(count).collect())
}
