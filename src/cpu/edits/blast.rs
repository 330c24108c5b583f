//! Blasts.

use glam::DVec3;

use super::bodies::wake_body;
use crate::cpu::CpuWorld;
use crate::model::Blast;

impl CpuWorld {
    /// With `None`, wakes every body.
    pub fn blast(&mut self, blast: Option<&Blast>) {
        for body in self.bodies.iter_mut().filter(|body| body.is_dynamic() && body.takes_part()) {
            if let Some(blast) = blast {
                let away = body.position - blast.centre;
                let share = 1.0 - away.length() / f64::from(blast.radius);
                if share <= 0.0 || !blast.filter.admits(&body.definition) {
                    continue;
                }
                body.velocity.linear += away.normalize_or(DVec3::Y) * f64::from(blast.speed) * share;
            }
            wake_body(body);
        }
    }
}
