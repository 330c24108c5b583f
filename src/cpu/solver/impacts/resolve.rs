//! Impacts: the impulse law with restitution, for all contacts at once.

use std::collections::HashMap;

use glam::DMat3;

use super::mark::hitting_rates;
use crate::cpu::articulations::solve::Articulation;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::prepare::JointConstraints;
use crate::cpu::reports::wall_map::WallMaps;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::{Constraint, ROWS, Row, Vector, product};
use crate::model::tuning::IMPACT_PASSES;

/// Works out every impact from the same velocities, and sums the changes for each body.
pub fn round(
    bodies: &[Body],
    constraints: &mut [Constraint],
    (articulations, joint_constraints): (&[Articulation], &JointConstraints),
    motions: &mut [Motion],
    wall_maps: &mut WallMaps,
    substep: f64,
    threshold: f64,
) {
    // Impacts happen halfway through the substep's gravity; otherwise a bouncing ball would lose height.
    let velocities = |constraint: &Constraint, motions: &[Motion]| {
        constraint.manifold.bodies.map(|slot| {
            let motion = &motions[slot];
            Twist { linear: motion.free.linear - 0.5 * substep * motion.gravity, ..motion.free }
        })
    };
    let firing: Vec<_> = (constraints.iter_mut())
        .map(|constraint| (hitting_rates(constraint, motions, velocities(constraint, motions), substep), constraint))
        .filter(|(rates, constraint)| rates.iter().any(|&rate| constraint.manifold.law.bounces(rate, threshold)))
        .collect();
    if firing.is_empty() {
        return;
    }

    let mut shares = vec![0; motions.len()];
    firing
        .iter()
        .flat_map(|(_, constraint)| constraint.manifold.bodies)
        .for_each(|slot| shares[slot] += u32::from(!motions[slot].is_pinned));
    // An articulation shares itself among all its impacts.
    let (mut mobilities, mut struck) = (HashMap::new(), Vec::new());
    for articulation in articulations {
        let impacts: u32 = articulation.0.iter().map(|link| std::mem::replace(&mut shares[link.slot], 1)).sum();
        if impacts > 0 {
            let (tree, split_mobility) = articulation.meet_impacts(impacts, bodies, joint_constraints, motions);
            mobilities.extend(articulation.0.iter().map(|link| link.slot).zip(split_mobility));
            struck.push((articulation, tree));
        }
    }

    let (mut sums, mut blows) = (vec![Twist::default(); motions.len()], Vec::new());
    for (rates, constraint) in firing {
        let slots = constraint.manifold.bodies;
        let sides = slots.map(|slot| {
            let mut motion =
                Motion { link_mobility: mobilities.get(&slot).copied().map(Box::new), ..motions[slot].clone() };
            // As in the iterations, a ball contact keeps the K of plain balls, however a joint slows their turning.
            if motion.rotation.is_some() && constraint.manifold.is_ball_contact(bodies) {
                motion.inverse_inertia = DMat3::from_diagonal(bodies[slot].definition.inverse_inertia());
            }
            motion
        });
        let shares = slots.map(|slot| f64::from(shares[slot]));
        let impulses = impact(constraint, &rates, velocities(constraint, motions), sides.each_ref(), shares);
        constraint.deliver(impulses, true);
        // A wall takes half of it at the speed of sliding before, and half at that after.
        wall_maps.add(bodies, constraint, 0.5 * impulses[0].linear, velocities(constraint, motions));
        blows.push((&*constraint, 0.5 * impulses[0].linear));
        slots.into_iter().zip(impulses).for_each(|(slot, impulse)| sums[slot] += impulse);
    }
    for (articulation, tree) in struck {
        let impulses: Vec<_> = articulation.0.iter().map(|link| std::mem::take(&mut sums[link.slot])).collect();
        articulation
            .0
            .iter()
            .zip(tree.solve(&impulses))
            .for_each(|(link, [change, _])| motions[link.slot].free += change);
    }
    for (motion, impulse) in motions.iter_mut().zip(sums) {
        // v += j n / m, and w += I⁻¹ (r × j n).
        motion.free += motion.change_from(impulse);
    }
    for (constraint, impulse) in blows {
        wall_maps.add(bodies, constraint, impulse, velocities(constraint, motions));
    }
}

fn impact(
    constraint: &Constraint,
    c: &Vector,
    mut velocities: [Twist; 2],
    bodies: [&Motion; 2],
    shares: [f64; 2],
) -> [Twist; 2] {
    let (manifold, points) = (&constraint.manifold, constraint.points());
    let k = constraint.rows.map(|row| constraint.rows.map(|other| row.coupling(&other, bodies, shares)));

    // The impulses p that would just stop the hitting points. For one point, p = -c / K.
    let mut p = [0.0; ROWS];
    for _ in 0..IMPACT_PASSES {
        for point in points.clone().filter(|&point| c[point] < 0.0) {
            p[point] = (p[point] - (c[point] + product(&k[point], &p, points.clone())) / k[point][point]).max(0.0);
        }
    }
    // c and K are taken along p, so that e = 1 keeps the energy however rough p is.
    let k_along_p = product(&p, &k.map(|row| product(&row, &p, points.clone())), points.clone());
    let along_p = manifold.law.impact_push(product(&p, c, points), k_along_p);
    let j = p.map(|p| along_p * p);
    let mut total = constraint.total(&j);

    // Friction follows, from the new velocities, against the sliding direction t.
    for side in 0..2 {
        velocities[side] += bodies[side].split_mobility(total[side]) * shares[side];
    }
    let [first, second] =
        [0, 1].map(|side| velocities[side].linear + velocities[side].angular.cross(manifold.arms[side]));
    let sliding = (first - second + manifold.surface_velocity).reject_from_normalized(manifold.normal);
    if let Some(t) = sliding.try_normalize() {
        let row = Row::push(-t, manifold.arms);
        let sticks = sliding.length() / row.coupling(&row, bodies, shares);
        let slides = manifold.law.friction_limit(j.iter().sum());
        let [first, second] = row.scaled(sticks.min(slides));
        total[0] += first;
        total[1] += second;
    }
    total
}
