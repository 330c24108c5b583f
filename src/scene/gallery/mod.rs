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
use crate::{BodyDefinition, BodyId, BodyKind, Shape};

impl Scene {
    /// A floor, seen from `eye`.
    fn stage(eye: impl Into<[f32; 3]>, target: impl Into<[f32; 3]>) -> Self {
        Self {
            bodies: vec![BodyDefinition::fixed(Shape::plane())],
            viewpoint: Some(Viewpoint::new(eye, target)),
            ..Self::default()
        }
    }

    /// With the eye moved back until every dynamic body is in the window, and clear of its panel.
    fn seen_whole(mut self) -> Self {
        // The most that a body may lie to the side and above, for each metre ahead.
        const SLOPES: [f32; 2] = [0.29, 0.34];
        let view = self.viewpoint_or_overview();
        let (eye, target) = (Vec3::from(view.eye), Vec3::from(view.target));
        let back = (eye - target).normalize();
        let right = Vec3::Y.cross(back).normalize();
        let to_view = glam::Mat3::from_cols(right, back.cross(right), back).transpose();
        let lacking = self.bodies.iter().filter(|body| body.kind() == BodyKind::Dynamic).map(|body| {
            let (centre, radius) =
                (to_view * (glam::DVec3::from(body.position()).as_vec3() - eye), body.shape().outer_radius());
            ((centre.truncate().abs() + radius) / glam::Vec2::from(SLOPES)).max_element() + centre.z
        });
        self.viewpoint = Some(Viewpoint::new(eye + back * lacking.fold(0.0, f32::max), target));
        self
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
