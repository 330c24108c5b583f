//! Built-in scenes that are made to be watched.

use super::piles::block;
use super::{Scene, Viewpoint};
use crate::{BodyDefinition, Shape};

fn floor() -> BodyDefinition {
    BodyDefinition::fixed(Shape::plane())
}

/// Five elastic balls on a smooth floor, between two elastic stops.
pub fn cradle(_: usize) -> Scene {
    let elastic = |body: BodyDefinition| body.with_restitution(1.0).with_friction(0.0);
    let ball = |x: f32| elastic(BodyDefinition::dynamic(Shape::sphere(0.5)).with_position([x, 0.5, 0.0]));
    let mut bodies = vec![floor()];
    bodies.extend([-5.25, 5.25].map(|x| elastic(block([x, 0.5, 0.0], [0.25, 0.5, 1.0]))));
    bodies.push(ball(-4.0).with_linear_velocity([4.0, 0.0, 0.0]));
    bodies.extend([-1.0, 0.0, 1.0, 2.0].map(ball));
    Scene { bodies, viewpoint: Some(Viewpoint::new([2.5, 3.8, 9.5], [0.0, 0.3, 0.0])), ..Scene::default() }
}
