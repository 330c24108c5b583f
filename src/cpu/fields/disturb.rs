//! A field that starts, stops or goes off.

use glam::{DVec3, Vec3};

use super::area::area_of;
use super::reach::reaches;
use crate::cpu::CpuWorld;
use crate::cpu::edits::bodies::wake_body;
use crate::model::{Field, FieldKind, Up};

impl CpuWorld {
    /// Wakes the bodies that it reaches. A blast also pushes them.
    pub fn disturb(&mut self, field: &Field, up: Up) {
        let movable = self.bodies.iter_mut().filter(|body| body.has_mass() && body.takes_part());
        for body in movable.filter(|body| reaches(field, body, body.position, up)) {
            wake_body(body);
            let Some(ball) = field.region.as_ref().filter(|_| field.kind == FieldKind::Blast) else { continue };
            let way: DVec3 = body.position - ball.position;
            let direction = way.normalize_or(Vec3::from(up.direction()).as_dvec3());
            let pressure = f64::from(field.impulse) * (1.0 - way.length() / ball.shape.measures().outer);
            let area = area_of(body.shape(), body.rotation.inverse() * direction);
            body.velocity.linear += direction * pressure * area / body.definition.mass();
        }
    }
}
