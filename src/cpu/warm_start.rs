//! Carries each contact's load from one step to the next.
//!
//! What is kept is the manifold's whole force and torque, not its points, which come and go from step to step.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2, DVec3};

use super::body::Body;
use super::cohesion;
use super::rows::{Constraint, ROLLS, TANGENTS, TWIST};
use crate::model::tuning::{NO_POINT, SAME_NORMAL, SPREAD_SLACK};
use crate::model::{RawContact, status};

/// By slots and feature.
pub type History = BTreeMap<([u32; 2], u32), RawContact>;

/// Whether a contact sleeps through the step, and so is not solved.
pub fn is_dormant(contact: &RawContact, bodies: &[Body]) -> bool {
    let [first, second] = contact.slots.map(|slot| &bodies[slot as usize]);
    first.is_dormant && !(second.is_dynamic() && second.takes_part())
}

/// A sleeper's partner that is gone, or was placed, has left it.
pub fn forget_departed(history: &mut History, bodies: &[Body]) {
    history.retain(|_, contact| {
        let [first, second] = contact.slots.map(|slot| &bodies[slot as usize]);
        !first.is_dormant || (second.takes_part() && second.marks & status::PLACED == 0)
    });
}

/// Dormant contacts keep their records, and all others are replaced.
pub fn remember(history: &mut History, bodies: &[Body], constraints: &[Constraint], substep: f64) {
    history.retain(|_, contact| is_dormant(contact, bodies));
    for Constraint { manifold, rows, impulse, .. } in constraints {
        let [total, _] = super::rows::total(rows, impulse);
        // A contact that is reported on is kept with no load too, so that it is still known when it sleeps.
        if total.linear != DVec3::ZERO || manifold.bodies.iter().any(|&slot| bodies[slot].definition.is_reported()) {
            let (slots, feature) = (manifold.bodies.map(|slot| slot as u32), manifold.feature());
            let [normal, force, torque] =
                [manifold.normal, total.linear / substep, total.angular / substep].map(Into::into);
            history.insert((slots, feature), RawContact { slots, feature, normal, force, torque });
        }
    }
}

pub fn recall(history: &History, bodies: &[Body], constraints: &mut [Constraint], substep: f64) {
    for constraint in constraints {
        let manifold = &constraint.manifold;
        let is_placed = manifold.bodies.iter().any(|&slot| bodies[slot].marks & status::PLACED != 0);
        let memory = history.get(&(manifold.bodies.map(|slot| slot as u32), manifold.feature()));
        let Some(memory) = memory.filter(|_| !is_placed) else { continue };
        let (normal, force) = (manifold.normal, DVec3::from(memory.force) * substep);
        let hold = manifold.bond.hold(manifold.least_gap(), cohesion::reach(manifold.size, true), true) * substep;
        let (load, is_whole) = ((force.dot(normal) + hold).max(1e-6 * hold), memory.normal != [0.0; 3]);
        if (is_whole && normal.dot(DVec3::from(memory.normal).normalize()) < SAME_NORMAL)
            || load <= 0.0
            || force.dot(normal) == 0.0
            || manifold.points[0].separation >= NO_POINT
        {
            continue;
        }
        let torque =
            DVec3::from(memory.torque) * substep - if is_whole { manifold.arms[0].cross(force) } else { DVec3::ZERO };
        let tangents = TANGENTS.map(|row| constraint.rows[row].0[0].linear);
        let flat = |vector: DVec3| DVec2::from(tangents.map(|tangent| tangent.dot(vector)));
        let places: Vec<_> = manifold.points.iter().map(|point| flat(point.arm - manifold.arms[0])).collect();
        // Load on a point that hovers would have to be taken off again in every step, and a heap would creep.
        let (shares, holds) =
            (spread(&places, manifold.touching(), flat(normal.cross(torque)) / load), manifold.shared(hold));
        for (point, share) in shares.into_iter().enumerate() {
            constraint.impulse[point] = share * load - holds[point];
        }
        [constraint.impulse[TANGENTS[0]], constraint.impulse[TANGENTS[1]]] = flat(force).into();
        constraint.impulse[TWIST] = if places.len() > 1 { torque.dot(normal) } else { 0.0 };
        // Rolling friction takes up the torque that the points have not.
        let pressure: DVec2 = places.iter().zip(constraint.impulse).map(|(&place, impulse)| place * impulse).sum();
        let rolling = (flat(torque) + pressure.perp()).extend(torque.dot(normal) - constraint.impulse[TWIST]);
        constraint.impulse[ROLLS[0]..]
            .copy_from_slice(rolling.clamp_length_max(manifold.law.rolling_limit(load)).as_ref());
    }
}

/// The most even shares, none negative, that put the centre of pressure at `target` or as near as the points allow.
fn spread(places: &[DVec2], in_use: impl Iterator<Item = bool>, target: DVec2) -> Vec<f64> {
    let mut shares: Vec<_> = in_use.map(f64::from).collect();
    for _ in 0..3 {
        let used: Vec<_> = (0..places.len()).filter(|&point| shares[point] > 0.0).collect();
        let mean = used.iter().map(|&point| places[point]).sum::<DVec2>() / used.len() as f64;
        let scatter: DMat2 =
            used.iter().map(|&point| places[point] - mean).map(|p| DMat2::from_cols(p * p.x, p * p.y)).sum();
        let scatter = scatter + DMat2::IDENTITY * (SPREAD_SLACK * (scatter.x_axis.x + scatter.y_axis.y) + 1e-30);
        let gradient = scatter.inverse() * (target - mean);
        for &point in &used {
            shares[point] = (1.0 / used.len() as f64 + gradient.dot(places[point] - mean)).max(0.0);
        }
    }
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}
