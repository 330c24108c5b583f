//! How far an iterative joint gives way under its load, and how it comes back.

use glam::DVec3;

use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::Softness;
use crate::model::tuning::STRETCH_RECOVERY;

/// Each is a gap, m, and a turn, rad.
#[derive(Default)]
pub struct Give {
    /// What the load explains, if the joint is iterative.
    pub explained: Option<[f64; 2]>,
    /// The widest that have been eased.
    pub errors: [f64; 2],
}

impl Give {
    /// `held` is the impulse of its locked directions and its limits. Springs and motors are meant to give way.
    pub fn new(held: Twist, pair: [&Motion; 2], arms: [DVec3; 2], softness: &Softness) -> Self {
        let [one, other] =
            [0, 1].map(|side| pair[side].change_from(held.levered(arms[side])).at(arms[side]) * pair[side].parts(true));
        let gap = (one + other) * (softness.compliance / softness.recovery);
        let along =
            [gap.linear.dot(held.linear.normalize_or_zero()), gap.angular.dot(held.angular.normalize_or_zero())];
        Self { explained: Some(along.map(|part| part.max(0.0))), errors: [0.0; 2] }
    }

    /// The share of an error that is acted on. If all were, more effort would put energy into a joint that is stretched.
    pub fn ease(&mut self, part: usize, error: f64) -> f64 {
        self.errors[part] = self.errors[part].max(error);
        let explained =
            self.explained.filter(|explained| error > explained[part]).map_or(1.0, |explained| explained[part] / error);
        explained + STRETCH_RECOVERY * (1.0 - explained)
    }
}
