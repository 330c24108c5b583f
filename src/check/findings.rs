//! Gathers differences, and holds them against their bounds.

/// One quantity, compared between the GPU and the reference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The shapes in the scene that was compared.
    pub shapes: &'static str,
    /// The stage of the step.
    pub stage: &'static str,
    /// What was compared, with its unit.
    pub quantity: &'static str,
    /// How many pairs, contacts or bodies were compared.
    pub compared: usize,
    /// The share of them that the difference holds for: 1 for the worst case.
    pub share: f64,
    /// The difference, or the number of mismatches. A near tie counts as the worst case's tolerance.
    /// It is infinite if a value was not finite.
    pub difference: f64,
    /// The largest difference that rounding explains.
    pub tolerance: f64,
}

impl Finding {
    /// Whether the difference is within the tolerance.
    pub fn passes(&self) -> bool {
        self.difference <= self.tolerance
    }
}

/// What is compared, and how closely it must agree.
#[derive(Clone, Copy, PartialEq)]
pub struct Measure {
    pub stage: &'static str,
    pub quantity: &'static str,
    pub bound: Bound,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    /// Each case is 0 or 1, and this share of them, rounded up, may be 1.
    Mismatches(f64),
    /// Pairs of a share of the cases and the difference that they stay within. The last share is 1.
    Within(&'static [(f64, f64)]),
}

impl Bound {
    pub fn worst(self) -> f64 {
        if let Self::Within([.., (_, worst)]) = self { *worst } else { 0.0 }
    }
}

#[derive(Default)]
pub struct Ledger(Vec<(Measure, Vec<f64>)>);

impl Ledger {
    pub fn add<T: Into<f64>>(&mut self, measure: Measure, differences: impl IntoIterator<Item = T>) {
        let index = self.0.iter().position(|entry| entry.0 == measure).unwrap_or_else(|| {
            self.0.push((measure, Vec::new()));
            self.0.len() - 1
        });
        let or_infinite = |difference: f64| if difference.is_nan() { f64::INFINITY } else { difference };
        self.0[index].1.extend(differences.into_iter().map(Into::into).map(or_infinite));
    }

    pub fn findings(self, shapes: &'static str) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (Measure { stage, quantity, bound }, mut differences) in self.0 {
            differences.sort_by(f64::total_cmp);
            let compared = differences.len();
            let finding = |share: f64, difference, tolerance| Finding {
                shapes,
                stage,
                quantity,
                compared,
                share,
                difference,
                tolerance,
            };
            let within =
                |share: f64| differences[..(share * compared as f64).ceil() as usize].last().copied().unwrap_or(0.0);
            match bound {
                Bound::Mismatches(share) => {
                    findings.push(finding(1.0, differences.iter().sum::<f64>() + 0.0, (share * compared as f64).ceil()))
                }
                Bound::Within(tiers) => {
                    // Of a few cases, one near tie would be too large a share.
                    let is_telling = |(share, _): &&(f64, f64)| *share == 1.0 || (1.0 - share) * compared as f64 >= 2.0;
                    findings.extend(
                        tiers
                            .iter()
                            .filter(is_telling)
                            .map(|&(share, tolerance)| finding(share, within(share), tolerance)),
                    )
                }
            }
        }
        findings
    }
}

/// Unlike `f64::max`, it keeps a NaN.
pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |most, value| if value > most || value.is_nan() { value } else { most })
}

pub fn distance<T: Into<f64> + Copy, const N: usize>(one: [T; N], other: [T; N]) -> f64 {
    one.into_iter().zip(other).map(|(one, other)| (one.into() - other.into()).powi(2)).sum::<f64>().sqrt()
}
