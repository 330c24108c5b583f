//! Trees and loops of joints are rigid, whatever their loads and stiffness.

use glam::{DVec3, Vec3, vec3};
use jostle::scene::BuiltIn;
use jostle::{BodyDefinition, BodyId, BodyStatus, JointDefinition, JointId, Settings, World};

use crate::support::*;

on_both!(
    joint_reports_its_torque_about_a_locked_axis,
    no_stiffness_is_unstable,
    long_chain_carries_a_heavy_end,
    welded_post_carries_a_heavy_head,
    welds_bear_their_load_from_the_start,
    driven_four_bar_stays_closed,
    triple_pendulum_gains_no_energy,
    tethered_ball_bounces_back_along_its_circle,
    blow_on_a_welded_pair_follows_the_law_for_the_whole,
    light_foot_carries_a_heavy_frame,
    floating_arm_gains_no_momentum,
    dropped_ragdolls_sleep,
    mechanism_is_the_same_in_any_batch_and_after_a_reset,
);

/// A static point at the origin, which nothing touches.
pub fn post() -> BodyDefinition {
    block([0.01; 3], [0.0; 3]).with_collision_groups(1, 0)
}

/// Joins each body to the next, from a post. The joint is made from its number and its two bodies.
pub fn chained(
    backend: Backend,
    settings: Settings,
    links: impl IntoIterator<Item = BodyDefinition>,
    joint: impl Fn(f32, [BodyId; 2]) -> JointDefinition,
) -> (Trial, Vec<JointId>) {
    let mut trial = backend.start(settings, [post()].into_iter().chain(links));
    let insert = |(number, pair): (usize, &[BodyId])| {
        trial.world.insert_joint(joint(number as f32, [pair[0], pair[1]])).unwrap()
    };
    let joints = trial.ids.windows(2).enumerate().map(insert).collect();
    (trial, joints)
}

/// Level links of 3 kg and half a metre, on hinges about z.
pub fn arm(backend: Backend, count: u32, fit: impl Fn(JointDefinition) -> JointDefinition) -> (Trial, Vec<JointId>) {
    let link = |number| brick([0.25, 0.04, 0.04], [0.25 + 0.5 * f64::from(number), 0.0, 0.0]).with_mass(3.0);
    chained(backend, earth(), (0..count).map(link), |number, ids| {
        fit(JointDefinition::hinge(ids, Vec3::X * 0.5 * number, Vec3::Z))
    })
}

/// Of a body's x axis, about z.
pub fn slope(state: State) -> f64 {
    (state.rotation * DVec3::X).truncate().to_angle()
}

/// Two links of 3 kg swing about z, a quarter of a metre out along their hinges, and come to hang.
fn joint_reports_its_torque_about_a_locked_axis(backend: Backend) {
    for locks in [[true, true], [true, false]] {
        let link = |number: usize| {
            let link = brick([0.25, 0.04, 0.06], [0.25 + 0.5 * number as f64, 0.0, 0.25]).with_mass(3.0);
            link.with_linear_damping(3.0).with_rotation(turn([1.0, 2.0, 3.0], 20.0)).with_lock_rotation([
                locks[number],
                locks[number],
                false,
            ])
        };
        let (mut trial, joints) = chained(backend, earth(), (0..2).map(link), |number, ids| {
            JointDefinition::hinge(ids, Vec3::X * 0.5 * number, Vec3::Z)
        });
        trial.run(600);
        for _ in 0..10 {
            trial.run(1);
            for (reading, weights) in trial.world.read_joints(&joints).wait().unwrap().iter().zip([2.0, 1.0]) {
                near_vector(wide(reading.torque).abs(), [weights * 3.0 * G * 0.25, 0.0, 0.0], 0.05);
            }
        }
    }
}

fn no_stiffness_is_unstable(backend: Backend) {
    for (count, stiffness) in [(3, 1e4), (6, 1e5), (6, 1e9), (6, 1e15)] {
        let mut trial = arm(backend, count, |hinge| hinge.with_spring(stiffness, 0.1 * stiffness)).0;
        let bend = (1..=count).map(|beyond| 0.75 * G * f64::from(beyond * beyond)).sum::<f64>() / f64::from(stiffness);
        near(slope(trial.run(120)[count as usize]), -bend, 1e-4 + 0.01 * bend);
        at_most(trial.top_speed(10), 1e-3);
    }
}

fn long_chain_carries_a_heavy_end(backend: Backend) {
    let link = |number| brick([0.1, 0.03, 0.03], [0.125 + 0.25 * f64::from(number), 0.0, 0.0]).with_mass(1.0);
    let links = (0..60).map(link).chain([ball(0.3, [15.3, 0.0, 0.0]).with_mass(100.0)]);
    let links = links.map(|link| link.with_collision_groups(1, 0));
    let pin = |number: f32, ids| JointDefinition::ball(ids, Vec3::X * 0.25 * number);
    let track = chained(backend, earth(), links, pin).0.track(61, 180);
    near(greatest(track.iter().map(|state| state.position.length())), 15.3, 0.1);
    near(greatest(track.iter().map(|state| -state.position.y)), 15.3, 0.15);
}

