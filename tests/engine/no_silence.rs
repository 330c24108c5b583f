//! Calls do what they are asked, and what happened before a body was removed is still told.

use glam::Vec3;
use jostle::{BodyDefinition, Cast, Event, Phase, Ray, Region, Shape};

use crate::support::*;

on_both!(
    modify_moves_the_body_at_once,
    hit_is_told_though_its_body_is_removed_at_once,
    wide_batch_of_queries_is_answered_whole
);

fn modify_moves_the_body_at_once(backend: Backend) {
    let ball = BodyDefinition::dynamic(Shape::sphere(0.1)).with_position([0.0; 3]).with_linear_velocity(Vec3::X);
    let mut trial =
        backend.start(space(), [ball.clone(), BodyDefinition::fixed(Shape::cube(0.1)).with_position([0.0, -9.0, 0.0])]);
    let (own, [ball, post]) = (ball, [0, 1].map(|index| trial.ids[index]));
    trial.run(30);
    trial.world.modify(ball, |body| body.with_friction(0.1)).unwrap();
    trial.world.modify(ball, |_| own.with_friction(0.2)).unwrap();
    near_vector(trial.run(0)[0].position, [0.5, 0.0, 0.0], 1e-5);
    // The value is the one that the definition has already.
    trial.world.modify(ball, |body| body.with_position([0.0; 3])).unwrap();
    near_vector(trial.run(30)[0].position, [0.5, 0.0, 0.0], 1e-5);
    trial.world.modify(ball, |body| body.with_position([0.0, 2.0, 0.0]).with_linear_velocity(Vec3::Z)).unwrap();
    near_vector(trial.run(60)[0].position, [0.0, 2.0, 1.0], 1e-5);
    trial.world.reset(ball).unwrap();
    near_vector(trial.run(0)[0].position, [0.0, 2.0, 0.0], 1e-5);
    assert_eq!(
        refused(trial.world.modify(post, |body| body.with_friction(0.1).with_angular_velocity(Vec3::Y))),
        "kind"
    );
    assert_eq!(trial.world.definition(post).unwrap().friction(), 0.5);
    let lift =
        BodyDefinition::kinematic(Shape::cube(0.1)).with_motion([Phase::new(0.0, 1.0).with_linear_velocity(Vec3::Y)]);
    let lift = trial.world.insert(lift).unwrap();
    assert_eq!(refused(trial.world.set_pose(lift, [1.0f32; 3], [0.0, 0.0, 0.0, 1.0])), "motion");
    assert_eq!(refused(trial.world.set_linear_velocity(lift, Vec3::X)), "motion");
}

fn hit_is_told_though_its_body_is_removed_at_once(backend: Backend) {
    let ball = BodyDefinition::dynamic(Shape::sphere(0.1))
        .with_position([0.0, 0.2, 0.0])
        .with_linear_velocity([0.0, -4.0, 0.0]);
    let Trial { mut world, ids } =
        backend.start(space(), [ball.with_hit_events(1.0), BodyDefinition::fixed(Shape::plane())]);
    (0..5).for_each(|_| world.step().unwrap());
    world.remove(ids[0]).unwrap();
    world.wait().unwrap();
    assert_eq!(world.take_events().unwrap().iter().filter(|event| matches!(event, Event::Hit { .. })).count(), 1);
}

/// The GPU takes 16,384 in a dispatch.
fn wide_batch_of_queries_is_answered_whole(backend: Backend) {
    let Trial { mut world, ids } = backend.start(space(), [BodyDefinition::fixed(Shape::plane())]);
    let heights: Vec<_> = (0..17_000).map(|index| 1.0 + (index % 97) as f32).collect();
    let rays: Vec<_> = heights.iter().map(|&height| Ray::new([0.0, height, 0.0], -Vec3::Y)).collect();
    let casts: Vec<_> =
        heights.iter().map(|&height| Cast::new(Shape::sphere(0.5), [0.0, height, 0.0], -Vec3::Y)).collect();
    let regions: Vec<_> = heights.iter().map(|&height| Region::new(Shape::sphere(50.5), [0.0, height, 0.0])).collect();
    let (rays, casts) = (world.cast_rays(&rays).wait().unwrap(), world.cast_shapes(&casts).wait().unwrap());
    for (index, found) in world.find_overlaps(&regions).wait().unwrap().into_iter().enumerate() {
        near(rays[index].unwrap().distance.into(), heights[index].into(), 1e-3);
        near(casts[index].unwrap().distance.into(), f64::from(heights[index]) - 0.5, 1e-2);
        assert_eq!(found, ids[..usize::from(heights[index] < 50.5)]);
    }
}
