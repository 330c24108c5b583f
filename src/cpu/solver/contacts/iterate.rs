//! Lasting contacts: Jacobi iterations. Every manifold is solved from the same velocities, and then each body sums its
//! own.

use glam::DVec3;

use super::pressure::Pressure;
use super::rows::{Constraint, FRICTION, ROLLS, ROWS, Row, TANGENTS, Vector, product, unit};
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::cohesion;
use crate::model::softness::{Softness, iteration_weight};
use crate::model::tuning::{GLANCE, LIMIT_RECOVERY, ROW_PASSES};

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
        // Joints may hold bodies inside each other, which the friction of a hard push would jam. So those that cannot give way keep and
        // push nothing, and two links of one articulation push only with the force that would part the lighter by its size in the
        // time of recovery.
        let is_immovable = constraint.is_immovable(motions);
        let [first, second] = manifold.bodies.map(|slot| &motions[slot]);
        let gentle = manifold.size * softness.recovery.min(LIMIT_RECOVERY).powi(2) * softness.substep
            / first.inverse_mass.max(second.inverse_mass);
        let relief = if first.is_kin_of(second) { gentle } else { f64::INFINITY };
        let reach = cohesion::reach(manifold.size, push < 0.0);
        constraint.holds = manifold.shared(manifold.bond.hold(least, reach, is_bridged) * softness.substep);
        for (point, gap) in gaps.into_iter().enumerate() {
            // A point that is held stays on the contact's spring, on both sides of zero.
            let bias = match constraint.holds[point] > 0.0 && gap > 0.0 && gap <= reach {
                true => softness.recovery * gap,
                false => {
                    let loads = [
                        constraint.load(point, softness),
                        softness.compliance * constraint.coupling[point][point] * relief,
                    ];
                    let loads = if is_immovable { [0.0; 2] } else { loads };
                    manifold.law.bias(gap, manifold.size, loads, is_articulated, softness)
                }
            };
            constraint.bias[point] = bias + manifold.surface_velocity.dot(manifold.normal);
        }
        for row in TANGENTS {
            constraint.bias[row] = constraint.rows[row].0[0].linear.dot(manifold.surface_velocity);
        }
    }
}