fn welded_post_carries_a_heavy_head(backend: Backend) {
    let piece = |number| brick([0.05, 0.1, 0.05], [0.0, 0.1 + 0.2 * f64::from(number), 0.0]).with_mass(1.0);
    let parts = (0..5).map(piece).chain([cube(0.1, [0.05, 1.1, 0.0]).with_mass(60.0)]);
    let weld = |number: f32, ids| JointDefinition::fixed(ids, Vec3::Y * 0.2 * number);
    let (mut trial, welds) = chained(backend, earth(), parts, weld);
    near_vector(trial.run(120)[6].position, [0.05, 1.1, 0.0], 1e-5);
    let foot = trial.world.read_joint(welds[0]).wait().unwrap();
    near_vector(wide(foot.force), [0.0, 65.0 * G, 0.0], 0.1);
    near_vector(wide(foot.torque), [0.0, 0.0, 3.0 * G], 0.1);
}

fn welds_bear_their_load_from_the_start(backend: Backend) {
    let blocks = (0..5).map(|number| cube(0.25, [0.0, -0.25 - 0.5 * f64::from(number), 0.0]).with_mass(10.0));
    let (mut trial, _) = chained(backend, earth(), blocks, |number, ids| {
        JointDefinition::fixed(ids, Vec3::Y * -0.5 * number).with_break_force(1.02 * 98.1 * (5.0 - number))
    });
    trial.run(30);
    assert_eq!(trial.world.take_events().unwrap(), []);
}

fn driven_four_bar_stays_closed(backend: Backend) {
    // Two equal cranks and a coupler, with feet that are nearer together: a double crank.
    let corners = [Vec3::ZERO, vec3(0.0, 0.5, 0.0), vec3(0.6, 0.3, 0.0), vec3(0.2, 0.0, 0.0)];
    let bar = |ends: &[Vec3]| {
        let turn = glam::Quat::from_rotation_arc(Vec3::X, (ends[1] - ends[0]).normalize());
        let bar = brick([0.5 * ends[0].distance(ends[1]), 0.02, 0.02], ends[0].midpoint(ends[1]).as_dvec3());
        bar.with_rotation(turn).with_collision_groups(1, 0)
    };
    let (mut trial, joints) = chained(backend, earth(), corners.windows(2).map(bar), |number, ids| {
        let hinge = JointDefinition::hinge(ids, corners[number as usize], Vec3::Z);
        if number == 0.0 { hinge.with_motor(6.0, 500.0) } else { hinge }
    });
    trial.world.insert_joint(JointDefinition::hinge([trial.ids[3], trial.ids[0]], corners[3], Vec3::Z)).unwrap();
    let gap = |last: State| (last.position + last.rotation * DVec3::X * 0.25).distance(corners[3].as_dvec3());
    at_most(greatest(trial.track(3, 180).into_iter().map(gap)), 1e-3);
    near(trial.world.read_joint(joints[0]).wait().unwrap().coordinate.into(), 18.0, 0.1);
}

fn tethered_ball_bounces_back_along_its_circle(backend: Backend) {
    let bob = ball(0.1, [1.5, 0.0, 0.0]).with_linear_velocity([0.0, 2.0, 0.0]).with_restitution(1.0).with_friction(0.0);
    let rod = |_, ids| JointDefinition::distance(ids, [Vec3::ZERO, Vec3::X * 1.5]);
    let mut trial = chained(backend, space(), [bob], rod).0;
    trial.world.insert(floor().with_position([0.0, 1.06, 0.0]).with_rotation(turn([0.0, 0.0, 1.0], 180.0))).unwrap();
    let end = trial.run(60)[1];
    near(end.position.cross(end.velocity).z / 1.5, -2.0, 0.02);
}

/// Two balls of 2 kg, 2 m apart, are struck at one end by a third.
fn blow_on_a_welded_pair_follows_the_law_for_the_whole(backend: Backend) {
    let bodies = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, -1.01, 0.0]];
    let bodies = bodies.map(|place| ball(0.5, place).with_mass(2.0).with_restitution(0.5).with_friction(0.0));
    let mut trial = backend.start(space(), bodies);
    trial.world.insert_joint(JointDefinition::fixed([trial.ids[0], trial.ids[1]], Vec3::ZERO)).unwrap();
    trial.world.set_linear_velocity(trial.ids[2], Vec3::Y).unwrap();
    let (end, inertia) = (trial.run(3), 2.0 * (2.0 + 0.2));
    let impulse = 1.5 / (1.0 / 2.0 + 1.0 / 4.0 + 1.0 / inertia);
    near(end[2].velocity.y, 1.0 - impulse / 2.0, 2e-3);
    near(end[0].spin.z, impulse / inertia, 2e-3);
}

