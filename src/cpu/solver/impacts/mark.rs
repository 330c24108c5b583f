//! Which points of a contact fire in an impact round.

use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::{Constraint, ROWS, Vector};

/// The rate `c` at each point whose gap would close within the substep, and zero at the others.
pub fn hitting_rates(constraint: &Constraint, motions: &[Motion], velocities: [Twist; 2], substep: f64) -> Vector {
    let mut rates = [0.0; ROWS];
    for point in constraint.points() {
        let rate = constraint.rows[point].rate(velocities);
        if constraint.separation(point, motions).max(0.0) + substep * rate < 0.0 {
            rates[point] = rate;
        }
    }
    rates
}
