//! Lasting contacts: Jacobi sweeps. Every manifold is solved from the same velocities, and then each body sums its own.

use glam::DVec2;

use super::body::Motion;
use super::contact_law::Law;
use super::joints::Linkage;
use super::rows::{Constraint, ROLLS, ROWS, TANGENTS, TWIST, Vector, product};
use crate::model::softness::{Softness, sweep_weight};
use crate::model::tuning::SWEEP_PASSES;

/// `v = v* + M⁻¹ Σ Jᵀ λ`, with true masses and whole impulses.
pub fn gather(constraints: &[Constraint], linkages: &[Linkage], motions: &mut [Motion]) {
    motions.iter_mut().for_each(|motion| motion.velocity = motion.free);
    let contacts =
        constraints.iter().map(|constraint| (constraint.manifold.bodies, constraint.total(&constraint.impulse)));
    for (slots, impulses) in contacts.chain(linkages.iter().map(|linkage| (linkage.bodies, linkage.total()))) {
        for (slot, impulse) in slots.into_iter().zip(impulses) {
            let change = motions[slot].change_from(impulse);
            motions[slot].velocity += change;
        }
    }
}

pub fn set_biases(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness) {
    for constraint in constraints {
        for point in constraint.points() {
            let (gap, load) = (constraint.separation(point, motions), constraint.load(point, softness));
            constraint.bias[point] = constraint.manifold.law.bias(gap, constraint.manifold.size, load, softness);
        }
    }
}

pub fn sweep(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, index: u32) {
    let weight = sweep_weight(index);
    for constraint in constraints {
        let (manifold, law) = (&constraint.manifold, constraint.manifold.law);
        let velocities = manifold.bodies.map(|slot| motions[slot].velocity);
        let mut residual: Vector =
            std::array::from_fn(|row| constraint.rows[row].rate(velocities) + constraint.bias[row]);
        let mut stiffness = constraint.coupling;
        for point in constraint.points() {
            residual[point] += constraint.load(point, softness);
            stiffness[point][constraint.points()].iter_mut().for_each(|entry| *entry *= 1.0 + softness.compliance);
        }

        let start = constraint.impulse;
        let mut impulse = start;
        let remaining = |row: usize, impulse: &Vector| {
            weight * residual[row]
                + (0..ROWS).map(|other| stiffness[row][other] * (impulse[other] - start[other])).sum::<f64>()
        };
        // The points that push are first moved together. Taken only in turn, they would tip a body that lands flat.
        let mut pushing = [0.0; ROWS];
        for point in constraint.points().filter(|&point| start[point] > 0.0 || residual[point] < 0.0) {
            pushing[point] = 1.0;
        }
        let together = product(&pushing, &stiffness.map(|row| product(&row, &pushing, 0..ROWS)), 0..ROWS);
        let shift = -weight * product(&pushing, &residual, 0..ROWS) / together.max(1e-300);
        constraint.points().for_each(|point| impulse[point] = law.allowed_push(start[point] + pushing[point] * shift));

        // One step length serves a pair of rows, from the larger eigenvalue of their block, so that the impulse opposes
        // the motion in every direction.
        let solve_pair = |[u, v]: [usize; 2], impulse: &mut Vector, limit: fn(&Law, f64) -> f64| {
            let (mean, half_difference) =
                (0.5 * (stiffness[u][u] + stiffness[v][v]), 0.5 * (stiffness[u][u] - stiffness[v][v]));
            let stiffest = mean + half_difference.hypot(stiffness[u][v]);
            let sticking = DVec2::from([u, v].map(|row| impulse[row] - remaining(row, impulse) / stiffest));
            [impulse[u], impulse[v]] =
                sticking.clamp_length_max(limit(&law, impulse[constraint.points()].iter().sum())).into();
        };
        for _ in 0..SWEEP_PASSES {
            for point in constraint.points() {
                impulse[point] =
                    law.allowed_push(impulse[point] - remaining(point, &impulse) / stiffness[point][point]);
            }

            solve_pair(TANGENTS, &mut impulse, Law::friction_limit);
            let lever = |point: usize| manifold.points[point].arm.distance(manifold.arms[0]);
            let limit = law.twist_limit(constraint.points().map(|point| (impulse[point], lever(point))));
            impulse[TWIST] =
                (impulse[TWIST] - remaining(TWIST, &impulse) / stiffness[TWIST][TWIST]).max(-limit).min(limit);
            if law.resists_rolling() {
                solve_pair(ROLLS, &mut impulse, Law::rolling_limit);
            }
        }
        constraint.impulse = impulse;
    }
}
