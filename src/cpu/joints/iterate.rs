//! One Jacobi update of a joint that is in no articulation.

use super::prepare::JointConstraint;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::{Softness, iteration_weight};

/// Gauss and Jordan's elimination, of a positive definite matrix with right-hand sides beside it.
pub fn eliminate(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..rows.len() {
        let unit: Vec<_> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows
}

impl JointConstraint {
    /// The locked directions are solved together and exactly, and then each coordinate, with those giving way only by
    /// their softness.
    pub fn iterate(&mut self, motions: &[Motion], softness: &Softness, index: u32) {
        let (bodies, weight, count) =
            (self.bodies.map(|slot| &motions[slot]), iteration_weight(index), self.locked.len());
        let numbers = self.locks.iter().map(|lock| lock.0).chain(self.drive_rows.iter().map(|drive_row| drive_row.1));
        let rows: Vec<_> = numbers.map(|number| self.row_of(self.directions[number])).collect();
        let coupling =
            |row: usize, other: usize| rows[row].coupling(&rows[other], bodies, bodies.map(|body| body.parts(true)));
        let rate = |row: usize| rows[row].rate(bodies.map(|body| body.velocity));
        let augmented = |row: usize| {
            (0..rows.len()).map(|other| coupling(row, other)).chain([rate(row) - self.locks[row].1]).collect()
        };
        let (solved, soft) = (eliminate((0..count).map(augmented).collect()), softness.compliance);
        let stopping = |row: usize| -weight * (solved[row][rows.len()] + soft * self.locked[row]) / (1.0 + soft);
        let mut changes: Vec<_> = (0..count).map(stopping).collect();

        for (own, (.., drive_row)) in (count..).zip(&mut self.drive_rows) {
            let reaction = |row: usize| solved[row][own] / (1.0 + soft);
            let k = coupling(own, own) - (0..count).map(|row| coupling(own, row) * reaction(row)).sum::<f64>();
            let remaining = weight * rate(own) + (0..own).map(|row| coupling(own, row) * changes[row]).sum::<f64>();
            let gain = drive_row.iterate(remaining, k.max(1e-12 * coupling(own, own)), weight, soft);
            (0..count).for_each(|row| changes[row] -= reaction(row) * gain);
            changes.push(gain);
        }
        self.locked.iter_mut().zip(changes).for_each(|(impulse, change)| *impulse += change);
    }
}
