//! Measures how far their loads press bodies together.

use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::Settings;
use crate::model::softness::Softness;
use crate::model::tuning::{LEVERAGE, OVERLAP_AIM, SPRING_DEPTH};

/// Of the contacts in which a body is the first, as shares of its width.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    /// The deepest overlap under a load.
    pub depth: f64,
    /// The deepest that its load explains.
    pub explained: f64,
    /// The deepest that a load which *lasts* is heading for: the bodies are hardly closing or parting.
    pub lasting: f64,
    /// The deepest that a motor is about to make.
    pub foreseen: f64,
    /// Of its iterative joints: the most that a load explains, and the most that there is.
    pub stretch: [f64; 2],
}

impl Strain {
    pub fn add_stretch(&mut self) {
        let [explained, present] = self.stretch;
        (self.lasting, self.depth) = (self.lasting.max(explained), self.depth.max(present));
        // Effort that fell whenever the load did would rise again at full stretch, and so pump a net up like a swing.
        self.explained = self.explained.max(explained).max(present);
    }
}

/// Whether the last substep began with an overlap that could make a difference to what a body asks for.
fn is_of_note(constraint: &Constraint, softness: &Softness, is_exerted: bool, step: &Settings) -> bool {
    let least = OVERLAP_AIM * f64::from(step.allowed_overlap()) * if is_exerted { 0.4 * OVERLAP_AIM } else { 0.9 };
    let depth = constraint.manifold.size * (2.0 * least).min(0.9 * SPRING_DEPTH);
    constraint.points().any(|point| -constraint.bias[point] > softness.recovery * depth)
}

/// After the substeps. `step` has the settings of the whole step.
pub fn measure(constraints: &[Constraint], motions: &mut [Motion], softness: &Softness, step: &Settings) {
    let shortening = softness.substep * f64::from(step.substeps()) / step.time_step();
    for constraint in constraints {
        let (manifold, pair) = (&constraint.manifold, constraint.manifold.bodies.map(|slot| &motions[slot]));
        let push = pair[0].thrust.max(pair[1].thrust) * softness.substep;
        if push == 0.0 && !is_of_note(constraint, softness, shortening < 1.0 - 1e-9, step) {
            continue;
        }
        let deepest = |of: &dyn Fn(usize) -> f64| constraint.points().map(of).fold(f64::NEG_INFINITY, f64::max);
        let depth_at = |point: usize| -constraint.separation(point, motions);
        let depth = deepest(&depth_at);
        let explained = deepest(&|point| depth_at(point).min(constraint.load(point, softness) / softness.recovery));
        let settled = deepest(&|point| constraint.load(point, softness) / softness.recovery);
        // No effort parts two links that nothing but their joints holds inside each other.
        if pair[0].is_slack && pair[0].is_kin_of(pair[1]) {
            continue;
        }
        let rate = manifold.normal.dot(pair[0].velocity.linear - pair[1].velocity.linear);

        // A motor gives its whole force as soon as it meets something, so that has to be foreseen. And what it drives may
        // have to fit closely.
        let pressed = push * (pair[0].inverse_mass + pair[1].inverse_mass) * softness.compliance / softness.recovery;
        let [first, second] = [0, 1].map(|side| pair[side].velocity.at(manifold.arms[side]).linear);
        let travel = first.distance(second) * step.time_step();
        let foreseen = (LEVERAGE * pressed.min(travel * shortening * shortening))
            .max(pressed.min(explained) / OVERLAP_AIM.powi(2));

        let (strain, width) = (&mut motions[manifold.bodies[0]].strain, 2.0 * manifold.size);
        let note =
            |deepest: &mut f64, counts: bool, depth: f64| *deepest = deepest.max(f64::from(counts) * depth / width);
        note(&mut strain.depth, explained > 0.0, depth);
        note(&mut strain.lasting, rate.abs() < softness.recovery * explained, settled.min(2.0 * explained));
        note(&mut strain.explained, true, explained);
        note(&mut strain.foreseen, depth + 2.0 * travel > 0.0, foreseen);
    }
}
