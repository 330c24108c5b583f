//! A sparse matrix that is symmetric and positive definite.

/// Each row, from its diagonal back to its first entry.
pub struct Skyline(Vec<Vec<f64>>);

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

impl Skyline {
    pub fn new(size: usize) -> Self {
        Self(vec![vec![0.0]; size])
    }

    /// It ignores what lies above the diagonal.
    pub fn add(&mut self, row: usize, column: usize, entry: f64) {
        let (Some(back), entries) = (row.checked_sub(column), &mut self.0[row]) else { return };
        entries.resize(entries.len().max(back + 1), 0.0);
        entries[back] += entry;
    }

    /// Divides `values` by it, through Cholesky's factor.
    pub fn solve(mut self, values: &mut [f64]) {
        for row in 0..self.0.len() {
            let (earlier, own) = self.0.split_at_mut(row);
            let own = &mut own[0];
            for back in (1..own.len()).rev() {
                let other = &earlier[row - back];
                own[back] = (own[back] - dot(&own[back + 1..], &other[1..])) / other[0];
                values[row] -= own[back] * values[row - back];
            }
            own[0] = (own[0] - dot(&own[1..], &own[1..])).sqrt();
            values[row] /= own[0];
        }
        for (row, own) in self.0.iter().enumerate().rev() {
            values[row] /= own[0];
            (1..own.len()).for_each(|back| values[row - back] -= own[back] * values[row]);
        }
    }
}