/// Goes `weight` times as far as the rows have, and back within the limits with the push unchanged. Were the weight on the
/// residuals, a point that it lifts would raise the others' push, and pry a grip open. `centres` are where friction acted
/// before, and in `solved`, and `slips` is how far it does, from 0 to 1.
fn stride(constraint: &Constraint, solved: &Vector, centres: [Pressure; 2], slips: f64, weight: f64) -> Vector {
    let (start, holds, law) = (constraint.impulse, constraint.holds, constraint.manifold.law);
    let mut impulse: Vector = std::array::from_fn(|row| solved[row] + (weight - 1.0) * (solved[row] - start[row]));
    let wanted: Vec<_> = constraint.points().map(|point| impulse[point] + holds[point]).collect();
    let share = wanted.iter().sum::<f64>().max(0.0) / wanted.iter().map(|push| push.max(0.0)).sum::<f64>().max(1e-300);
    constraint.points().for_each(|point| impulse[point] = share * wanted[point].max(0.0) - holds[point]);

    let pressure @ Pressure { push, .. } = Pressure::new(constraint, &impulse);
    // In slipping, each twist is about its own centre of pressure, or a sliding body would be given one.
    let (before, after) = (centres[0].carried(&start, &pressure), centres[1].carried(solved, &pressure));
    let friction = pressure.friction_in(&impulse).lerp(before.lerp(after, weight), slips.max(1.0 - pressure.breadth));
    pressure.set_friction(&mut impulse, friction.clamp_length_max(law.friction_limit(push)));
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

        // The rates of three rows, and their stiffnesses: the first two count as one.
        let block = |rows: [Vector; 3], impulse: &Vector| {
            let columns = rows.map(|row| stiffness.map(|entries| product(&entries, &row, TANGENTS[0]..ROWS)));
            let k = |one: usize, other: usize| product(&rows[one], &columns[other], TANGENTS[0]..ROWS);
            let half_difference = 0.5 * (k(0, 0) - k(1, 1));
            let stiffest = k(0, 0) - half_difference + half_difference.hypot(k(0, 1));
            let rate =
                |row: Vector| (0..ROWS).filter(|&at| row[at] != 0.0).map(|at| row[at] * remaining(at, impulse)).sum();
            (DVec3::from(rows.map(rate)), DVec3::splat(stiffest).with_z(k(2, 2)))
        };
        let stuck = |rows: [usize; 3], impulse: &Vector| {
            let (mut stuck, (rates, stiffnesses)) = (*impulse, block(rows.map(unit), impulse));
            (0..3).for_each(|part| stuck[rows[part]] -= rates[part] / stiffnesses[part]);
            stuck
        };
        // While three rows slip, one step length serves them all, so that the impulse opposes the motion in every direction.
        let slipped = |rows: [Vector; 3], before: DVec3, impulse: &Vector, limit: f64| {
            let (rates, stiffnesses) = block(rows, impulse);
            (before - rates / stiffnesses.max_element()).clamp_length_max(limit)
        };
        let earlier = Pressure::new(constraint, &start);
        let (mut pressure, mut forces, mut slips) = (earlier, DVec3::ZERO, 1.0);
        // Points that answered friction's torque would fight those on the far side of what a link grips.
        let may_grip = is_wide && manifold.bodies.iter().any(|&slot| motions[slot].link_mobility.is_some());
        for pass in 0..ROW_PASSES {
            for point in constraint.points() {
                impulse[point] = law
                    .allowed_push(impulse[point] - remaining(point, &impulse) / stiffness[point][point], holds[point]);
            }

            // Friction that slips moves with the centre of pressure, which the first pass finds. A little of the
            // earlier push keeps that from jumping as the push vanishes.
            if pass == 0 {
                let mut blend = impulse;
                constraint.points().for_each(|point| blend[point] += (start[point] + holds[point]).max(0.0) / 16.0);
                pressure = Pressure::new(constraint, &blend);
                forces = earlier.carried(&start, &pressure);
            }
            if pass + 1 < ROW_PASSES && may_grip {
                continue;
            }
            let push = constraint.points().map(|point| impulse[point] + holds[point]).sum();
            let (sticking, limit) = (pressure.friction_in(&stuck(FRICTION, &impulse)), law.friction_limit(push));
            pressure.set_friction(&mut impulse, forces);
            // The step for sticking gives way to that for slipping over the last quarter of the limit, so as not to jump.
            slips = (4.0 * sticking.length() / limit.max(1e-300) - 3.0).clamp(1.0 - pressure.breadth, 1.0);
            let slipping = slipped(pressure.rows(), forces, &impulse, limit);
            forces = if slips < 1.0 { sticking.lerp(slipping, slips) } else { slipping };
            pressure.set_friction(&mut impulse, forces);
            if law.resists_rolling() {
                let (rolls_in, limit) =
                    (|impulse: &Vector| DVec3::from_slice(&impulse[ROLLS[0]..]), law.rolling_limit(push));
                let mut rolls = rolls_in(&stuck(ROLLS, &impulse));
                if rolls.length() > limit {
                    rolls = slipped(ROLLS.map(unit), rolls_in(&impulse), &impulse, limit);
                }
                impulse[ROLLS[0]..].copy_from_slice(rolls.as_ref());
            }
        }
        if is_wide && index > 0 {
            // The weights make up for mass splitting. With none, they would only magnify what the passes have left.
            let is_alone =
                manifold.bodies.iter().all(|&slot| motions[slot].contacts <= 1 && !motions[slot].is_articulated);
            impulse = stride(constraint, &impulse, [earlier, pressure], slips, if is_alone { 1.0 } else { bold });
        }
        constraint.impulse = impulse;
    }
}
