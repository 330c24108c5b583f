//! Saved worlds.

use jostle::{BodyDefinition, BodyStatus, Error, Event, JointDefinition, Part, Settings, Shape, World};

use crate::support::*;

on_both!(
    resumed_sleepers_wake_as_if_never_saved,
    roll_back_brings_back_a_mesh_whose_room_was_taken,
    version_1_opens_whole,
    version_3_opens_whole
);

const FIXTURE: &[u8] = include_bytes!("../fixtures/version-1.jostle");

/// What the fixture was saved from, on the reference, after 200 steps. It has something of all that the format holds.
fn everything(backend: Backend) -> Trial {
    let wedge = Shape::hull([
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 0.0, 0.7],
        [1.0, 0.0, 0.7],
        [0.2, 0.5, 0.1],
        [0.3, 0.5, 0.6],
    ])
    .unwrap();
    let stool = Shape::compound([
        Part::new(Shape::cuboid([0.6, 0.1, 0.5])),
        Part::new(wedge.clone()).with_position([-0.4, 0.1, -0.3]),
    ])
    .unwrap();
    let at = |shape: Shape, x: f32, y: f32| BodyDefinition::dynamic(shape).with_position([x, y, 0.0]);
    let bodies = [
        mesh(sheet([2, 2], |x, z| glam::vec3(20.0 * x - 20.0, 0.0, 20.0 * z - 20.0))).with_contact_force(true),
        at(wedge, 2.0, 0.01).with_contact_events(true),
        at(stool, 5.0, 0.11),
        at(Shape::cylinder(0.4, 0.3), 8.0, 0.31).with_mass(3.0),
        at(Shape::capsule(0.2, 0.3), -3.0, 3.0),
        at(Shape::sphere(0.3), -8.0, 0.3).with_rolling_friction(0.01).with_linear_velocity([0.0, 0.0, 2.0]),
        block([1.0; 3], [8.0, 0.0, 0.0]).with_sensor(true),
        cube(0.5, [0.0, 9.0, 9.0]),
        floor().with_position([0.0, -5.0, 0.0]),
    ];
    let mut trial = backend.start(Settings::default().with_substeps(5), bodies);
    trial
        .world
        .insert_joint(
            JointDefinition::hinge([trial.ids[0], trial.ids[4]], [-4.0, 3.0, 0.0], [0.0, 0.0, 1.0])
                .with_spring(5.0, 0.1),
        )
        .unwrap();
    trial.world.remove(trial.ids[7]).unwrap();
    trial.world.set_note("a note");
    trial.run(200);
    trial.world.take_events().unwrap();
    trial
}

fn version_1_opens_whole(backend: Backend) {
    let mut fresh = everything(Backend::Cpu);
    let mut opened = Trial { world: World::from_bytes(backend.gpu(), FIXTURE).unwrap(), ids: Vec::new() };
    assert!(opened.world.bodies().eq(fresh.world.bodies()) && opened.world.joints().eq(fresh.world.joints()));
    assert_eq!(
        (opened.world.settings(), opened.world.steps(), opened.world.note()),
        (fresh.world.settings(), 200, &b"a note"[..])
    );
    assert!(fresh.ids.iter().all(|&id| opened.world.serial_number(id) == Some(id.slot().into())));
    let hinge = fresh.world.joints().next().unwrap().0;
    let [kept, wanted] =
        [&mut opened, &mut fresh].map(|trial| wide(trial.world.read_joint(hinge).wait().unwrap().force));
    near_vector(kept, wanted, 0.1 * wanted.length());
    assert_eq!(opened.world.read_state(fresh.ids[2]).wait().unwrap().status, BodyStatus::Asleep);
    for (one, other) in opened.run(20).into_iter().zip(fresh.run(20)) {
        near_vector(one.position, other.position, 0.02);
        at_most(one.rotation.angle_between(other.rotation), 0.05);
    }
    assert_eq!(opened.world.take_events().unwrap(), []);
}

/// What the third version's fixture was saved from, on the reference. It has all that the version added.
fn machine(backend: Backend) -> Trial {
    let chassis = brick([1.0, 0.2, 0.4], [0.0, 0.3, 0.0]).with_inertia([30.0, 200.0, 190.0]).with_tag(1 << 60);
    let bodies = [
        floor(),
        chassis.with_centre_of_mass([0.1, 0.0, 0.0]).with_lock_rotation([true, false, false]),
        ball(0.3, [0.5, 0.3, 0.8]),
        cube(0.2, [0.0, 0.8, 0.0]),
        // It is landing as the world is saved.
        cube(0.2, [5.0, 0.75, 0.0]).with_hit_events(0.5),
    ];
    let mut trial = backend.start(Settings::default(), bodies);
    let wheel = JointDefinition::wheel([trial.ids[1], trial.ids[2]], [0.5, 0.3, 0.8], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]);
    let wheel = wheel.with_suspension(2e4, 2e3, [-0.1, 0.1]).with_steering(0.2, 900.0).with_name("wheel");
    let neck = JointDefinition::ball([trial.ids[1], trial.ids[3]], [0.0, 0.55, 0.0]).with_twist_limits(-0.1, 0.2);
    for joint in [wheel.with_spring(500.0, 50.0).with_target(1.0).with_motor(0.0, 80.0), neck.with_break_torque(1e5)] {
        trial.world.insert_joint(joint).unwrap();
    }
    trial.run(20);
    trial
}

