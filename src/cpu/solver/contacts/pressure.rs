//! Where a manifold's impulses bear, and so where its friction acts.

use glam::{DVec2, DVec3};

use super::rows::{Constraint, FRICTION, TANGENTS, TWIST, Vector, unit};

#[derive(Clone, Copy)]
pub struct Pressure {
    /// The whole push, with the holds.
    pub push: f64,
    /// What a unit of friction along each tangent there adds to the twist about the manifold's centre, m.
    offset: DVec2,
    /// The points' mean distance from there, m.
    lever: f64,
    /// From 1, down to 0 as the load gathers on one point, about which nothing can stick in twist.
    pub breadth: f64,
}

impl Pressure {
    pub fn new(constraint: &Constraint, impulse: &Vector) -> Self {
        let (manifold, pressed) =
            (&constraint.manifold, |point: usize| (impulse[point] + constraint.holds[point]).max(0.0));
        let push: f64 = constraint.points().map(pressed).sum();
        // A little of the holds counts too, or rounding would place the centre of a bond that is about to part.
        let weight = |point: usize| pressed(point) + constraint.holds[point] / 256.0;
        let total: f64 = constraint.points().map(weight).sum();
        let share = |point: usize| weight(point) / total.max(1e-300);
        let place = |point: usize| manifold.points[point].arm - manifold.arms[0];
        let centre: DVec3 = constraint.points().map(|point| share(point) * place(point)).sum();
        let lever: f64 = constraint.points().map(|point| share(point) * place(point).distance(centre)).sum();
        let offset = TANGENTS.map(|row| centre.cross(constraint.rows[row].0[0].linear).dot(manifold.normal));
        let extent = constraint.points().map(|point| place(point).length()).fold(1e-3 * manifold.size, f64::max);
        let breadth = (8.0 * lever / extent - 1.0).clamp(0.0, 1.0);
        Self { push, breadth, offset: offset.into(), lever: if lever > 1e-3 * manifold.size { lever } else { 0.0 } }
    }

    /// The rows of friction there, each as so much of the manifold's own. The twist's is for a force at the lever's end.
    pub fn rows(&self) -> [Vector; 3] {
        let mut rows = FRICTION.map(unit);
        [rows[0][TWIST], rows[1][TWIST], rows[2][TWIST]] = self.offset.extend(self.lever).into();
        rows
    }

    /// The impulses along those, which share one limit.
    pub fn friction_in(&self, impulse: &Vector) -> DVec3 {
        let sliding = DVec2::from(TANGENTS.map(|row| impulse[row]));
        sliding.extend(if self.lever > 0.0 { (impulse[TWIST] - self.offset.dot(sliding)) / self.lever } else { 0.0 })
    }

    /// The same friction, once it has moved to another centre. Its twist shrinks with the lever, but does not grow.
    pub fn carried(&self, impulse: &Vector, to: &Self) -> DVec3 {
        let share = if to.lever > 0.0 { (self.lever / to.lever).min(1.0) } else { 0.0 };
        self.friction_in(impulse) * DVec3::ONE.with_z(share)
    }

    pub fn set_friction(&self, impulse: &mut Vector, friction: DVec3) {
        [impulse[TANGENTS[0]], impulse[TANGENTS[1]]] = friction.truncate().into();
        impulse[TWIST] = self.offset.extend(self.lever).dot(friction);
    }
}
