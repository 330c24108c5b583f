//! How far ahead speculative contacts are found, and a body's travel in that time.

use glam::{DVec3, Vec3};

use crate::cpu::body::Body;
use crate::model::softness::middle;
use crate::model::tuning::SIDEWAYS_REACH;
use crate::model::{Settings, Shape};

/// How far ahead contacts are sought.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub time: f64,
    pub gravity: DVec3,
    /// As `softness::middle` gives it.
    pub middle: f64,
    /// The time of the whole step, s, if this is for a collision step.
    step: Option<f64>,
}

impl Horizon {
    pub const NOW: Self = Self { time: 0.0, gravity: DVec3::ZERO, middle: 0.0, step: None };

    /// As if every island had the least effort.
    pub fn of_step(settings: &Settings) -> Self {
        let (time, gravity) = (settings.time_step(), Vec3::from(settings.gravity()).as_dvec3());
        Self { time, gravity, middle: middle(settings), step: None }
    }

    /// That of one in so many collision steps.
    pub fn cut(self, collision_steps: u32) -> Self {
        let step = self.step.unwrap_or(self.time);
        Self { time: step / f64::from(collision_steps), step: Some(step), ..self }
    }

    /// That of a body's own collision steps. One with no mass has the longest that begins now.
    pub fn of(self, body: &Body) -> Self {
        match (self.step.is_some() && body.has_mass(), body.is_pinned) {
            (false, _) => self,
            (true, false) => self.cut(body.effort.collision_steps),
            (true, true) => self.cut(body.need.collision_steps.max(1)),
        }
    }
}

/// A body's travel in a step: a distance in any direction, as it may be turned aside, and the rest along its path.
pub struct Travel {
    pub around: f64,
    /// How much further its surface may reach by turning.
    pub turning: f64,
    pub along: DVec3,
}

impl Travel {
    pub fn new(body: &Body, horizon: &Horizon) -> Self {
        let drift = body.velocity.linear * horizon.time;
        let fall = body.gravity(horizon.gravity) * horizon.time.powi(2);
        let distance = drift.length() + fall.length();
        let around = distance.min(SIDEWAYS_REACH * body.size());
        let along = if distance > around { (drift + fall) * (1.0 - around / distance) } else { DVec3::ZERO };
        let outer = body.measures.outer;
        let turning = (body.velocity.angular.length() * horizon.time * outer).min(match body.shape() {
            Shape::Sphere { .. } | Shape::Plane => 0.0,
            Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound(_) => outer,
            _ => outer - body.size(),
        });
        Self { around, turning, along }
    }
}
