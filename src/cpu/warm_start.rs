//! Carries each contact's load from one step to the next.
//!
//! What is kept is the manifold's whole force and torque, not its points, which come and go from step to step.

use std::collections::HashMap;

use glam::{DMat2, DVec2, DVec3};

use super::rows::{Constraint, TANGENTS, TWIST};
use crate::model::tuning::{NO_POINT, SAME_NORMAL};

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub normal: DVec3,
    /// On the first body, N.
    pub force: DVec3,
    /// On the first body, about its centre of mass, N m.
    pub torque: DVec3,
}

pub fn remember(constraints: &[Constraint], substep: f64) -> HashMap<[usize; 2], Memory> {
    let memory = |constraint: &Constraint| {
        let [total, _] = constraint.total(&constraint.impulse);
        let memory = Memory {
            normal: constraint.manifold.normal,
            force: total.linear / substep,
            torque: total.angular / substep,
        };
        (memory.force != DVec3::ZERO).then_some((constraint.manifold.bodies, memory))
    };
    constraints.iter().filter_map(memory).collect()
}

pub fn recall(history: &HashMap<[usize; 2], Memory>, constraints: &mut [Constraint], substep: f64) {
    for constraint in constraints {
        let manifold = &constraint.manifold;
        let Some(memory) = history.get(&manifold.bodies) else { continue };
        let (normal, force) = (manifold.normal, memory.force * substep);
        let load = force.dot(normal);
        if memory.normal.dot(normal) < SAME_NORMAL || load <= 0.0 || manifold.points[0].separation >= NO_POINT {
            continue;
        }
        let torque = memory.torque * substep - manifold.arms[0].cross(force);
        let tangents = TANGENTS.map(|row| constraint.rows[row].0[0].linear);
        let flat = |vector: DVec3| DVec2::from(tangents.map(|tangent| tangent.dot(vector)));
        let places: Vec<_> = manifold.points.iter().map(|point| flat(point.arm - manifold.arms[0])).collect();
        for (point, share) in spread(&places, flat(normal.cross(torque)) / load).into_iter().enumerate() {
            constraint.impulse[point] = share * load;
        }
        [constraint.impulse[TANGENTS[0]], constraint.impulse[TANGENTS[1]]] = flat(force).into();
        constraint.impulse[TWIST] = if places.len() > 1 { torque.dot(normal) } else { 0.0 };
    }
}

/// The most even shares, none negative, that put the centre of pressure at `target` or as near as the points allow.
fn spread(places: &[DVec2], target: DVec2) -> Vec<f64> {
    let mut shares = vec![1.0; places.len()];
    for _ in 0..3 {
        let used: Vec<_> = (0..places.len()).filter(|&point| shares[point] > 0.0).collect();
        let mean = used.iter().map(|&point| places[point]).sum::<DVec2>() / used.len() as f64;
        let scatter: DMat2 =
            used.iter().map(|&point| places[point] - mean).map(|p| DMat2::from_cols(p * p.x, p * p.y)).sum();
        // The small addition makes points on a line, or a single point, solvable.
        let scatter = scatter + DMat2::IDENTITY * (1e-5 * (scatter.x_axis.x + scatter.y_axis.y) + 1e-30);
        let gradient = scatter.inverse() * (target - mean);
        for &point in &used {
            shares[point] = (1.0 / used.len() as f64 + gradient.dot(places[point] - mean)).max(0.0);
        }
    }
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}
