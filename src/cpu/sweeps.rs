//! Lasting contacts: Jacobi sweeps. Every manifold is solved from the same velocities, and then each body sums its own.

use glam::DVec2;

use super::body::Motion;
use super::joints::Linkage;
use super::rows::{Constraint, ROLLS, ROWS, TANGENTS, TWIST, Vector, product};
use crate::model::softness::{Softness, sweep_weight};
use crate::model::tuning::{SPRING_DEPTH, SWEEP_PASSES};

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

/// A gap may close within the substep and no more. An overlap is removed a fraction at a time, as if it were no deeper
/// than `SPRING_DEPTH` beyond what it takes to carry its load.
pub fn set_biases(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness) {
    for constraint in constraints {
        for point in constraint.points() {
            let gap = constraint.separation(point, motions);
            let deepest = -softness.recovery * SPRING_DEPTH * constraint.manifold.size
                - constraint.load(point, softness).max(0.0);
            constraint.bias[point] =
                if gap > 0.0 { gap / softness.substep } else { (softness.recovery * gap).max(deepest) };
        }
    }
}

pub fn sweep(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, index: u32) {
    let weight = sweep_weight(index);
    for constraint in constraints {
        let velocities = constraint.manifold.bodies.map(|slot| motions[slot].velocity);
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
        constraint.points().for_each(|point| impulse[point] = (start[point] + pushing[point] * shift).max(0.0));

        // One step length serves a pair of rows, from the larger eigenvalue of their block, so that the impulse opposes
        // the motion in every direction. It sticks inside a disc, and slides on its rim.
        let solve_pair = |[u, v]: [usize; 2], impulse: &mut Vector, coefficient: f64| {
            let (mean, half_difference) =
                (0.5 * (stiffness[u][u] + stiffness[v][v]), 0.5 * (stiffness[u][u] - stiffness[v][v]));
            let stiffest = mean + half_difference.hypot(stiffness[u][v]);
            let sticking = DVec2::from([u, v].map(|row| impulse[row] - remaining(row, impulse) / stiffest));
            [impulse[u], impulse[v]] =
                sticking.clamp_length_max(coefficient * impulse[constraint.points()].iter().sum::<f64>()).into();
        };
        let manifold = &constraint.manifold;
        for _ in 0..SWEEP_PASSES {
            // A contact pushes and never pulls.
            for point in constraint.points() {
                impulse[point] = (impulse[point] - remaining(point, &impulse) / stiffness[point][point]).max(0.0);
            }

            // Friction is at most μ j.
            solve_pair(TANGENTS, &mut impulse, manifold.friction);
            let lever = |point: usize| manifold.points[point].arm.distance(manifold.arms[0]);
            let limit = manifold.friction * constraint.points().map(|point| impulse[point] * lever(point)).sum::<f64>();
            impulse[TWIST] =
                (impulse[TWIST] - remaining(TWIST, &impulse) / stiffness[TWIST][TWIST]).max(-limit).min(limit);
            if manifold.rolling > 0.0 {
                solve_pair(ROLLS, &mut impulse, manifold.rolling);
            }
        }
        constraint.impulse = impulse;
    }
}
