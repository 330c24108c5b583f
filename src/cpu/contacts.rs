//! The narrow phase: from a pair of bodies to their manifold.

use glam::DVec3;

use super::body::Body;
use super::bounds::{Horizon, Travel};
use super::{ball_contacts, box_contacts, piece_contacts};
use crate::model::tuning::{FIRST_NODE_SHIFT, SKIN};
use crate::model::{ContactPoint, Shape};
use crate::trace::TracedContact;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// From the first body's centre, m.
    pub arm: DVec3,
    /// The gap along the normal, m.
    pub separation: f64,
}

/// Two bodies, seen from the second, and how they will move against each other if nothing pushes them.
pub struct Approach<'a> {
    pub first: &'a Body,
    pub second: &'a Body,
    /// From the second body's centre to the first's, m.
    pub between: DVec3,
    /// The first body's drift in the step less the second's, m.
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
        let [one, other] = [first, second].map(|body| Travel::new(body, horizon));
        let (size, between) = (first.size(), first.position - second.position);
        // A plane has no outer radius: how far its turning reaches depends on where it is touched.
        let tilt = match second.shape() {
            Shape::Plane => second.velocity.angular.length() * horizon.time * (between.length() + first.measures.outer),
            _ => 0.0,
        };
        Self {
            first,
            second,
            between,
            drift: (first.velocity.linear - second.velocity.linear) * horizon.time,
            size,
            margin: SKIN * size + one.around + one.turning + other.around + other.turning + tilt,
            along: one.along - other.along,
        }
    }

    /// The widest gap along `normal`, at the start of the step, that could close during it.
    pub fn reach(&self, normal: DVec3) -> f64 {
        self.margin + (-normal.dot(self.along)).max(0.0)
    }

    fn reversed(&self) -> Self {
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
    /// The moment, as a share of the step.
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

#[derive(Clone, Debug)]
pub struct Manifold {
    /// Slots. The first body is dynamic, and if both are, it is the smaller.
    pub bodies: [usize; 2],
    /// The node of the piece of each shape that touches.
    pub nodes: [u32; 2],
    /// Whether the normal was turned to a triangle's.
    pub is_flattened: bool,
    /// Towards the first body.
    pub normal: DVec3,
    /// From each body's centre of mass to the manifold's centre, where friction acts.
    pub arms: [DVec3; 2],
    /// With their gaps at the start of the step.
    pub points: Vec<Point>,
    pub friction: f64,
    pub restitution: f64,
    /// The greatest rolling torque for each unit of normal force, m.
    pub rolling: f64,
    /// The first body's least half-size, m.
    pub size: f64,
    /// The velocity of the first surface over its body, less that of the second, m/s.
    pub surface_velocity: DVec3,
}

pub fn manifolds(bodies: &[Body], [low, high]: [usize; 2], horizon: &Horizon) -> Vec<Manifold> {
    let swap = !bodies[low].has_mass() || (bodies[high].has_mass() && bodies[high].size() < bodies[low].size());
    let slots = if swap { [high, low] } else { [low, high] };
    let [first, second] = slots.map(|slot| &bodies[slot]);
    let approach = Approach::new(first, second, horizon);
    if first.shape().is_general() || second.shape().is_general() {
        let of_pieces = |pieces: [super::pieces::Piece<'_>; 2]| {
            let (touch, is_flattened) = piece_contacts::touch(&approach, &pieces)?;
            Some(Manifold { nodes: pieces.map(|piece| piece.node), is_flattened, ..manifold(&approach, &touch) })
        };
        return piece_contacts::candidates(&approach).into_iter().filter_map(of_pieces).collect();
    }
    let touch = match (first.shape(), second.shape()) {
        (Shape::Sphere { .. }, _) => ball_contacts::touch(&approach, slots[0].abs_diff(slots[1]) as u32),
        (_, Shape::Sphere { .. }) => {
            let reversed = approach.reversed();
            ball_contacts::touch(&reversed, 0).map(|touch| touch.reversed(&reversed))
        }
        _ => box_contacts::touch(&approach),
    };
    touch.iter().map(|touch| manifold(&approach, touch)).collect()
}

fn manifold(approach: &Approach<'_>, touch: &Touch) -> Manifold {
    let Approach { first, second, between, size, .. } = *approach;
    let curvature = first.shape().rolling_radius().recip() + second.shape().rolling_radius().recip();
    let rolling_friction = f64::from(first.definition.rolling_friction.max(second.definition.rolling_friction));

    // Friction acts at the middle of the points that touch; those that hover count for almost nothing.
    let weight = |point: &Point| (2.0 - point.separation / (SKIN * size)).clamp(1e-4, 1.0);
    let total: f64 = touch.points.iter().map(weight).sum();
    let centre = touch.points.iter().map(|point| point.arm * weight(point)).sum::<DVec3>() / total;
    let gap = touch.points.iter().map(|point| point.separation * weight(point)).sum::<f64>() / total;
    let (normal, drifted) = (touch.normal, touch.time * approach.drift);
    let at_start = |point: &Point| Point {
        arm: centre + (point.arm - centre).reject_from_normalized(normal),
        separation: point.separation - normal.dot(drifted),
    };
    Manifold {
        bodies: [first, second].map(|body| body.id.slot as usize),
        nodes: [0; 2],
        is_flattened: false,
        rolling: if curvature > 0.0 { rolling_friction / curvature } else { 0.0 },
        normal,
        arms: [centre, centre + between + drifted - normal * gap],
        points: touch.points.iter().map(at_start).collect(),
        friction: (f64::from(first.definition.friction) * f64::from(second.definition.friction)).sqrt(),
        restitution: first.definition.restitution.max(second.definition.restitution).into(),
        size,
        surface_velocity: first.surface_velocity() - second.surface_velocity(),
    }
}

impl Manifold {
    pub fn feature(&self) -> u32 {
        self.nodes[0] << FIRST_NODE_SHIFT | self.nodes[1]
    }

    pub fn traced(&self, bodies: &[Body]) -> TracedContact {
        let traced =
            |point: &Point| ContactPoint { arm: point.arm.as_vec3().into(), separation: point.separation as f32 };
        TracedContact {
            bodies: self.bodies.map(|slot| bodies[slot].id),
            feature: self.feature(),
            normal: self.normal.as_vec3().into(),
            points: self.points.iter().map(traced).collect(),
        }
    }
}
