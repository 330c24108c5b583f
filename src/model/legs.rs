//! A query in periodic space, as the straight legs that it has between the sides.

use glam::DVec3;

use super::Periods;

/// A ray that meets nothing ends after it has crossed so many periods along an axis.
const MOST_PERIODS: f64 = 16.0;

/// The part of a line between two distances from its origin, m, and the whole periods that bring it between the sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub from: f64,
    pub to: f64,
    pub shift: DVec3,
}

impl Periods {
    /// For a shape of this outer radius that moves along a line. Legs overlap, as bodies stick out across the sides. A line
    /// from further out, such as a camera's, goes straight until it comes between them.
    pub fn legs(&self, origin: DVec3, direction: DVec3, length: f64, radius: f64) -> Vec<Leg> {
        let whole = Leg { from: 0.0, to: length, shift: DVec3::ZERO };
        let axes = || (0..3).filter(|&axis| self.lengths[axis] > 0.0);
        let margin = |axis: usize| f64::from(self.largest_radius()) + radius.min(2.0 * self.lengths[axis]);
        let within = |leg: Leg, axis: usize, period: f64| {
            let (mut shift, start) = (leg.shift, origin[axis] - self.low[axis] - period * self.lengths[axis]);
            shift[axis] = -period * self.lengths[axis];
            let [one, other] =
                [-margin(axis), self.lengths[axis] + margin(axis)].map(|side| (side - start) / direction[axis]);
            Some(Leg { from: leg.from.max(one.min(other)), to: leg.to.min(one.max(other)), shift })
                .filter(|leg| leg.from <= leg.to)
        };
        let Some(Leg { from, .. }) = axes().try_fold(whole, |leg, axis| within(leg, axis, 0.0)) else {
            return vec![whole];
        };
        let to = length.min(from + MOST_PERIODS / (direction * self.inverses()).abs().max_element());
        let split = |legs: Vec<Leg>, axis: usize| {
            let of_leg = |leg: Leg| {
                let [one, other] =
                    [leg.from, leg.to].map(|distance| origin[axis] + distance * direction[axis] - self.low[axis]);
                let [first, last] = [one.min(other) - margin(axis), one.max(other) + margin(axis)]
                    .map(|place| (place / self.lengths[axis]).floor() as i32);
                (first..=last).filter_map(move |period| within(leg, axis, period.into()))
            };
            legs.into_iter().flat_map(of_leg).collect()
        };
        let mut legs = axes().fold(vec![Leg { from, to, ..whole }], split);
        legs.iter_mut().filter(|leg| leg.shift == DVec3::ZERO).for_each(|leg| leg.from = 0.0);
        legs
    }
}