fn version_3_opens_whole(backend: Backend) {
    let world = World::from_bytes(backend.gpu(), include_bytes!("../fixtures/machine-version-3.jostle")).unwrap();
    let (mut opened, mut fresh) = (Trial { world, ids: Vec::new() }, machine(Backend::Cpu));
    assert!(opened.world.bodies().eq(fresh.world.bodies()) && opened.world.joints().eq(fresh.world.joints()));
    let wheel = opened.world.joint_named("wheel").unwrap();
    // As the release that saved it reads it.
    near_vector(wide(opened.world.read_joint(wheel).wait().unwrap().force), [291.372, -1998.063, 100.738], 0.01);
    opened
        .run(20)
        .into_iter()
        .zip(fresh.run(20))
        .for_each(|(one, other)| near_vector(one.position, other.position, 0.01));
    let [Event::Hit { speed, .. }] = opened.world.take_events().unwrap()[..] else { panic!("one hit was expected") };
    near(speed.into(), (2.0 * G * 0.55).sqrt(), 0.02);
}

fn resumed_sleepers_wake_as_if_never_saved(backend: Backend) {
    let (mut trial, folder) = (everything(backend), tempfile::tempdir().unwrap());
    trial.world.apply_force(trial.ids[2], [3000.0, 0.0, 0.0]).unwrap();
    trial.world.save(folder.path().join("world")).unwrap();
    let mut resumed =
        Trial { world: World::resume(backend.gpu(), folder.path().join("world")).unwrap(), ids: Vec::new() };
    assert_eq!(resumed.run(40), trial.run(40));
    assert_eq!(resumed.world.to_bytes().unwrap(), trial.world.to_bytes().unwrap());
}

fn roll_back_brings_back_a_mesh_whose_room_was_taken(backend: Backend) {
    let mut trial = everything(backend);
    trial.world.start_wall_map(trial.ids[0]).unwrap();
    trial.world.apply_force(trial.ids[2], [3000.0, 0.0, 0.0]).unwrap();
    let (checkpoint, revision) = (trial.world.checkpoint().unwrap(), trial.world.revision());
    let expected = (trial.run(20), trial.world.to_bytes().unwrap());
    trial.world.remove(trial.ids[0]).unwrap();
    let emptied = trial.world.revision();
    trial.world.set_settings(Settings::default().with_gravity([1.0, -3.0, 0.0])).unwrap();
    trial.run(5);
    trial.world.insert(mesh(sheet([2, 2], |x, z| glam::vec3(x, 30.0, z)))).unwrap();
    trial.world.insert_batch(heap(6, 3, 1)).unwrap();
    trial.run(5);
    trial.world.roll_back(&checkpoint).unwrap();
    assert!(expected == (trial.run(20), trial.world.to_bytes().unwrap()));
    trial.world.remove(trial.ids[1]).unwrap();
    assert!(![revision, emptied].contains(&trial.world.revision()));
}

#[test]
fn spoilt_files_are_refused_with_the_cause() {
    let cause = |bytes: &[u8]| {
        if let Err(Error::SavedWorld(cause)) = World::from_bytes(None, bytes) { cause } else { panic!("it opened") }
    };
    for length in [0, 5, 23, 24, FIXTURE.len() - 1] {
        assert!(cause(&FIXTURE[..length]).contains("cut short"));
    }
    for (index, word) in [(0, "begin"), (8, "newer"), (13, "checksum"), (900, "checksum")] {
        let mut bytes = FIXTURE.to_vec();
        bytes[index] ^= 4;
        assert!(cause(&bytes).contains(word), "{}", cause(&bytes));
    }
    assert!(matches!(World::resume(None, "/no/such/file"), Err(Error::Io { kind: std::io::ErrorKind::NotFound, .. })));
}

/// With its checksum made good, a damaged file may open, but nothing panics.
#[test]
fn damage_behind_a_good_checksum_is_no_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    let newest = World::from_bytes(None, FIXTURE).unwrap().to_bytes().unwrap();
    for whole in [FIXTURE, &newest, &machine(Backend::Cpu).world.to_bytes().unwrap()].repeat(1000) {
        let mut bytes = whole.to_vec();
        bytes[random.usize(24..whole.len())] = random.u8(..);
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        refused += u32::from(
            World::from_bytes(None, &bytes).and_then(|mut world| world.step().and(world.read_states().wait())).is_err(),
        );
    }
    assert!(refused > 200);
}
