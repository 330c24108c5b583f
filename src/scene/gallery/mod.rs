//! Built-in scenes that are made to be watched. Each takes about the number of moving bodies that it should have.

pub mod built_in;
pub mod effects;
mod grains;
mod machines;
mod nets;
pub mod piles;
mod structures;

use glam::Vec3;
pub use grains::{avalanche, drum, galton, hourglass, rockfall};
pub use machines::{arms, car, ragdolls, robot_arm};
pub use nets::{chain_mail, net, rope_bridge};
pub use structures::{cradle, dominoes, welded_wall, wrecking_ball};

use super::{Scene, Viewpoint};
use crate::{BodyDefinition, BodyId, Shape};

impl Scene {
    /// A floor, seen from `eye`.
    fn stage(eye: impl Into<[f32; 3]>, target: impl Into<[f32; 3]>) -> Self {
        Self {
            bodies: vec![BodyDefinition::fixed(Shape::plane())],
            viewpoint: Some(Viewpoint::new(eye, target)),
            ..Self::default()
        }
    }

    fn add(&mut self, body: BodyDefinition) -> BodyId {
        self.bodies.push(body);
        Self::id(self.bodies.len() - 1)
    }
}

fn ball(radius: f32, position: impl Into<[f32; 3]>) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(radius)).with_position(position)
}

fn brick(half_extents: impl Into<[f32; 3]>, position: Vec3) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::cuboid(half_extents)).with_position(position)
}
