//! Impacts: the impulse law with restitution, for all contacts at once.

use std::collections::HashMap;

use glam::{DMat3, DVec3};

use super::clusters::{self, Kick};
use super::mark::hitting_rates;
use super::threshold::threshold;
use crate::cpu::articulations::solve::Articulation;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::prepare::JointConstraints;
use crate::cpu::reports::wall_map::WallMaps;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::{Constraint, ROWS, Row, Vector, product};
use crate::model::Settings;
use crate::model::softness::Softness;
use crate::model::tuning::{IMPACT_PASSES, MOST_SHARED, MOST_STRIKES};

/// Works out every impact from the same velocities, and sums the changes for each body. False if none fires.
pub fn round(
    bodies: &[Body],
    constraints: &mut [Constraint],
    (articulations, joint_constraints): (&[Articulation], &JointConstraints),
    motions: &mut [Motion],
    wall_maps: &mut WallMaps,
    settings: &Settings,
) -> bool {
    let substep = Softness::new(settings).substep;
    // Impacts happen halfway through the substep's gravity; otherwise a bouncing ball would lose height.
    let velocities = |constraint: &Constraint, motions: &[Motion]| {
        constraint.manifold.bodies.map(|slot| {
            let motion = &motions[slot];
            Twist { linear: motion.free.linear - 0.5 * substep * motion.gravity, ..motion.free }
        })
    };
    let moves = |slot: usize, motions: &[Motion]| bodies[slot].is_dynamic() && !motions[slot].is_pinned;
    // Two bodies that are spent, or cannot move, are left to the iterations.
    let is_fresh = |&slot: &usize| moves(slot, motions) && motions[slot].strikes < MOST_STRIKES;
    let firing: Vec<_> = (constraints.iter_mut())
        .filter(|constraint| constraint.manifold.bodies.iter().any(is_fresh))
        .map(|constraint| (hitting_rates(constraint, motions, velocities(constraint, motions), substep), constraint))
        .filter(|(rates, Constraint { manifold, .. })| {
            let threshold = threshold(settings, manifold.normal, manifold.bodies.map(|slot| &motions[slot]));
            rates.iter().any(|&rate| manifold.law.bounces(rate, threshold))
        })
        .collect();
    if firing.is_empty() {
        return false;
    }

    let mut shares = vec![0; motions.len()];
    for slot in firing.iter().flat_map(|(_, constraint)| constraint.manifold.bodies) {
        shares[slot] += u32::from(moves(slot, motions));
    }
    let is_member = |(motion, &share): (&Motion, &u32)| {
        if motion.is_articulated { share > 0 } else { share > 1 && motion.contacts <= MOST_SHARED }
    };
    let members: Vec<_> = motions.iter().zip(&shares).map(is_member).collect();
    let mut is_shared: Vec<_> =
        members.iter().zip(&shares).map(|(&is_member, &share)| is_member && share > 1).collect();
    // An articulation shares itself among all its impacts.
    let (mut mobilities, mut struck, mut ties) = (HashMap::new(), Vec::new(), Vec::new());
    for articulation in articulations {
        let slots = || articulation.links.iter().map(|link| link.slot);
        let Some(first) = slots().find(|&slot| members[slot]) else { continue };
        let impacts: u32 = slots().map(|slot| std::mem::replace(&mut shares[slot], 1)).sum();
        let (tree, split_mobility) = articulation.meet_impacts(impacts, bodies, joint_constraints, motions);
        mobilities.extend(slots().zip(split_mobility));
        slots().for_each(|slot| is_shared[slot] = impacts > 1);
        ties.extend(slots().map(|slot| [first, slot]));
        struck.push((articulation, tree));
    }

    let kick = |(rates, constraint): &(Vector, &mut Constraint)| {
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
        let (shares, is_shared) =
            (slots.map(|slot| f64::from(shares[slot])), slots.iter().any(|&slot| is_shared[slot]));
        impact(constraint, rates, velocities(constraint, motions), sides.each_ref(), shares, is_shared)
    };
    let mut kicks: Vec<_> = firing.iter().map(kick).collect();
    let answers = |impulses: &[Twist]| {
        // v += j n / m, and w += I⁻¹ (r × j n).
        let mut changes: Vec<_> =
            motions.iter().zip(impulses).map(|(motion, &impulse)| motion.change_from(impulse)).collect();
        for (Articulation { links, .. }, tree) in &struck {
            let impulses: Vec<_> = links.iter().map(|link| impulses[link.slot]).collect();
            links.iter().zip(tree.solve(&impulses)).for_each(|(link, [change, _])| changes[link.slot] = change);
        }
        changes
    };
    clusters::scale(&mut kicks, motions, &members, ties.into_iter(), answers);

    let (mut sums, mut blows) = (vec![Twist::default(); motions.len()], Vec::new());
    for ((_, constraint), Kick { slots, pushes, friction, .. }) in firing.into_iter().zip(kicks) {
        let impulses = [0, 1].map(|side| pushes[side] + friction[side]);
        constraint.deliver(impulses, true);
        // A wall takes half of it at the speed of sliding before, and half at that after.
        wall_maps.add(bodies, constraint, 0.5 * impulses[0].linear, velocities(constraint, motions));
        blows.push((&*constraint, 0.5 * impulses[0].linear));
        slots.into_iter().zip(impulses).for_each(|(slot, impulse)| sums[slot] += impulse);
    }
    for (((change, motion), share), &sum) in answers(&sums).into_iter().zip(motions.iter_mut()).zip(shares).zip(&sums) {
        motion.impacts = [motion.impacts[0] + sum, motion.impacts[1] + change];
        motion.strikes += u32::from(share > 0);
        motion.free += change;
        motion.velocity += change;
    }
    for (constraint, impulse) in blows {
        wall_maps.add(bodies, constraint, impulse, velocities(constraint, motions));
    }
    true
}

fn impact(
    constraint: &Constraint,
    c: &Vector,
    velocities: [Twist; 2],
    bodies: [&Motion; 2],
    shares: [f64; 2],
    is_shared: bool,
) -> Kick {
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
    let pushes = constraint.total(&j);
    let change = |side: usize, impulses: [Twist; 2]| bodies[side].split_mobility(impulses[side]) * shares[side];

    // Friction follows, from the new velocities, against the sliding direction t. It acts where the pushes do. A part
    // turns as its whole body would not, so where a body is shared it goes by the velocities before.
    let push: f64 = j.iter().sum();
    let place = |point: usize| (manifold.points[point].arm - manifold.arms[0]) * j[point] / push.max(1e-300);
    let arms = manifold.arms.map(|arm| arm + constraint.points().map(place).sum::<DVec3>());
    let [first, second] = [0, 1].map(|side| {
        let velocity = velocities[side] + change(side, pushes) * f64::from(!is_shared);
        velocity.linear + velocity.angular.cross(arms[side])
    });
    let sliding = (first - second + manifold.surface_velocity).reject_from_normalized(manifold.normal);
    let row = Row::push(-sliding.normalize_or_zero(), arms);
    let sticks = sliding.length() / row.coupling(&row, bodies, shares).max(1e-300);
    let friction = row.scaled(sticks.min(manifold.law.friction_limit(push)));
    Kick {
        slots: manifold.bodies,
        pushes,
        friction,
        changes: [0, 1].map(|side| [change(side, pushes), change(side, friction)]),
        rubbing: Row(friction).rate(bodies.map(|body| body.velocity))
            + friction[0].linear.dot(manifold.surface_velocity),
    }
}
