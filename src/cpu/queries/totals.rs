//! The sums of energy and momentum.

use glam::{DVec3, Vec3};

use crate::cpu::CpuWorld;
use crate::model::{Settings, Totals, status};

impl CpuWorld {
    pub fn totals(&self, settings: &Settings) -> Totals {
        let mut totals = Totals::default();
        for body in self.bodies.iter().filter(|body| body.takes_part() && body.is_dynamic()) {
            let (mass, linear, angular) = (body.definition.mass(), body.velocity.linear, body.velocity.angular);
            let own = body.rotation * (body.rotation.inverse() * angular / body.definition.inverse_inertia());
            totals.awake += u32::from(body.status == status::AWAKE);
            totals.mass += mass;
            totals.kinetic_energy += 0.5 * (mass * linear.length_squared() + own.dot(angular));
            totals.potential_energy -=
                mass * body.gravity(Vec3::from(settings.gravity()).as_dvec3()).dot(body.position);
            totals.momentum = (DVec3::from(totals.momentum) + mass * linear).into();
            totals.angular_momentum =
                (DVec3::from(totals.angular_momentum) + own + mass * body.position.cross(linear)).into();
        }
        totals
    }
}
