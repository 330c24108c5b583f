//! The space that a body may touch during a step.

use glam::{DVec3, Vec3};

use super::body::Body;
use crate::model::softness::middle;
use crate::model::tuning::{SIDEWAYS_REACH, SKIN, WORLD_LIMIT};
use crate::model::{BodyKind, Periods, Settings, Shape};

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

#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    /// What lies in both a ball and an axis-aligned box about one centre.
    Finite { centre: DVec3, radius: f64, half: DVec3 },
    /// What lies behind a plane. `tilt` is how far it turns in the step, rad.
    HalfSpace { point: DVec3, normal: DVec3, margin: f64, tilt: f64 },
}

impl Bounds {
    /// `None` if the body takes no part in the step: it is set aside, or about to leave the world.
    pub fn new(body: &Body, horizon: &Horizon) -> Option<Self> {
        let end = body.position + body.velocity.linear * horizon.time;
        if !body.takes_part() || !end.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
            return None;
        }
        let travel = Travel::new(body, horizon);
        let (outer, half) = match body.shape() {
            Shape::Sphere { .. } => (body.size(), body.half_extents()),
            Shape::Plane => {
                let (normal, tilt) = (body.rotation * DVec3::Y, body.velocity.angular * horizon.time);
                let tilt = tilt.cross(normal).length();
                return Some(Self::HalfSpace { point: body.position, normal, margin: travel.around, tilt });
            }
            _ => (body.measures.outer, DVec3::from(DVec3::AXES.map(|axis| body.support(axis)))),
        };
        let skin = if body.definition.kind == BodyKind::Static || body.size().is_infinite() {
            0.0
        } else {
            0.5 * SKIN * body.size() + body.bridge_reach()
        };
        let margin = skin + travel.around;
        let radius = outer + margin + 0.5 * travel.along.length();
        let half = (half + margin + travel.turning + 0.5 * travel.along.abs()).min(DVec3::splat(radius));
        Some(Self::Finite { centre: body.position + 0.5 * travel.along, radius, half })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Finite { centre, radius, half }, Self::Finite { centre: there, radius: outer, half: wide }) => {
                centre.distance(there) <= radius + outer && (centre - there).abs().cmple(half + wide).all()
            }
            (Self::Finite { centre, radius, half }, Self::HalfSpace { point, normal, margin, tilt }) => {
                let reach = radius.min(half.dot(normal.abs())) + margin + tilt * (centre.distance(point) + radius);
                normal.dot(centre - point) <= reach
            }
            (Self::HalfSpace { .. }, Self::Finite { .. }) => other.overlaps(self),
            (Self::HalfSpace { .. }, Self::HalfSpace { .. }) => false,
        }
    }

    /// Whether it overlaps the nearest image of another body's.
    pub fn overlaps_image(&self, other: &Self, periods: &Periods) -> bool {
        let (Self::Finite { centre, .. }, &Self::Finite { centre: there, radius, half }) = (self, other) else {
            return false;
        };
        self.overlaps(&Self::Finite { centre: centre + periods.shortest(there - centre), radius, half })
    }

    /// The least and greatest coordinate along an axis.
    pub fn interval(&self, axis: usize) -> (f64, f64) {
        match self {
            Self::Finite { centre, half, .. } => (centre[axis] - half[axis], centre[axis] + half[axis]),
            Self::HalfSpace { .. } => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }
}
