//! Keeps new copies of a body clear of each other.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use super::obstacles::{ball_of, ball_region};
use crate::BodyDefinition;
use crate::model::{Candidate, Periods};

/// Balls, to be tested for overlaps with others that are no larger than `cell` across.
pub struct Crowd {
    cell: f64,
    cells: HashMap<I64Vec3, Vec<(DVec3, f64, u32)>>,
    count: u32,
    periods: Periods,
}

impl Crowd {
    pub fn new(cell: f64, periods: Periods) -> Self {
        Self { cell, cells: HashMap::new(), count: 0, periods }
    }

    fn add(&mut self, (centre, radius): (DVec3, f64)) {
        let centre = self.periods.wrapped(centre);
        self.cells.entry((centre / self.cell).floor().as_i64vec3()).or_default().push((centre, radius, self.count));
        self.count += 1;
    }

    /// Those that a ball overlaps, numbered in the order that they were added.
    fn met_by(&self, (centre, radius): (DVec3, f64)) -> impl Iterator<Item = u32> {
        self.periods.shifts().flat_map(move |shift| {
            let centre = self.periods.wrapped(centre) + shift;
            let own = (centre / self.cell).floor().as_i64vec3();
            let around = (0..27).map(move |index| own + I64Vec3::new(index % 3, index / 3 % 3, index / 9) - 1);
            let near = around.filter_map(|cell| self.cells.get(&cell)).flatten();
            near.filter(move |&&(other, reach, _)| centre.distance(other) < radius + reach).map(|ball| ball.2)
        })
    }

    pub fn has_room(&self, ball: (DVec3, f64)) -> bool {
        self.met_by(ball).next().is_none()
    }

    pub fn enter(&mut self, body: BodyDefinition) -> Candidate {
        let ball = ball_of(&body);
        let rivals = self.met_by(ball).collect();
        self.add(ball);
        Candidate { region: ball_region(ball.0, ball.1).with_world(body.world()), body, rivals }
    }
}
