//! The same input gives the same bits.

use crate::support::*;

on_both!(however_often_it_is_read, beside_an_unrelated_bouncing_ball);

fn however_often_it_is_read(backend: Backend) {
    let straight = backend.start(earth(), heap(5, 6, 1)).run(120);
    let mut watched = backend.start(earth(), heap(5, 6, 1));
    watched.world.prepare().unwrap();
    for steps in (0..16).map(|round| round % 16) {
        watched.run(steps);
        watched.world.read_contacts().wait().unwrap();
        watched.world.set_profiling(steps % 2 == 0);
    }
    assert_eq!(watched.run(0), straight);
}

fn beside_an_unrelated_bouncing_ball(backend: Backend) {
    let alone = backend.start(earth(), heap(3, 4, 2)).run(90);
    let bodies = heap(3, 4, 2).into_iter().chain([ball(0.7, [40.0, 2.0, 0.0]).with_restitution(0.9)]);
    assert_eq!(backend.start(earth(), bodies).run(90)[..alone.len()], alone);
}

/// A hub's sums are taken by many threads at once.
#[test]
fn with_a_body_of_many_contacts() {
    let run = || {
        let grains = lattice(20, 2, 0.22).map(|point| ball(0.1, point + glam::DVec3::new(0.02 * point.y, 0.5, 0.0)));
        let tray = brick([2.5, 0.2, 2.5], [0.0, 0.25, 0.0]).with_angular_velocity([0.0, 1.0, 0.0]);
        Backend::Gpu.start(earth(), [floor(), tray].into_iter().chain(grains)).run(50)
    };
    assert_eq!(run(), run());
}
