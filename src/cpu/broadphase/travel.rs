//! How far ahead speculative contacts are found, and a body's travel in that time.

use glam::{DVec3, Vec3};

use crate::cpu::body::Body;
use crate::model::softness::middle;
use crate::model::tuning::SIDEWAYS_REACH;
use crate::model::{Settings, Shape};

/// How far ahead contacts are sought.
pub struct Horizon {
    pub time: f64,
    pub gravity: DVec3,
    /// As `softness::middle` gives it.
    pub middle: f64,
}

impl Horizon {
    pub const NOW: Self = Self { time: 0.0, gravity: DVec3::ZERO, middle: 0.0 };

    pub fn of_step(settings: &Settings) -> Self {
        Self {
            time: settings.time_step(),
            gravity: Vec3::from(settings.gravity()).as_dvec3(),
            middle: middle(settings),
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
            Shape::Mesh(_) | Shape::Compound(_) => outer,
            _ => outer - body.size(),
        });
        Self { around, turning, along }
    }
}
