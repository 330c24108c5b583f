//! Buffers that fill, and devices that fail.

use jostle::{BodyDefinition, Error, GpuOptions, Shape, World, interop};

use crate::support::*;

#[test]
fn body_among_hundreds_of_thousands_moves_as_it_does_alone() {
    type Make = fn(f32, glam::DVec3) -> BodyDefinition;
    for (make, side) in [(cube as Make, 513), (ball, 725)] {
        let on_floor =
            |side: u32| lattice(side, 1, 2.0).map(move |point| make(0.5, point.with_y(0.5))).chain([floor()]);
        let alone = Backend::Gpu.start(earth(), on_floor(1)).run(1)[0];
        let mut trial = Backend::Gpu.start(earth(), on_floor(side));
        let contacts = trial.world.read_contacts().wait().unwrap();
        assert!(
            contacts.iter().map(|contact| contact.bodies[0]).eq(trial.ids[..(side * side) as usize].iter().copied())
        );
        for state in &trial.run(1)[..contacts.len()] {
            near_vector(state.velocity, alone.velocity, 1e-4);
        }
    }
}

#[test]
fn passes_for_contacts_go_while_nothing_touches_and_change_no_result() {
    let bodies = [floor(), ball(0.5, [0.0, 30.0, 0.0]).with_restitution(0.9), cube(0.5, [3.0, 60.0, 0.0])];
    let start = || Backend::Gpu.start(earth().with_substeps(4).with_max_substeps(4), bodies.clone());
    let (mut steady, mut resumed) = (start(), start());
    steady.run(120);
    assert!(steady.world.report().dispatches <= 25, "{}", steady.world.report().dispatches);
    let states = steady.run(600);
    // The ball has bounced three times, and the cube has landed.
    assert_eq!(steady.world.report().replays, 2);
    // A new world has every pass.
    for _ in 0..9 {
        resumed.world = World::from_bytes(Some(gpu()), &resumed.world.to_bytes().unwrap()).unwrap();
        resumed.run(80);
    }
    assert_eq!(resumed.run(0), states);
}

#[test]
fn every_kernel_can_be_prepared_beside_a_world() {
    let (mut trial, mut told) = (Backend::Gpu.start(earth(), heap(2, 2, 1)), Vec::new());
    gpu().prepare(|done, all| trial.world.step().map(|()| told.push((done, all))).unwrap()).unwrap();
    assert!(told.len() > 100 && told.iter().copied().eq((0..told.len()).map(|done| (done, told.len()))));
    assert_eq!(trial.run(0), Backend::Gpu.start(earth(), heap(2, 2, 1)).run(told.len()));
}

#[test]
fn overflow_is_replayed_to_the_same_bits() {
    let run = |room: u32| {
        let mut trial = Backend::Gpu.start(earth().with_contact_capacity(room), heap(6, 6, 3));
        trial.run(50);
        // This edit waits behind steps that may yet overflow.
        (0..5).for_each(|_| trial.world.step().unwrap());
        trial.world.insert_batch(lattice(8, 4, 0.6).map(|point| cube(0.3, point + glam::DVec3::X * 30.0))).unwrap();
        (trial.run(40), trial.world.report().replays)
    };
    let (roomy, cramped) = (run(50_000), run(1));
    assert_eq!(roomy.1, 0);
    assert!(cramped.1 >= 2, "{} replays", cramped.1);
    assert_eq!(roomy.0, cramped.0);
}

/// The list of manifolds is filled from both ends, which meet. Those of the boxes come first at each.
#[test]
fn list_of_manifolds_can_be_filled_to_its_last_record() {
    for (cubes, balls) in [(900, 0), (800, 100), (600, 300)] {
        let run = |room: u32| {
            let body = |(index, point): (usize, glam::DVec3)| match index < cubes {
                true => cube(0.5, point.with_y(0.5 + 0.004 * (index % 2) as f64)),
                false => ball(0.5, point.with_y(0.5)),
            };
            // Balls make manifolds with a floor that can move.
            let bodies = lattice(30, 1, 2.0).enumerate().map(body).chain([BodyDefinition::kinematic(Shape::plane())]);
            let mut trial = Backend::Gpu.start(earth().with_contact_capacity(room), bodies);
            let states = trial.run(1);
            assert_eq!(trial.world.report().manifolds as usize, cubes + balls);
            assert_eq!(trial.world.report().replays > 0, room < 900, "room for {room}");
            states
        };
        let roomy = run(50_000);
        for room in [899, 900, 901, 1024, 1100] {
            assert_eq!(run(room), roomy, "{cubes} cubes, with room for {room}");
        }
    }
}

