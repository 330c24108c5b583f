//! Solves an articulation that has loops.
//!
//! Each direction of each joint is a damper, and one that is held is so stiff that it gives way by a `LINKAGE_STIFFNESS`th
//! of what its bodies would. So M + Jᵀ D J is positive definite however redundant or singular the joints are.

use super::factor::Branch;
use crate::cpu::common::skyline::Skyline;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::Term;
use crate::model::tuning::LINKAGE_STIFFNESS;

/// A direction of a joint. It takes the impulse `push - drag * rate`.
struct Damper {
    /// Each body that it moves, and the impulse on that for each unit.
    sides: Vec<(usize, Twist)>,
    push: f64,
    drag: f64,
}

/// A joint, as a branch that hangs a body from an earlier one.
pub struct Tie<'a> {
    pub body: usize,
    pub branch: &'a Branch,
    /// Each direction, as the impulse on the body for each unit.
    pub rows: [Twist; 6],
}

fn dampers(tie: &Tie<'_>, mobilities: &[Spatial]) -> [Damper; 6] {
    let sides = tie.rows.map(|row| {
        let carrier = tie.branch.carrier.map(|(carrier, reach)| (carrier, row.levered(reach) * -1.0));
        [(tie.body, row)].into_iter().chain(carrier).collect::<Vec<_>>()
    });
    let ks =
        sides.each_ref().map(|sides| sides.iter().map(|&(body, row)| row.dot(mobilities[body] * row)).sum::<f64>());
    std::array::from_fn(|number| {
        // One for all three that are linear, as a ball joint's axes are arbitrary.
        let stiff = LINKAGE_STIFFNESS / if number < 3 { ks[..3].iter().sum::<f64>() / 3.0 } else { ks[number] };
        let (push, drag) = match tie.branch.terms[number].1 {
            Term::Held(rate) => (stiff * rate, stiff),
            Term::Free { push, drag } => (push * stiff / drag.max(stiff), drag.min(stiff)),
        };
        Damper { sides: sides[number].clone(), push, drag }
    })
}

/// For an impulse on each body: what each gains, and the impulse through each tie, about its body's centre.
pub fn solve(inertias: &[Spatial], mobilities: &[Spatial], ties: &[Tie<'_>], impulses: &[Twist]) -> [Vec<Twist>; 2] {
    // The last body comes first, which keeps the rows short.
    let parts =
        |body: usize, twist: Twist| (6 * (inertias.len() - 1 - body)..).zip(Twist::UNITS.map(|unit| unit.dot(twist)));
    let (mut matrix, mut values) = (Skyline::new(6 * inertias.len()), vec![0.0; 6 * inertias.len()]);
    for (body, (&inertia, &impulse)) in inertias.iter().zip(impulses).enumerate() {
        for ((row, value), unit) in parts(body, impulse).zip(Twist::UNITS) {
            values[row] = value;
            parts(body, inertia * unit).for_each(|(column, entry)| matrix.add(row, column, entry));
        }
    }
    let dampers: Vec<_> = ties.iter().map(|tie| dampers(tie, mobilities)).collect();
    for damper in dampers.iter().flatten().filter(|damper| damper.drag != 0.0 || damper.push != 0.0) {
        let entries: Vec<_> = damper.sides.iter().flat_map(|&(body, row)| parts(body, row)).collect();
        for &(row, one) in &entries {
            values[row] += damper.push * one;
            entries.iter().for_each(|&(column, other)| matrix.add(row, column, damper.drag * one * other));
        }
    }
    matrix.solve(&mut values);

    let twist =
        |parts: &[f64]| Twist::UNITS.iter().zip(parts).fold(Twist::default(), |sum, (&unit, &part)| sum + unit * part);
    let changes: Vec<_> = values.chunks(6).rev().map(twist).collect();
    let impulse = |damper: &Damper| {
        let rate: f64 = damper.sides.iter().map(|&(body, row)| row.dot(changes[body])).sum();
        damper.sides[0].1 * (damper.push - damper.drag * rate)
    };
    let through =
        dampers.iter().map(|own| own.iter().map(impulse).fold(Twist::default(), |sum, part| sum + part)).collect();
    [changes, through]
}
