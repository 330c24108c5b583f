//! Lasting contacts: Jacobi iterations. Every manifold is solved from the same velocities, and then each body sums its
//! own.

use glam::DVec3;

use super::rows::{Constraint, ROLLS, ROWS, Row, TANGENTS, TWIST, Vector, product};
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::cohesion;
use crate::model::softness::{Softness, iteration_weight};
use crate::model::tuning::{GLANCE, ROW_PASSES};

pub fn set_biases(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, is_last: bool) {
    for constraint in constraints {
        let (manifold, velocities) =
            (&constraint.manifold, constraint.manifold.bodies.map(|slot| motions[slot].velocity));
        // Meeting takes two substeps: one to touch, and one to stop. After the last, a body that glances off something
        // round would find another normal. So there it is stopped at once.
        let passing = (velocities[0].linear - velocities[1].linear).reject_from_normalized(manifold.normal);
        let glances = is_last && passing.length() * softness.substep > GLANCE * manifold.size;
        let gap_at = |point: usize| {
            let gap = constraint.separation(point, motions);
            let stops = glances && gap + softness.substep * constraint.rows[point].rate(velocities) < 0.0;
            if stops { gap.min(0.0) } else { gap }
        };
        let gaps: Vec<_> = constraint.points().map(gap_at).collect();
        let (least, push) = (
            gaps.iter().copied().fold(f64::INFINITY, f64::min),
            constraint.impulse[constraint.points()].iter().sum::<f64>(),
        );
        // Bodies that have just bounced, or are about to meet, touch as well.
        let is_bridged =
            push != 0.0 || least < softness.substep * Row::push(manifold.normal, manifold.arms).rate(velocities).abs();
        let is_articulated = manifold.bodies.iter().any(|&slot| motions[slot].is_articulated);
        let reach = cohesion::reach(manifold.size, push < 0.0);
        constraint.holds = manifold.shared(manifold.bond.hold(least, reach, is_bridged) * softness.substep);
        for (point, gap) in gaps.into_iter().enumerate() {
            // A point that is held stays on the contact's spring, on both sides of zero.
            let bias = match constraint.holds[point] > 0.0 && gap > 0.0 && gap <= reach {
                true => softness.recovery * gap,
                false => {
                    manifold.law.bias(gap, manifold.size, constraint.load(point, softness), is_articulated, softness)
                }
            };
            constraint.bias[point] = bias + manifold.surface_velocity.dot(manifold.normal);
        }
        for row in TANGENTS {
            constraint.bias[row] = constraint.rows[row].0[0].linear.dot(manifold.surface_velocity);
        }
    }
}

/// The whole push, with the holds, and the points' mean distance from the centre.
fn push_and_lever(constraint: &Constraint, impulse: &Vector) -> (f64, f64) {
    let (manifold, pressed) = (&constraint.manifold, |point: usize| impulse[point] + constraint.holds[point]);
    let push: f64 = constraint.points().map(pressed).sum();
    let moment = |point: usize| pressed(point) * manifold.points[point].arm.distance(manifold.arms[0]);
    let lever = constraint.points().map(moment).sum::<f64>() / push.max(1e-300);
    (push, if lever > 1e-4 * manifold.size { lever } else { 0.0 })
}

/// Goes `weight` times as far as the rows have, and back within the limits with the push unchanged. Were the weight on the
/// residuals, a point that it lifts would raise the others' push, and pry a grip open.
fn stride(constraint: &Constraint, solved: &Vector, weight: f64) -> Vector {
    let (start, holds, law) = (constraint.impulse, constraint.holds, constraint.manifold.law);
    let mut impulse: Vector = std::array::from_fn(|row| start[row] + weight * (solved[row] - start[row]));
    let wanted: Vec<_> = constraint.points().map(|point| impulse[point] + holds[point]).collect();
    let share = wanted.iter().sum::<f64>().max(0.0) / wanted.iter().map(|push| push.max(0.0)).sum::<f64>().max(1e-300);
    constraint.points().for_each(|point| impulse[point] = share * wanted[point].max(0.0) - holds[point]);

    let (push, lever) = push_and_lever(constraint, &impulse);
    let twist = if lever > 0.0 { impulse[TWIST] / lever } else { 0.0 };
    let force = DVec3::new(impulse[TANGENTS[0]], impulse[TANGENTS[1]], twist).length();
    let share = (law.friction_limit(push) / force.max(1e-300)).min(1.0);
    impulse[TANGENTS[0]..=TWIST].iter_mut().for_each(|part| *part *= share);
    let rolls = DVec3::from_slice(&impulse[ROLLS[0]..]).clamp_length_max(law.rolling_limit(push));
    impulse[ROLLS[0]..].copy_from_slice(rolls.as_ref());
    impulse
}

