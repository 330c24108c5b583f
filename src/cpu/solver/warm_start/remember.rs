//! Keeps each contact's load for the next step.

use glam::DVec3;

use super::history::History;
use crate::cpu::body::Body;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::RawContact;

pub fn remember(history: &mut History, bodies: &[Body], constraints: &[Constraint], substep: f64) {
    for Constraint { manifold, rows, impulse, .. } in constraints {
        let [total, _] = crate::cpu::solver::contacts::rows::total(rows, impulse);
        // A contact that is reported on is kept with no load too, so that it is still known when it sleeps.
        if total.linear != DVec3::ZERO || manifold.bodies.iter().any(|&slot| bodies[slot].definition.is_reported()) {
            let (slots, feature) = (manifold.bodies.map(|slot| slot as u32), manifold.feature());
            let [normal, force, torque] =
                [manifold.normal, total.linear / substep, total.angular / substep].map(Into::into);
            history.insert((slots, feature), RawContact { slots, feature, normal, force, torque });
        }
    }
}
