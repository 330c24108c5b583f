//! Welded bodies move as one, and each weld knows its load.

use glam::{DVec3, IVec3, Vec3};
use jostle::{BodyDefinition, BodyStatus, Event, JointDefinition, JointId, Settings, Shape, World};

use crate::support::*;

on_both!(
    tumbles_as_one_body_and_keeps_its_momentum,
    bounces_as_one_body,
    beam_is_straight_and_its_welds_carry_its_weight,
    slender_beam_is_as_straight,
    welds_break_at_their_rating_and_not_before,
    heavy_ball_goes_through_a_weak_wall_and_not_a_strong_one,
    weak_slab_lands_flat_and_whole,
    follows_a_kinematic_holder,
    member_that_is_moved_is_drawn_back,
    carries_a_hinged_door_and_sleeps,
    has_the_same_bits_when_resumed_or_beside_another,
);

/// Of a block, m and kg.
const WIDTH: f64 = 0.2;
const MASS: f64 = 8.0;

/// Blocks from the centre of the first, each welded to its neighbours, and then the `others`. Along x comes first.
fn welded(
    backend: Backend,
    settings: Settings,
    (first, counts): ([f64; 3], [i32; 3]),
    rating: Option<f64>,
    others: impl IntoIterator<Item = BodyDefinition>,
) -> (Trial, Vec<JointId>) {
    let (counts, strides) = (IVec3::from(counts), IVec3::new(1, counts[0], counts[0] * counts[1]));
    let place = |index: i32| DVec3::from(first) + WIDTH * (index / strides % counts).as_dvec3();
    let mut trial =
        backend.start(settings, (0..counts.element_product()).map(|index| cube(0.1, place(index))).chain(others));
    let pairs = (0..counts.element_product()).flat_map(|index| (0..3).map(move |axis| (index, axis)));
    let pairs = pairs.filter(|&(index, axis)| index / strides[axis] % counts[axis] > 0);
    let weld = |(index, axis): (i32, usize)| {
        let pair = [index - strides[axis], index];
        let weld = JointDefinition::fixed(
            pair.map(|index| trial.ids[index as usize]),
            place(pair[0]).midpoint(place(pair[1])).as_vec3(),
        );
        trial
            .world
            .insert_joint(rating.into_iter().fold(weld, |weld, force| weld.with_break_force(force as f32)))
            .unwrap()
    };
    let welds = pairs.map(weld).collect();
    (trial, welds)
}

/// 3 by 3 blocks that jut so many from the last body. Gives the welds to that.
fn beam(backend: Backend, settings: Settings, length: i32, holder: BodyDefinition) -> (Trial, Vec<JointId>) {
    let mut trial =
        welded(backend, settings, ([0.1, -0.2, -0.2], [length, 3, 3]), None, [holder.with_collision_groups(1, 0)]).0;
    let (blocks, holder) = (trial.run(0), trial.ids[9 * length as usize]);
    let weld = |row: usize| {
        let index = row * length as usize;
        trial
            .world
            .insert_joint(JointDefinition::fixed(
                [holder, trial.ids[index]],
                blocks[index].position.with_x(0.0).as_vec3(),
            ))
            .unwrap()
    };
    let welds = (0..9).map(weld).collect();
    (trial, welds)
}

fn post() -> BodyDefinition {
    block([0.01; 3], [-1.0, 0.0, 0.0])
}

fn broken(trial: &mut Trial) -> usize {
    trial.world.take_events().unwrap().iter().filter(|event| matches!(event, Event::JointBroke { .. })).count()
}

fn tumbles_as_one_body_and_keeps_its_momentum(backend: Backend) {
    let mut trial = welded(backend, space(), ([0.0; 3], [6, 4, 3]), None, []).0;
    trial.world.apply_impulse(trial.ids[0], [100.0, -400.0, 300.0]).unwrap();
    let first = trial.run(1);
    let before = trial.world.read_totals().wait().unwrap();
    near_vector(before.momentum.into(), [100.0, -400.0, 300.0], 0.01);
    let (last, after) = (trial.run(240), trial.world.read_totals().wait().unwrap());
    near(last[0].position.distance(last[71].position), first[0].position.distance(first[71].position), 2e-5);
    at_most(last[0].rotation.angle_between(last[71].rotation), 1e-3);
    near_vector(after.angular_momentum.into(), before.angular_momentum, 0.1);
    near(after.kinetic_energy, before.kinetic_energy, 1e-3 * before.kinetic_energy);
    assert!(last[0].spin.distance(first[0].spin) > 0.1);
}

