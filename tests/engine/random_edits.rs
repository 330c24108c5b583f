//! Seeded runs of random changes. One world starts cramped and is saved and resumed at random; it must keep the same
//! bits and events as one that has room and never stops, and both must agree with a plain list of the ids.

use std::collections::BTreeSet;

use jostle::{Blast, BodyDefinition, BodyId, BodyKind, JointDefinition, Result, Settings, World};

use crate::support::*;

on_both!(agree_with_a_model_and_with_an_unbroken_run, leave_no_trace_once_rolled_back);

/// Gives the ids that it inserted and removed.
fn change(world: &mut World, live: &[BodyId], mut random: fastrand::Rng) -> Result<(Vec<BodyId>, Option<BodyId>)> {
    let (id, other) = (live[random.usize(..live.len())], live[random.usize(..live.len())]);
    let (vector, spot) = (offset(&mut random, 3.0).as_vec3(), offset(&mut random, 2.5).as_vec3() + glam::Vec3::Y * 3.5);
    match random.u32(0..15) {
        0 | 1 => {
            let body = |_| {
                let body = BodyDefinition::dynamic(any_shape(&mut random))
                    .with_position(spot + offset(&mut random, 1.0).as_vec3());
                body.with_contact_events(random.bool()).with_rolling_friction(if random.bool() { 0.1 } else { 0.0 })
            };
            return Ok((world.insert_batch((0..3).map(body))?, None));
        }
        2 | 3 if live.len() > 4 => return world.remove(id).map(|()| (Vec::new(), Some(id))),
        4 => world.set_pose(id, spot, any_rotation(&mut random))?,
        5 => world.set_linear_velocity(id, vector)?,
        6 => world.apply_force_at(id, 900.0 * vector, spot)?,
        7 => world.apply_blast(Blast::new(spot, 3.0, 4.0))?,
        8 => world.modify(id, |body| body.with_restitution(random.f32()))?,
        9 if id != other => {
            world.insert_joint(JointDefinition::hinge([id, other], spot, vector).with_break_force(3e4))?;
        }
        11 if id != other => {
            let wheel = JointDefinition::wheel([id, other], spot, glam::Vec3::X, glam::Vec3::Y).with_motor(2.0, 300.0);
            world.insert_joint(wheel.with_suspension(2e4, 1e3, [-0.1, 0.1]).with_steering(random.f32(), 500.0))?;
        }
        12 => world.modify(id, |body| body.with_lock_rotation([(); 3].map(|()| random.bool())).with_hit_events(0.5))?,
        13 => [BodyKind::Static, BodyKind::Dynamic].into_iter().try_for_each(|kind| world.set_kind(id, kind))?,
        10 => world.reset(id)?,
        _ => world.apply_impulse(id, 300.0 * vector)?,
    }
    Ok((Vec::new(), None))
}

fn agree_with_a_model_and_with_an_unbroken_run(backend: Backend) {
    for seed in 0..2 {
        let mut random = fastrand::Rng::with_seed(seed);
        let start = |room: u32| backend.start(Settings::default().with_contact_capacity(room), heap(3, 1, seed));
        let (Trial { world: mut steady, ids }, mut broken) = (start(5000), start(1).world);
        let (mut live, mut ever): (_, BTreeSet<_>) = (ids[5..].to_vec(), ids.iter().copied().collect());
        for round in 0..60 {
            let dice = random.fork();
            let (inserted, removed) = change(&mut steady, &live, dice.clone()).unwrap();
            assert_eq!(change(&mut broken, &live, dice).unwrap(), (inserted.clone(), removed));
            assert!(inserted.iter().all(|&id| ever.insert(id)), "an id came twice");
            live.retain(|&id| Some(id) != removed);
            live.extend(inserted);
            if random.u32(0..4) == 0 {
                let bytes = broken.to_bytes().unwrap();
                steady.wait().unwrap();
                assert_eq!(broken.take_events().unwrap(), steady.take_events().unwrap(), "seed {seed}, round {round}");
                broken = World::from_bytes(backend.gpu(), &bytes).unwrap();
            }
            for _ in 0..[0, 1, 3, 12][random.usize(0..4)] {
                steady.step().and(broken.step()).unwrap();
            }
            assert!(ever.iter().all(|id| broken.contains(*id) == (live.contains(id) || ids[..5].contains(id))));
        }
        assert_eq!(broken.read_states().wait().unwrap(), steady.read_states().wait().unwrap(), "seed {seed}");
    }
}

fn leave_no_trace_once_rolled_back(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(7);
    let start = || backend.start(Settings::default().with_contact_capacity(1), heap(3, 1, 7)).world;
    let (mut steady, mut straying) = (start(), start());
    let play = |world: &mut World, mut dice: fastrand::Rng| {
        for _ in 0..3 {
            let live: Vec<_> = world.bodies().map(|(id, _)| id).skip(5).collect();
            change(world, &live, dice.fork()).unwrap();
            (0..dice.usize(0..3)).for_each(|_| world.step().unwrap());
        }
        world.wait().and_then(|()| world.take_events()).unwrap()
    };
    for round in 0..20 {
        let before = straying.checkpoint().unwrap();
        let dice = random.fork();
        let events = play(&mut steady, dice.clone());
        play(&mut straying, random.fork());
        straying.roll_back(&before).unwrap();
        assert_eq!(play(&mut straying, dice), events, "round {round}");
        let after = straying.checkpoint().unwrap();
        straying.roll_back(&before).unwrap();
        play(&mut straying, random.fork());
        straying.roll_back(&after).unwrap();
        assert_eq!((straying.steps(), straying.time()), (after.step(), steady.time()));
        assert!(straying.to_bytes().unwrap() == steady.to_bytes().unwrap(), "round {round}");
    }
    assert_eq!(refused(steady.roll_back(&straying.checkpoint().unwrap())), "checkpoint");
}
