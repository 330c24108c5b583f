//! From a pair of bodies to their manifolds of speculative contacts.

use glam::{DVec3, Vec3};

use super::approach::{Approach, Point, Touch};
use super::conservative_advancement::{Turning, whirls};
use super::{boxes, clumps, convex, midphase, spheres};
use crate::cpu::body::Body;
use crate::cpu::broadphase::travel::Horizon;
use crate::cpu::shapes::curvature::curvature_of;
use crate::cpu::shapes::pieces::has_piece;
use crate::cpu::solver::cohesion::Bond;
use crate::cpu::solver::contact_law::Law;
use crate::model::trace::TracedContact;
use crate::model::tuning::{FIRST_NODE_SHIFT, SKIN, SUPPORT_LENGTH, TOUCHING};
use crate::model::{ContactPoint, Settings, Shape};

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
    /// From each body's centre of mass to the manifold's centre.
    pub arms: [DVec3; 2],
    /// With their gaps at the start of the step.
    pub points: Vec<Point>,
    pub law: Law,
    pub bond: Bond,
    /// The first body's least half-size, m.
    pub size: f64,
    /// The velocity of the first surface over its body, less that of the second, m/s. Only a rim's has a part along the
    /// normal.
    pub surface_velocity: DVec3,
}

pub fn manifolds(bodies: &[Body], [low, high]: [usize; 2], horizon: &Horizon) -> Vec<Manifold> {
    let swap = !bodies[low].has_mass() || (bodies[high].has_mass() && bodies[high].size() < bodies[low].size());
    let slots = if swap { [high, low] } else { [low, high] };
    let [first, second] = slots.map(|slot| &bodies[slot]);
    let approach = Approach::new(first, second, horizon);
    let seed = slots[0].abs_diff(slots[1]) as u32;
    if clumps::are_round(first, second) {
        let of_pieces = |pieces: [crate::cpu::shapes::pieces::Piece<'_>; 2]| {
            let (approach, touch) = clumps::touch(&approach, &pieces, seed)?;
            Some(Manifold { nodes: pieces.map(|piece| piece.node), ..manifold(&approach, &touch, None) })
        };
        return midphase::candidates(&approach).into_iter().filter_map(of_pieces).collect();
    }
    if [first, second].iter().any(|body| body.shape().is_general() || whirls(body, approach.horizon.time)) {
        let turning = Turning::new(&approach);
        let of_pieces = |pieces: [crate::cpu::shapes::pieces::Piece<'_>; 2]| {
            let (touch, is_flattened) = convex::touch(&approach, &turning, &pieces)?;
            Some(Manifold {
                nodes: pieces.map(|piece| piece.node),
                is_flattened,
                ..manifold(&approach, &touch, Some(&turning))
            })
        };
        return midphase::candidates(&approach).into_iter().filter_map(of_pieces).collect();
    }
    let touch = match (first.shape(), second.shape()) {
        (Shape::Sphere { .. }, _) => spheres::touch(&approach, seed),
        (_, Shape::Sphere { .. }) => {
            let turning = Turning::new(&approach);
            if let Some(touch) = spheres::rocking(&approach, &turning) {
                return vec![manifold(&approach, &touch, Some(&turning))];
            }
            let reversed = approach.reversed();
            spheres::touch(&reversed, 0).map(|touch| touch.reversed(&reversed))
        }
        _ => boxes::touch(&approach),
    };
    touch.iter().map(|touch| manifold(&approach, touch, None)).collect()
}

fn manifold(approach: &Approach<'_>, touch: &Touch, turning: Option<&Turning<'_>>) -> Manifold {
    let Approach { first, second, between, size, .. } = *approach;

    // The centre is the middle of the points that touch; those that hover count for almost nothing.
    let weight = |point: &Point| (2.0 - point.separation / (SKIN * size)).clamp(1e-4, 1.0);
    let total: f64 = touch.points.iter().map(weight).sum();
    let centre = touch.points.iter().map(|point| point.arm * weight(point)).sum::<DVec3>() / total;
    let gap = touch.points.iter().map(|point| point.separation * weight(point)).sum::<f64>() / total;
    let (normal, drifted) = (touch.normal, touch.time * approach.drift);
    let turned = |arm: DVec3| turning.map_or(DVec3::ZERO, |turning| turning.motion_at(arm, touch.time));
    let at_start = |point: &Point| Point {
        arm: centre + (point.arm - centre).reject_from_normalized(normal),
        separation: point.separation - normal.dot(drifted + touch.time * turned(point.arm)),
    };
    Manifold {
        bodies: [first, second].map(|body| body.id.slot as usize),
        nodes: [0; 2],
        is_flattened: false,
        normal,
        arms: [centre, centre + between + drifted - normal * gap],
        points: touch.points.iter().map(at_start).collect(),
        law: Law::default(),
        bond: Bond::default(),
        size,
        surface_velocity: (first.surface_velocity() - second.surface_velocity()).reject_from_normalized(normal),
    }
}

