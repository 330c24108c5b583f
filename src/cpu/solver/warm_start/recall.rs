//! Starts each contact from the load that it carried in the last step.

use glam::{DVec2, DVec3};

use super::history::History;
use super::spread::{off_the_gaps, spread};
use crate::cpu::body::Body;
use crate::cpu::solver::cohesion;
use crate::cpu::solver::contacts::rows::{Constraint, ROLLS, TANGENTS, TWIST};
use crate::model::status;
use crate::model::tuning::NO_POINT;

pub fn recall(history: &History, bodies: &[Body], constraints: &mut [Constraint], substep: f64) {
    for constraint in constraints {
        let manifold = &constraint.manifold;
        let is_placed = manifold.bodies.iter().any(|&slot| bodies[slot].marks & status::PLACED != 0);
        let memory = history.get(&(manifold.bodies.map(|slot| slot as u32), manifold.feature()));
        let Some(memory) = memory.filter(|_| !is_placed) else { continue };
        let (normal, force) = (manifold.normal, DVec3::from(memory.force) * substep);
        let hold = manifold.bond.hold(manifold.least_gap(), cohesion::reach(manifold.size, true), true) * substep;
        let (load, is_whole) = ((force.dot(normal) + hold).max(1e-6 * hold), memory.normal != [0.0; 3]);
        if load <= 0.0 || force.dot(normal) == 0.0 || manifold.points[0].separation >= NO_POINT {
            continue;
        }
        let torque =
            DVec3::from(memory.torque) * substep - if is_whole { manifold.arms[0].cross(force) } else { DVec3::ZERO };
        let tangents = TANGENTS.map(|row| constraint.rows[row].0[0].linear);
        let flat = |vector: DVec3| DVec2::from(tangents.map(|tangent| tangent.dot(vector)));
        let places: Vec<_> = manifold.points.iter().map(|point| flat(point.arm - manifold.arms[0])).collect();
        // Load on a point that hovers would have to be taken off again in every step, and a heap would creep.
        let shares = spread(&places, manifold.touching(), flat(normal.cross(torque)) / load);
        let shares = off_the_gaps(shares, &places, manifold.points.iter().map(|point| point.separation));
        let holds = manifold.shared(hold);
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
