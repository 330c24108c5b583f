//! Scales all the impulses of a squeezed cluster by the one factor that is best for it.
//!
//! A push crosses one contact in an iteration. So in a blow that goes through many bodies, all their impulses are too
//! small together, and then too large together, which would throw dead bodies back. That one slow mode is solved directly,
//! by a line search along the present impulses.

use glam::DVec3;

use super::bearing::bearings;
use super::bodies::Motion;
use super::clusters::clusters_of;
use super::contacts::rows::{Constraint, Row, TANGENTS, TWIST};
use crate::cpu::articulations::solve::Articulation;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::prepare::JointConstraints;
use crate::model::softness::Softness;
use crate::model::tuning::{HUB_DEGREE, LEVERAGE, SQUEEZE};

/// The work that a cluster's impulses do, and how fast that grows with their scale, J.
#[derive(Clone, Copy, Default)]
struct Sums {
    work: f64,
    growth: f64,
    /// How far they exceed those that would just remove the overlaps. A lack of that is left to the iterations.
    surplus: f64,
}

/// By slot: the lowest slot of its cluster, if it is squeezed. An articulation is squeezed whole, but for hubs.
fn clusters(
    bodies: &[Body],
    constraints: &[Constraint],
    articulations: &[Articulation],
    motions: &[Motion],
    softness: &Softness,
) -> Vec<Option<usize>> {
    let is_squeezed = |(body, bearing): (&Body, super::bearing::Bearing)| {
        let usual = (body.need.load * softness.substep).max(body.definition.mass() * softness.fall);
        body.is_dynamic() && !body.is_welded && bearing.strongest > SQUEEZE * bearing.net.length().max(SQUEEZE * usual)
    };
    let mut is_squeezed: Vec<_> = bodies.iter().zip(bearings(bodies, constraints, motions)).map(is_squeezed).collect();
    let mut ties: Vec<_> = constraints.iter().filter(|one| is_loaded(one)).map(|one| one.manifold.bodies).collect();
    for Articulation { links, .. } in articulations {
        if let Some(first) = links.iter().find(|link| is_squeezed[link.slot]) {
            links.iter().for_each(|link| is_squeezed[link.slot] = motions[link.slot].contacts <= HUB_DEGREE);
            ties.extend(links.iter().map(|link| [first.slot, link.slot]));
        }
    }
    clusters_of(&is_squeezed, ties.into_iter())
}

fn is_loaded(constraint: &Constraint) -> bool {
    constraint.total(&constraint.impulse)[0].linear != DVec3::ZERO
}

/// At the start of a substep, after the gather of its warm start. A cluster has every loaded contact of its bodies. Gives,
/// by slot, whether a body is to be gathered again.
pub fn rescale(
    bodies: &[Body],
    constraints: &mut [Constraint],
    (articulations, joint_constraints): (&[Articulation], &JointConstraints),
    motions: &[Motion],
    softness: &Softness,
    is_first: bool,
) -> Vec<bool> {
    let clusters = clusters(bodies, constraints, articulations, motions, softness);
    let cluster_of = |constraint: &Constraint| {
        constraint.manifold.bodies.into_iter().find_map(|slot| clusters[slot]).filter(|_| is_loaded(constraint))
    };
    let (mut sums, mut nets) = (vec![Sums::default(); bodies.len()], vec![Twist::default(); bodies.len()]);
    for (constraint, cluster) in constraints.iter().filter_map(|one| Some((one, cluster_of(one)?))) {
        let (manifold, total, sums) = (&constraint.manifold, constraint.total(&constraint.impulse), &mut sums[cluster]);
        sums.work += total[0].linear.dot(manifold.surface_velocity);
        // What friction takes away is left out, as no scale would stop a slide.
        let velocities = manifold.bodies.map(|slot| motions[slot].velocity);
        let rubbing = |row: usize| {
            let Row([along, _]) = constraint.rows[row];
            constraint.impulse[row]
                * (constraint.rows[row].rate(velocities) + along.linear.dot(manifold.surface_velocity))
        };
        sums.work -= (TANGENTS[0]..=TWIST).map(rubbing).sum::<f64>().min(0.0);
        for point in constraint.points() {
            let bias =
                if is_first { softness.recovery * manifold.points[point].separation } else { constraint.bias[point] };
            sums.surplus += constraint.impulse[point] * bias.min(0.0);
        }
        for (side, slot) in manifold.bodies.into_iter().enumerate() {
            let (motion, impulse) = (&motions[slot], total[side]);
            // Were the body split among its contacts. That sets their softness, and is safe for one that other clusters touch.
            let split = motion.parts(constraint.supports[side]) * impulse.dot(motion.mobility(impulse));
            sums.work += impulse.dot(motion.velocity);
            sums.surplus += softness.compliance * split;
            sums.growth += softness.compliance * split;
            match clusters[slot] {
                Some(_) => nets[slot] += impulse,
                None => sums.growth += if motion.is_pinned { 0.0 } else { split },
            }
        }
    }
    let mut changes: Vec<_> = motions.iter().zip(&nets).map(|(motion, &net)| motion.mobility(net)).collect();
    for tree in articulations.iter().filter(|tree| tree.links.iter().any(|link| clusters[link.slot].is_some())) {
        let impulses: Vec<_> = tree.links.iter().map(|link| nets[link.slot]).collect();
        let answers = tree.respond(&impulses, bodies, joint_constraints, motions);
        tree.links.iter().zip(answers).for_each(|(link, change)| changes[link.slot] = change);
    }
    for (slot, cluster) in clusters.iter().enumerate().filter_map(|(slot, cluster)| Some((slot, (*cluster)?))) {
        sums[cluster].growth += nets[slot].dot(changes[slot]);
    }

    let mut is_scaled = vec![false; bodies.len()];
    for constraint in constraints {
        let Some(Sums { work, growth, surplus }) = cluster_of(constraint).map(|cluster| sums[cluster]) else {
            continue;
        };
        let factor = (1.0 - (work + surplus.max(0.0)) / growth.max(1e-300)).clamp(0.0, LEVERAGE);
        constraint.impulse.iter_mut().for_each(|impulse| *impulse *= factor);
        constraint.manifold.bodies.into_iter().for_each(|slot| is_scaled[slot] = true);
    }
    is_scaled
}