pub fn iterate(constraints: &mut [Constraint], motions: &[Motion], softness: &Softness, index: u32) {
    let bold = iteration_weight(index);
    for constraint in constraints {
        // One point takes the iteration's weight on its residual.
        let is_wide = constraint.points().len() > 1;
        let weight = if is_wide { 1.0 } else { bold };
        let (manifold, law) = (&constraint.manifold, constraint.manifold.law);
        let velocities = manifold.bodies.map(|slot| motions[slot].velocity);
        let mut residual: Vector =
            std::array::from_fn(|row| constraint.rows[row].rate(velocities) + constraint.bias[row]);
        let mut stiffness = constraint.coupling;
        for point in constraint.points() {
            residual[point] += constraint.load(point, softness);
            stiffness[point][constraint.points()].iter_mut().for_each(|entry| *entry *= 1.0 + softness.compliance);
        }

        let (start, holds) = (constraint.impulse, constraint.holds);
        let mut impulse = start;
        let remaining = |row: usize, impulse: &Vector| {
            weight * residual[row]
                + (0..ROWS).map(|other| stiffness[row][other] * (impulse[other] - start[other])).sum::<f64>()
        };
        // The points that push are first moved together. Taken only in turn, they would tip a body that lands flat.
        let mut pushing = [0.0; ROWS];
        for point in constraint.points().filter(|&point| start[point] > -holds[point] || residual[point] < 0.0) {
            pushing[point] = 1.0;
        }
        let together = product(&pushing, &stiffness.map(|row| product(&row, &pushing, 0..ROWS)), 0..ROWS);
        let shift = -weight * product(&pushing, &residual, 0..ROWS) / together.max(1e-300);
        constraint
            .points()
            .for_each(|point| impulse[point] = law.allowed_push(start[point] + pushing[point] * shift, holds[point]));

        // Three rows share one limit, in which the third counts as a force at the end of `lever`. While they slip, one
        // step length serves them all, so that the impulse opposes the motion in every direction.
        let solve_three = |rows @ [u, v, third]: [usize; 3], impulse: &mut Vector, lever: f64, limit: f64| {
            let half_difference = 0.5 * (stiffness[u][u] - stiffness[v][v]);
            let stiffest = stiffness[u][u] - half_difference + half_difference.hypot(stiffness[u][v]);
            let (before, rates) = (DVec3::from(rows.map(|row| impulse[row])), rows.map(|row| remaining(row, impulse)));
            let (levers, as_force) =
                (DVec3::ONE.with_z(lever), DVec3::ONE.with_z(if lever > 0.0 { 1.0 / lever } else { 0.0 }));
            let sticking =
                as_force * (before - DVec3::from(rates) / DVec3::splat(stiffest).with_z(stiffness[third][third]));
            let slipping =
                as_force * before - levers * DVec3::from(rates) / stiffest.max(stiffness[third][third] * lever * lever);
            let after = if sticking.length() <= limit { sticking } else { slipping.clamp_length_max(limit) };
            [impulse[u], impulse[v], impulse[third]] = (levers * after).into();
        };
        // Points that answered friction's torque would fight those on the far side of what a link grips.
        let may_grip = is_wide && manifold.bodies.iter().any(|&slot| motions[slot].link_mobility.is_some());
        for pass in 0..ROW_PASSES {
            for point in constraint.points() {
                impulse[point] = law
                    .allowed_push(impulse[point] - remaining(point, &impulse) / stiffness[point][point], holds[point]);
            }

            if pass + 1 < ROW_PASSES && may_grip {
                continue;
            }
            let (push, lever) = push_and_lever(constraint, &impulse);
            solve_three([TANGENTS[0], TANGENTS[1], TWIST], &mut impulse, lever, law.friction_limit(push));
            if law.resists_rolling() {
                solve_three(ROLLS, &mut impulse, 1.0, law.rolling_limit(push));
            }
        }
        if is_wide {
            impulse = stride(constraint, &impulse, bold);
        }
        constraint.impulse = impulse;
    }
}
