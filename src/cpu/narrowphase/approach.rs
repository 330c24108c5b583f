//! What the routines of the narrow phase are given, and what they give.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::broadphase::travel::{Horizon, Travel};
use crate::model::Shape;
use crate::model::tuning::{AHEAD, SKIN, WHIP};

#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// From the first body's centre, m.
    pub arm: DVec3,
    /// The gap along the normal, m.
    pub separation: f64,
}

/// Two bodies, seen from the second, and how they will move against each other if nothing pushes them.
#[derive(Clone, Copy)]
pub struct Approach<'a> {
    pub first: &'a Body,
    pub second: &'a Body,
    pub horizon: Horizon,
    /// From the second body's centre to the first's, m.
    pub between: DVec3,
    /// The first body's path less the second's, in `AHEAD` steps, m.
    pub drift: DVec3,
    /// The length that tolerances are fractions of, m.
    pub size: f64,
    /// The gap that the two could close in any direction, m.
    pub margin: f64,
    /// Their travel beyond the margin, m.
    pub along: DVec3,
}

impl<'a> Approach<'a> {
    pub fn new(first: &'a Body, second: &'a Body, horizon: &Horizon) -> Self {
        let horizon =
            [first, second].into_iter().find(|body| body.is_dynamic()).map_or(*horizon, |body| horizon.of(body));
        let [one, other] = [first, second].map(|body| Travel::new(body, &horizon));
        let (size, between) = (first.size(), first.way_from(second));
        // A plane has no outer radius: how far its turning reaches depends on where it is touched.
        let tilt = match second.shape() {
            Shape::Plane => second.velocity.angular.length() * horizon.time * (between.length() + first.measures.outer),
            _ => 0.0,
        };
        Self {
            first,
            second,
            horizon,
            between,
            drift: (first.velocity.linear - second.velocity.linear) * horizon.time * AHEAD,
            size,
            margin: SKIN * size + one.around + one.turning + other.around + other.turning + tilt + first.bridge_reach(),
            along: one.along - other.along,
        }
    }

    /// The widest gap along `normal`, at the start of the step, that could close during it.
    pub fn reach(&self, normal: DVec3) -> f64 {
        self.margin + (-normal.dot(self.along)).max(0.0)
    }

    /// How much wider the gaps of a manifold's other points may be. A blow at the first can swing them round.
    pub fn whip(&self, normal: DVec3) -> f64 {
        WHIP * (-normal.dot(self.drift)).max(0.0)
    }

    /// Whether the first body may rock on the second. The least turn then moves their contact far.
    pub fn is_on_dome(&self) -> bool {
        let radius = self.second.shape().rolling_radius();
        radius.is_finite() && radius > self.first.measures.outer
    }

    pub fn reversed(&self) -> Self {
        Self {
            first: self.second,
            second: self.first,
            between: -self.between,
            drift: -self.drift,
            along: -self.along,
            ..*self
        }
    }
}

/// How two shapes lie against each other at the moment that matters: when they meet, if they will.
pub struct Touch {
    /// Towards the first body.
    pub normal: DVec3,
    /// The moment, as a share of the path.
    pub time: f64,
    /// On the first body's surface, with their gaps at that moment.
    pub points: Vec<Point>,
}

impl Touch {
    /// The same touch, seen from the other body of `approach`.
    pub fn reversed(self, approach: &Approach<'_>) -> Self {
        let between = approach.between + self.time * approach.drift;
        let across = |point: Point| Point { arm: point.arm + between - self.normal * point.separation, ..point };
        Self { normal: -self.normal, time: self.time, points: self.points.iter().copied().map(across).collect() }
    }
}