fn bounces_as_one_body(backend: Backend) {
    // The two have one mass, and exchange their velocities.
    let shot = ball(0.05, [0.2, 0.2, -0.5])
        .with_mass(27.0 * MASS as f32)
        .with_linear_velocity([0.0, 0.0, 3.0])
        .with_restitution(1.0);
    let states = welded(backend, space(), ([0.0; 3], [3; 3]), None, [shot]).0.run(20);
    for (index, speed) in [(0, 3.0), (26, 3.0), (27, 0.0)] {
        near_vector(states[index].velocity, [0.0, 0.0, speed], 0.02);
    }
}

fn beam_is_straight_and_its_welds_carry_its_weight(backend: Backend) {
    let (mut trial, welds) = beam(backend, earth(), 12, post());
    let (start, end) = (trial.run(0), trial.run(40));
    near_vector(end[107].position, start[107].position, 1e-6);
    let readings = trial.world.read_joints(&welds).wait().unwrap();
    let force: DVec3 = readings.iter().map(|reading| wide(reading.force)).sum();
    let levered = |(row, reading): (usize, &jostle::JointReading)| {
        wide(reading.torque) + start[12 * row].position.with_x(0.0).cross(wide(reading.force))
    };
    let weight = 108.0 * MASS * G;
    near_vector(force, [0.0, weight, 0.0], 0.01 * weight);
    near_vector(readings.iter().enumerate().map(levered).sum(), [0.0, 0.0, 1.2 * weight], 0.01 * weight);
    // As in a beam of one piece, the upper row is pulled and the lower pushed, by M y A / I.
    let pull = 1.2 * weight * 0.2 * 0.04 / (0.6f64.powi(4) / 12.0);
    near(readings[2].force[0].into(), -pull, 0.1 * pull);
    near(readings[0].force[0].into(), pull, 0.1 * pull);
}

fn slender_beam_is_as_straight(backend: Backend) {
    for counts in [[50, 1, 1], [50, 1, 2]] {
        let mut trial = welded(backend, earth(), ([0.0; 3], counts), None, [post()]).0;
        trial
            .world
            .insert_joint(JointDefinition::fixed([trial.ids[trial.ids.len() - 1], trial.ids[0]], [0.0; 3]))
            .unwrap();
        near(trial.run(20)[49].position.y, 0.0, 1e-4);
    }
}

fn welds_break_at_their_rating_and_not_before(backend: Backend) {
    // A pillar hangs by one weld, and would be asleep before that has learnt its load.
    let weight = 9.0 * 40.0 * MASS * G;
    for (rating, breaks) in [(1.05, 0), (0.95, 1)] {
        let mut trial = welded(backend, earth().with_sleep(true), ([-0.2, -7.9, -0.2], [3, 40, 3]), None, [post()]).0;
        let weld = JointDefinition::fixed([trial.ids[360], trial.ids[120 + 118]], [0.0; 3]);
        trial.world.insert_joint(weld.with_break_force((rating * weight) as f32)).unwrap();
        let fall = -7.9 - trial.run(60)[0].position.y;
        assert_eq!((broken(&mut trial), fall > 0.1), (breaks, breaks > 0));
    }
}

