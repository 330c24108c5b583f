//! Bodies keep their own materials, however many there are and however they change.

use crate::support::*;

on_both!(each_body_keeps_its_own_as_they_come_go_and_change);

fn each_body_keeps_its_own_as_they_come_go_and_change(backend: Backend) {
    let (mut random, mut world) = (fastrand::Rng::with_seed(1), backend.start(space(), []).world);
    let mut made = 0.0;
    for round in 0..6 {
        // Many share a damping, and many have one to themselves.
        let mut damping = || if random.bool() { f32::from(random.u8(0..3)) } else { 5.0 * random.f32() };
        for (index, id) in world.bodies().map(|(id, _)| id).enumerate().collect::<Vec<_>>() {
            match (index + round) % 3 {
                0 => world.remove(id).unwrap(),
                1 => world.modify(id, |body| body.with_linear_damping(damping())).unwrap(),
                _ => {}
            }
        }
        for _ in 0..100 {
            made += 3.0;
            world.insert(ball(0.5, [0.0, made, 0.0]).with_linear_damping(damping())).unwrap();
        }
        let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
        ids.iter().for_each(|&id| world.set_linear_velocity(id, [1.0, 0.0, 0.0]).unwrap());
        world.step().unwrap();
        for (id, state) in world.read_states().wait().unwrap().iter() {
            let decay = (-f64::from(world.definition(id).unwrap().linear_damping()) / 60.0).exp();
            near(state.linear_velocity[0].into(), decay, 1e-5);
        }
    }
}