impl Manifold {
    /// At the start of the step, m.
    pub fn least_gap(&self) -> f64 {
        self.points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min)
    }

    pub fn feature(&self) -> u32 {
        self.nodes[0] << FIRST_NODE_SHIFT | self.nodes[1] & ((1 << FIRST_NODE_SHIFT) - 1)
    }

    /// Takes up the law of its two materials.
    pub fn mix_materials(&mut self, bodies: &[Body], settings: &Settings) {
        let definitions = self.bodies.map(|slot| &bodies[slot].definition);
        let (pair, curvature) =
            (settings.pair_for(definitions), curvature_of(self.bodies.map(|slot| &bodies[slot]), self.nodes));
        self.law = Law::new(definitions, curvature, pair);
        self.bond = pair.map(|pair| Bond::new(pair, curvature, self.size)).unwrap_or_default();
    }

    /// Whether the GPU takes it on the path for ball contacts.
    pub fn is_ball_contact(&self, bodies: &[Body]) -> bool {
        self.bodies.iter().all(|&slot| bodies[slot].definition.makes_ball_contacts() && !bodies[slot].is_articulated)
    }

    /// For each of its bodies, whether the other is a support: one that is immovable, or not much narrower.
    pub fn supports(&self, bodies: &[Body]) -> [bool; 2] {
        let [first, second] = self.bodies.map(|slot| &bodies[slot]);
        let is_support = |body: &Body, other: &Body| {
            !other.has_mass()
                || other.half_extents().max_element() >= SUPPORT_LENGTH * body.half_extents().max_element()
        };
        [is_support(first, second), is_support(second, first)]
            .map(|is_support| is_support && !self.is_ball_contact(bodies))
    }

    /// A contact that the GPU found, unless it makes no sense.
    pub fn from_traced(contact: &TracedContact, bodies: &[Body]) -> Option<Self> {
        let (slots, wide) =
            (contact.bodies.map(|id| id.slot as usize), |vector: [f32; 3]| Vec3::from(vector).as_dvec3());
        let mut nodes = [contact.feature >> FIRST_NODE_SHIFT, contact.feature & ((1 << FIRST_NODE_SHIFT) - 1)];
        let [first, second] = slots.map(|slot| &bodies[slot]);
        if let Shape::Heightfield(field) = second.shape() {
            nodes[1] = field.0.whole_node(nodes[1], second.seen_from(first).inverse().position);
        }
        let points: Vec<_> = contact
            .points
            .iter()
            .map(|point| Point { arm: wide(point.arm), separation: point.separation.into() })
            .collect();
        let is_sound = first.has_mass()
            && !points.is_empty()
            && points.iter().all(|point| (point.arm + wide(contact.normal) * point.separation).is_finite())
            && has_piece(first.shape(), nodes[0])
            && has_piece(second.shape(), nodes[1]);
        is_sound.then(|| Self {
            bodies: slots,
            nodes,
            is_flattened: contact.is_flattened,
            normal: wide(contact.normal).normalize_or(DVec3::Y),
            arms: contact.arms.map(wide),
            points,
            law: Law::default(),
            bond: Bond::default(),
            size: first.size(),
            surface_velocity: (first.surface_velocity() - second.surface_velocity()).reject_from(wide(contact.normal)),
        })
    }

    pub fn traced(&self, bodies: &[Body]) -> TracedContact {
        let traced =
            |point: &Point| ContactPoint { arm: point.arm.as_vec3().into(), separation: point.separation as f32 };
        TracedContact {
            bodies: self.bodies.map(|slot| bodies[slot].id),
            feature: self.feature(),
            is_flattened: self.is_flattened,
            normal: self.normal.as_vec3().into(),
            arms: self.arms.map(|arm| arm.as_vec3().into()),
            points: self.points.iter().map(traced).collect(),
        }
    }
}

impl Manifold {
    /// Whether each point touches, and does not hover. A load's tilt can lift one that bears it, by up to the depth of
    /// the deepest.
    pub fn touching(&self) -> impl Iterator<Item = bool> {
        let highest = self.least_gap().abs() + TOUCHING * self.size;
        self.points.iter().map(move |point| point.separation <= highest)
    }

    /// Shares a hold evenly among the points that touch.
    pub fn shared(&self, hold: f64) -> [f64; 4] {
        let (mut shares, count) = ([0.0; 4], self.touching().filter(|&touches| touches).count().max(1));
        shares
            .iter_mut()
            .zip(self.touching())
            .for_each(|(share, touches)| *share = hold * f64::from(touches) / count as f64);
        shares
    }
}