#[test]
fn full_device_names_the_buffer_and_keeps_the_last_step() {
    let small = open(GpuOptions::default().with_buffer_limit(1 << 17));
    let bodies = || {
        bin(6.2).into_iter().chain(lattice(12, 8, 1.02).map(|point| cube(0.5, point * glam::DVec3::new(1.0, 1.3, 1.0))))
    };
    let mut world = World::new(&small, earth()).unwrap();
    world.insert_batch(bodies()).unwrap();
    let error = (0..200).try_for_each(|_| world.step()).and_then(|()| world.wait()).unwrap_err();
    let Error::Capacity { buffer, needed_bytes, limit_bytes, .. } = error else { panic!("{error}") };
    assert!(needed_bytes > limit_bytes && error.to_string().contains(buffer), "{error}");

    let mut roomy = Backend::Gpu.start(earth(), bodies());
    roomy.run(world.steps() as usize);
    assert_eq!(world.read_states().wait().unwrap(), roomy.world.read_states().wait().unwrap());
}

#[test]
fn too_many_bodies_are_refused_whole() {
    let mut world = World::new(&open(GpuOptions::default().with_buffer_limit(1 << 17)), earth()).unwrap();
    let error = world.insert_batch(lattice(20, 10, 2.0).map(|point| ball(0.5, point))).unwrap_err();
    assert!(matches!(error, Error::Capacity { .. }), "{error}");
    assert!(world.is_empty());
    world.insert(ball(0.5, [0.0; 3])).unwrap();
    world.step().unwrap();
    assert!(world.read_states().wait().unwrap().iter().all(|(_, state)| state.position[1] < 0.0));
}

#[test]
fn lost_device_is_an_error_from_every_call() {
    let doomed = open(GpuOptions::default());
    let mut world = World::new(&doomed, earth()).unwrap();
    world.insert_batch([floor(), ball(0.5, [0.0, 1.0, 0.0])]).unwrap();
    world.step().unwrap();
    interop::device(&doomed).destroy();
    assert_eq!(world.step().and_then(|()| world.wait()), Err(Error::DeviceLost));
    assert_eq!(world.read_states().wait().unwrap_err(), Error::DeviceLost);
    assert_eq!(world.read_contacts().wait().unwrap_err(), Error::DeviceLost);
    assert_eq!(World::new(&doomed, earth()).and_then(|mut world| world.prepare()), Err(Error::DeviceLost));
}

#[test]
fn contacts_come_back_whole_when_no_one_buffer_could_hold_them() {
    let bodies = || [floor()].into_iter().chain(lattice(14, 4, 1.0).map(|point| ball(0.5, point)));
    let mut world = World::new(&open(GpuOptions::default().with_buffer_limit(1 << 17)), earth()).unwrap();
    let ids = world.insert_batch(bodies()).unwrap();
    let pending = world.read_contacts();
    world.remove_batch(ids).unwrap();
    let contacts = pending.wait().unwrap();
    assert_eq!(contacts.len(), 14 * 14 * 4 + 2 * 13 * 14 * 4);
    assert_eq!(contacts, Backend::Gpu.start(earth(), bodies()).world.read_contacts().wait().unwrap());
}

#[test]
fn forces_targets_and_time_outlast_steps_that_do_not_fit() {
    let mut world = World::new(&open(GpuOptions::default().with_buffer_limit(1 << 17)), space()).unwrap();
    let lift = BodyDefinition::kinematic(Shape::cube(0.5)).with_position([50.0, 0.0, 0.0]);
    let [pushed, lift] = [ball(0.5, [40.0, 0.0, 0.0]).with_mass(2.0), lift].map(|body| world.insert(body).unwrap());
    world.step().and_then(|()| world.wait()).unwrap();
    let crowd = world.insert_batch(lattice(10, 8, 0.9).map(|point| cube(0.5, point))).unwrap();
    world.apply_force(pushed, [120.0, 0.0, 0.0]).unwrap();
    world.apply_torque(pushed, [0.0, 12.0, 0.0]).unwrap();
    world.set_target(lift, [51.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]).unwrap();
    // A later step, which would stop the lift, may be queued before the error is known.
    let steps = (0..3).try_for_each(|_| world.step());
    world.set_settings(space().with_time_step(0.1)).unwrap();
    assert!(matches!(steps.and_then(|()| world.wait()), Err(Error::Capacity { .. })));
    assert_eq!((world.steps(), world.time()), (1, 1.0 / 60.0));
    world.set_settings(space()).unwrap();

    world.remove_batch(crowd).unwrap();
    let resumed = World::from_bytes(None, &world.to_bytes().unwrap()).unwrap();
    for mut trial in [world, resumed].map(|world| Trial { world, ids: Vec::new() }) {
        let states = trial.run(3);
        near_vector(states[0].velocity, [1.0, 0.0, 0.0], 1e-5);
        near_vector(states[0].spin, [0.0, 1.0, 0.0], 1e-5);
        near_vector(states[1].position, [51.0, 0.0, 0.0], 1e-5);
        near(trial.world.time(), 4.0 / 60.0, 1e-12);
    }
}
