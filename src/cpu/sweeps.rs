//! Lasting contacts: Jacobi sweeps. Every manifold is solved from the same velocities, and then each body sums its own.

use glam::DVec2;

use super::body::Motion;
use super::rows::{Constraint, ROWS, TANGENTS, TWIST, Vector, product};
use crate::model::tuning::{PUSH_OUT, PUSH_OUT_CROWDING, SWEEP_PASSES, Softness, sweep_weights};

/// `v = v* + M⁻¹ Σ Jᵀ λ`, with true masses and whole impulses.
pub fn gather(constraints: &[Constraint], motions: &mut [Motion]) {
    motions.iter_mut().for_each(|motion| motion.velocity = motion.free);
    for constraint in constraints {
        for (slot, impulse) in constraint.manifold.bodies.into_iter().zip(constraint.total(&constraint.impulse)) {
            let change = motions[slot].response(impulse);
            motions[slot].velocity += change;
        }
    }
}

/// A gap may close within the substep and no more. An overlap is removed a fraction at a time.
pub fn set_biases(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, time_step: f64) {
    for constraint in constraints {
        let [first, second] = constraint.manifold.bodies.map(|slot| motions[slot].contacts);
        let crowd = f64::from(if second == 0 { first } else { first.min(second) });
        let push_out = PUSH_OUT * constraint.manifold.size / time_step / crowd.powf(PUSH_OUT_CROWDING);
        for point in constraint.points() {
            let gap = constraint.separation(point, motions);
            // The limit is on the speed of parting, so the part of the bias that carries the load is let through.
            let load =
                softness.compliance * product(&constraint.coupling[point], &constraint.impulse, constraint.points());
            constraint.bias[point] = if gap > 0.0 {
                gap / softness.substep
            } else {
                (softness.recovery * gap).max(-push_out - load.max(0.0))
            };
        }
    }
}

pub fn sweep(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, index: u32) {
    let (weight, momentum) = sweep_weights(index);
    for constraint in constraints {
        let velocities = constraint.manifold.bodies.map(|slot| motions[slot].velocity);
        let mut residual: Vector =
            std::array::from_fn(|row| constraint.rows[row].rate(velocities) + constraint.bias[row]);
        let mut stiffness = constraint.coupling;
        for point in constraint.points() {
            residual[point] +=
                softness.compliance * product(&stiffness[point], &constraint.impulse, constraint.points());
            stiffness[point][constraint.points()].iter_mut().for_each(|entry| *entry *= 1.0 + softness.compliance);
        }

        let start: Vector = std::array::from_fn(|row| constraint.impulse[row] + momentum * constraint.change[row]);
        let mut impulse = start;
        let remaining = |row: usize, impulse: &Vector| {
            weight * residual[row]
                + (0..ROWS).map(|other| stiffness[row][other] * (impulse[other] - start[other])).sum::<f64>()
        };
        let manifold = &constraint.manifold;
        for _ in 0..SWEEP_PASSES {
            // A contact pushes and never pulls.
            for point in constraint.points() {
                impulse[point] = (impulse[point] - remaining(point, &impulse) / stiffness[point][point]).max(0.0);
            }

            // Friction sticks inside a disc of radius μ j, and slides on its rim. One step length serves both tangents,
            // from the larger eigenvalue of their block, so that friction opposes the sliding in every direction.
            let [u, v] = TANGENTS;
            let (mean, half_difference) =
                (0.5 * (stiffness[u][u] + stiffness[v][v]), 0.5 * (stiffness[u][u] - stiffness[v][v]));
            let stiffest = mean + half_difference.hypot(stiffness[u][v]);
            let sticking = DVec2::from(TANGENTS.map(|row| impulse[row] - remaining(row, &impulse) / stiffest));
            let limit = manifold.friction * impulse[constraint.points()].iter().sum::<f64>();
            [impulse[u], impulse[v]] = sticking.clamp_length_max(limit).into();

            let lever = |point: usize| manifold.points[point].arm.distance(manifold.arms[0]);
            let limit = manifold.friction * constraint.points().map(|point| impulse[point] * lever(point)).sum::<f64>();
            impulse[TWIST] =
                (impulse[TWIST] - remaining(TWIST, &impulse) / stiffness[TWIST][TWIST]).max(-limit).min(limit);
        }
        constraint.change = std::array::from_fn(|row| impulse[row] - constraint.impulse[row]);
        constraint.impulse = impulse;
    }
}
