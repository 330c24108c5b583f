//! Keeps bodies out of meshes, however hard they are pressed.
//!
//! A triangle pushes a body to the side that its centre is on. So no centre may ever get across.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::tuning::MESH_DEPTH;

/// After the substeps: moves each body out of its deepest triangle, three times over, as a corner has three walls.
pub fn lift(bodies: &[Body], constraints: &[Constraint], motions: &mut [Motion]) {
    lift_some(bodies, constraints, motions, |_| true);
}

/// Cuts each translation down to its share, and lifts the bodies that a moving mesh has then run over.
pub fn lift_again(bodies: &[Body], constraints: &[Constraint], motions: &mut [Motion], shares: &[f64]) {
    let held: Vec<_> = (0..motions.len()).filter(|&slot| shares[slot] < 1.0).collect();
    // As on the GPU, their turns do not count.
    let turns: Vec<_> = held.iter().map(|&slot| std::mem::take(&mut motions[slot].moved.angular)).collect();
    held.iter().for_each(|&slot| motions[slot].moved.linear *= shares[slot]);
    lift_some(bodies, constraints, motions, |slot| shares[slot] < 1.0);
    held.into_iter().zip(turns).for_each(|(slot, turn)| motions[slot].moved.angular = turn);
}

fn lift_some(bodies: &[Body], constraints: &[Constraint], motions: &mut [Motion], is_chosen: impl Fn(usize) -> bool) {
    let is_on_mesh =
        |[body, other]: [usize; 2]| is_chosen(body) && !bodies[body].is_welded && bodies[other].shape().is_triangles();
    let on_meshes = || constraints.iter().filter(|one| is_on_mesh(one.manifold.bodies));
    for _ in 0..3 {
        let mut lifts = vec![DVec3::ZERO; motions.len()];
        for constraint in on_meshes() {
            let manifold = &constraint.manifold;
            let start = manifold.points.iter().map(|point| point.separation).fold(0.0, f64::min);
            let end = constraint.points().map(|point| constraint.separation(point, motions)).fold(0.0, f64::min);
            let excess = start.min(-MESH_DEPTH * manifold.size) - end;
            if excess > lifts[manifold.bodies[0]].length() {
                lifts[manifold.bodies[0]] = manifold.normal * excess;
            }
        }
        motions.iter_mut().zip(lifts).for_each(|(motion, lift)| motion.moved.linear += lift);
    }
}
