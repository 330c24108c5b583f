//! Sums what contacts do to the triangles of meshes.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::{Constraint, TANGENTS};
use crate::model::tuning::FIRST_NODE_SHIFT;
use crate::model::{RawContact, Shape, WallSums, wall_units};

/// By slot, and by triangle.
#[derive(Clone, Debug, Default)]
pub struct WallMaps(pub BTreeMap<u32, Vec<WallSums>>);

impl WallMaps {
    fn add_load(&mut self, wall: &Body, node: u32, normal: DVec3, impulse: DVec3, speed: f64) {
        let (Some(triangles), Shape::Mesh(mesh)) = (self.0.get_mut(&wall.id.slot), wall.shape()) else { return };
        let Some(triangle) = mesh.0.bvh.get(node as usize).and_then(|node| node.item) else { return };
        let loads = [impulse.dot(normal), impulse.reject_from_normalized(normal).length(), impulse.dot(normal) * speed];
        (triangles[triangle as usize].iter_mut().zip(loads))
            .for_each(|(sum, load)| *sum = sum.wrapping_add(wall_units(load)));
    }

    /// An impulse that a contact gives to its first body, while the two have these velocities.
    pub fn add(&mut self, bodies: &[Body], constraint: &Constraint, impulse: DVec3, velocities: [Twist; 2]) {
        let Constraint { manifold, rows, .. } = constraint;
        let [along, across] =
            TANGENTS.map(|row| rows[row].rate(velocities) + rows[row].0[0].linear.dot(manifold.surface_velocity));
        self.add_load(&bodies[manifold.bodies[1]], manifold.nodes[1], manifold.normal, impulse, along.hypot(across));
    }

    /// What the iterations have come to.
    pub fn add_substep(&mut self, bodies: &[Body], constraints: &[Constraint], motions: &[Motion]) {
        for constraint in constraints {
            let slots = constraint.manifold.bodies;
            if self.0.contains_key(&(slots[1] as u32)) {
                self.add(
                    bodies,
                    constraint,
                    constraint.total(&constraint.impulse)[0].linear,
                    slots.map(|slot| motions[slot].velocity),
                );
            }
        }
    }

    /// A contact that sleeps through a step.
    pub fn add_sleeping(&mut self, bodies: &[Body], contact: &RawContact, time_step: f64) {
        let (node, normal) =
            (contact.feature % (1 << FIRST_NODE_SHIFT), DVec3::from(contact.normal).normalize_or(DVec3::Y));
        self.add_load(&bodies[contact.slots[1] as usize], node, normal, DVec3::from(contact.force) * time_step, 0.0);
    }
}