fn heavy_ball_goes_through_a_weak_wall_and_not_a_strong_one(backend: Backend) {
    let after = |rating: f64| {
        let shot = ball(0.25, [1.1, 1.1, -0.5]).with_mass(500.0).with_linear_velocity([0.0, 0.0, 12.0]);
        let mut trial = welded(backend, space(), ([0.0; 3], [12, 12, 1]), Some(rating), [shot]).0;
        let states = trial.run(15);
        near(trial.world.read_totals().wait().unwrap().momentum[2], 6000.0, 1.0);
        (states[144].velocity.z, states[0].velocity.length(), broken(&mut trial))
    };
    let (ball, corner, breaks) = after(3e3);
    assert!(ball > 9.0 && corner < 1.0 && (8..130).contains(&breaks), "{ball} {corner} {breaks}");
    let (ball, corner, breaks) = after(1e7);
    let together = 6000.0 / (500.0 + 144.0 * MASS);
    assert!(ball <= together + 0.01 && corner >= together - 0.01 && breaks == 0, "{ball} {corner} {breaks}");
}

fn weak_slab_lands_flat_and_whole(backend: Backend) {
    // The floor stops each block, and leaves the welds nothing to do.
    let mut trial = welded(backend, earth(), ([0.0, 0.6, 0.0], [7, 1, 7]), Some(5.0 * MASS * G), [floor()]).0;
    near(trial.run(60)[24].position.y, 0.1, 1e-3);
    assert_eq!(broken(&mut trial), 0);
}

fn follows_a_kinematic_holder(backend: Backend) {
    let holder = BodyDefinition::kinematic(Shape::sphere(0.01)).with_position([-1.0, 0.0, 0.0]);
    let holder = holder.with_linear_velocity([0.0, 1.0, 0.5]).with_angular_velocity([0.5, 2.0, 0.0]);
    let mut trial = beam(backend, earth(), 4, holder).0;
    let (start, end) = (trial.run(0), trial.run(120));
    near_vector(
        end[35].position,
        end[36].position + end[36].rotation * (start[35].position - start[36].position),
        1e-3,
    );
}

fn member_that_is_moved_is_drawn_back(backend: Backend) {
    let mut trial = beam(backend, earth(), 4, post()).0;
    let start = trial.run(1)[35].position;
    trial.world.set_pose(trial.ids[35], start + 0.3, turn([0.0, 1.0, 0.0], 30.0)).unwrap();
    near_vector(trial.run(180)[35].position, start, 2e-3);
}

fn carries_a_hinged_door_and_sleeps(backend: Backend) {
    let door = brick([0.2, 0.2, 0.02], [0.95, 0.4, 0.0])
        .with_linear_damping(4.0)
        .with_angular_damping(4.0)
        .with_angular_velocity([0.0, 1.0, 0.0]);
    let mut trial = welded(backend, earth().with_sleep(true), ([0.0, 0.1, 0.0], [4, 4, 4]), None, [door, floor()]).0;
    trial.world.insert_joint(JointDefinition::hinge([trial.ids[7], trial.ids[64]], [0.73, 0.4, 0.0], Vec3::Y)).unwrap();
    near(trial.run(240)[64].position.y, 0.4, 3e-3);
    assert!(
        trial.world.read_states().wait().unwrap().iter().take(65).all(|(_, state)| state.status == BodyStatus::Asleep)
    );
}

fn has_the_same_bits_when_resumed_or_beside_another(backend: Backend) {
    let start = |others: &[BodyDefinition]| {
        let shot =
            ball(0.2, [0.5, 0.7, -0.6]).with_mass(100.0).with_linear_velocity([0.5, 0.0, 8.0]).with_restitution(0.3);
        welded(
            backend,
            earth(),
            ([0.0, 0.1, 0.0], [6, 6, 2]),
            Some(8e3),
            [shot, floor()].into_iter().chain(others.to_vec()),
        )
        .0
    };
    let (mut alone, mut beside) = (start(&[]), start(&[ball(0.02, [9.0, 0.02, 0.0]), cube(0.1, [9.0, 0.14, 0.0])]));
    alone.run(4);
    let mut resumed =
        Trial { world: World::from_bytes(backend.gpu(), &alone.world.to_bytes().unwrap()).unwrap(), ids: Vec::new() };
    let end = alone.run(12);
    assert!(broken(&mut alone) > 0);
    assert_eq!(end, resumed.run(12));
    assert_eq!(end, beside.run(16)[..end.len()]);
}
