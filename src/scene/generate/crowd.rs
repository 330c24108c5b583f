//! Keeps new copies of a body clear of each other.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use crate::model::Candidate;
use crate::{BodyDefinition, Region, Shape};

/// Balls, to be tested for overlaps with others that are no larger than `cell` across.
pub struct Crowd {
    cell: f64,
    cells: HashMap<I64Vec3, Vec<(DVec3, f64, u32)>>,
    count: u32,
}

impl Crowd {
    pub fn new(cell: f64) -> Self {
        Self { cell, cells: HashMap::new(), count: 0 }
    }

    pub fn add(&mut self, (centre, radius): (DVec3, f64)) {
        self.cells.entry((centre / self.cell).floor().as_i64vec3()).or_default().push((centre, radius, self.count));
        self.count += 1;
    }

    /// Those that a ball overlaps, numbered in the order that they were added.
    fn met_by(&self, (centre, radius): (DVec3, f64)) -> impl Iterator<Item = u32> {
        let own = (centre / self.cell).floor().as_i64vec3();
        let around = (0..27).map(move |index| own + I64Vec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let near = around.filter_map(|cell| self.cells.get(&cell)).flatten();
        near.filter(move |&&(other, reach, _)| centre.distance(other) < radius + reach).map(|ball| ball.2)
    }

    pub fn has_room(&self, ball: (DVec3, f64)) -> bool {
        self.met_by(ball).next().is_none()
    }

    pub fn enter(&mut self, body: BodyDefinition) -> Candidate {
        let rivals = self.met_by(ball_of(&body)).collect();
        self.add(ball_of(&body));
        Candidate { region: region_of(&body), body, rivals }
    }
}

/// The body's centre of mass, and the radius of a ball about it that holds the body.
pub fn ball_of(body: &BodyDefinition) -> (DVec3, f64) {
    (body.starting_pose().position, body.shape.outer_radius().into())
}

pub fn region_of(body: &BodyDefinition) -> Region {
    let (centre, radius) = ball_of(body);
    Region::new(Shape::sphere(radius as f32), [0.0; 3]).with_precise_position(centre).with_world(body.world())
}