/// The foot's contact is as stiff as the whole mass calls for, not its own.
fn light_foot_carries_a_heavy_frame(backend: Backend) {
    let parts = [brick([0.3, 0.05, 0.3], [0.0, 0.05, 0.0]).with_mass(0.5), cube(0.2, [0.0, 0.5, 0.0]).with_mass(500.0)];
    let mut trial = backend.start(earth(), parts.into_iter().chain([floor()]));
    trial.world.insert_joint(JointDefinition::fixed([trial.ids[0], trial.ids[1]], Vec3::Y * 0.2)).unwrap();
    near(trial.run(60)[1].position.y, 0.5, 1e-3);
    at_most(trial.top_speed(30), 1e-3);
}

fn floating_arm_gains_no_momentum(backend: Backend) {
    let bar = |(x, mass)| brick([0.3, 0.05, 0.05], [x, 0.0, 0.0]).with_mass(mass).with_collision_groups(1, 0);
    let mut trial = backend.start(space(), [(0.0, 6.0), (0.6, 3.0), (1.2, 2.0)].map(bar));
    for (first, axis, speed) in [(0, Vec3::Z, 4.0), (1, vec3(0.0, 1.0, 0.5), -6.0)] {
        let (ids, anchor) = ([trial.ids[first], trial.ids[first + 1]], Vec3::X * (0.3 + 0.6 * first as f32));
        trial.world.insert_joint(JointDefinition::hinge(ids, anchor, axis).with_motor(speed, 20.0)).unwrap();
    }
    let end = trial.run(120);
    let totals = trial.world.read_totals().wait().unwrap();
    at_most(DVec3::from(totals.momentum).length(), 1e-3);
    at_most(DVec3::from(totals.angular_momentum).length(), 0.05);
    near((end[1].spin - end[0].spin).length(), 4.0, 0.02);
}

fn dropped_ragdolls_sleep(backend: Backend) {
    let mut scene = BuiltIn::named("ragdolls").unwrap().build(Some(200)).unwrap();
    // With the stair out of the way, they fall 5 m and more.
    for step in scene.bodies.iter_mut().skip(1).filter(|body| body.kind() == jostle::BodyKind::Static) {
        *step = step.clone().with_collision_groups(0, 0);
    }
    // Each lands by itself, so that one which stirs does not keep its neighbours awake.
    for (index, part) in scene.bodies.iter_mut().filter(|body| body.kind() == jostle::BodyKind::Dynamic).enumerate() {
        let own = 2 << (index / 10);
        *part = part.clone().with_collision_groups(own, own | 1);
    }
    let mut run = scene.start(backend.gpu()).unwrap();
    run.advance(600).unwrap();
    let states = run.world.read_states().wait().unwrap();
    let is_awake = |id: BodyId| states.get(id).unwrap().status != BodyStatus::Asleep;
    assert_eq!(run.world.joints().count(), 20 * 9);
    let awake = run.world.joints().filter(|(_, joint)| is_awake(joint.bodies()[1])).count();
    assert_eq!(awake, 0);
}

/// A chain whose length goes by the world's number lands on a floor and a crate.
fn add_world(world: &mut World, number: u32) {
    let link = |link: u32| brick([0.2, 0.05, 0.1], [0.5 * f64::from(link), 0.7, 0.0]).with_restitution(0.3);
    let bodies = [floor(), cube(0.2, [0.6, 0.2, 0.1])].into_iter().chain((0..3 + number % 4).map(link));
    let ids = world.insert_batch(bodies.map(|body| body.with_world(number))).unwrap();
    for (link, pair) in ids[2..].windows(2).enumerate() {
        let joint = JointDefinition::ball([pair[0], pair[1]], [0.25 + 0.5 * link as f32, 0.7, 0.0]);
        world.insert_joint(joint.with_axis(Vec3::X).with_limits(0.0, 0.4).with_twist_limits(-0.1, 0.1)).unwrap();
    }
}

fn mechanism_is_the_same_in_any_batch_and_after_a_reset(backend: Backend) {
    let [mut alone, mut batch] = [(); 2].map(|()| backend.start(Settings::default(), []));
    add_world(&mut alone.world, 6);
    (0..40).for_each(|number| add_world(&mut batch.world, number));
    let (expected, start) = (alone.run(50), batch.world.bodies().position(|(_, body)| body.world() == 6).unwrap());
    let first = batch.run(50);
    assert_eq!(first[start..][..expected.len()], expected);
    batch.world.reset_worlds(&[false, false, false, false, false, false, true]).unwrap();
    let second = batch.run(50);
    assert_eq!(second[start..][..expected.len()], expected);
    assert_ne!(second[..start], first[..start]);
}

fn triple_pendulum_gains_no_energy(backend: Backend) {
    let links = (0..3)
        .map(|index| brick([0.17, 0.05, 0.05], [0.2 + 0.4 * f64::from(index), 0.0, 0.0]).with_collision_groups(1, 0));
    let (mut trial, _) =
        chained(backend, earth(), links, |number, ids| JointDefinition::hinge(ids, Vec3::X * 0.4 * number, Vec3::Z));
    let swing = trial.world.read_totals().wait().unwrap().mass * G * 0.6;
    let energies = (0..120).map(|_| {
        trial.run(10);
        trial.energy()
    });
    at_most(greatest(energies), 0.02 * swing);
}
