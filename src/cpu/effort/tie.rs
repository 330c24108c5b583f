//! Finds the bodies that may meet in a step, however finely each of them takes it.

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::broadphase::aabbs::Aabb;
use crate::cpu::broadphase::pairs;
use crate::cpu::broadphase::travel::Horizon;
use crate::model::{Result, Settings, status};

/// The collision steps that it asks for, as far as the settings allow.
pub fn own_collision_steps(body: &Body, settings: &Settings) -> u32 {
    body.need.collision_steps.clamp(1, settings.collision_step_cap())
}

/// Its AABB for that one of its own collision steps which holds the `probe`th of `count` moments, if nothing pushes it.
fn foreseen(body: &Body, settings: &Settings, probe: u32, count: u32) -> Option<Aabb> {
    let own = if body.is_dynamic() { own_collision_steps(body, settings) } else { 1 };
    let horizon = Horizon::of_step(settings).cut(own);
    let time = horizon.time * f64::from(probe * own / count);
    if time == 0.0 || body.status == status::ASLEEP {
        return Aabb::new(body, &horizon);
    }
    let (mut later, gain) = (body.clone(), body.gravity(horizon.gravity) * time);
    later.position += (body.velocity.linear + 0.5 * gain) * time;
    later.velocity.linear += gain;
    later.wrap();
    Aabb::new(&later, &horizon)
}

impl CpuWorld {
    /// The pairs whose AABBs overlap, for each of as many moments as any body asks for collision steps. One AABB for the
    /// whole path of each grain in a fast stream would overlap thousands.
    pub(in crate::cpu) fn foreseen_pairs(&self, settings: &Settings) -> Result<Vec<Vec<[usize; 2]>>> {
        let is_awake = |body: &&Body| body.has_mass() && body.status == status::AWAKE;
        let count = self.bodies.iter().filter(is_awake).map(|body| own_collision_steps(body, settings)).max();
        let count = count.unwrap_or(1);
        let of_probe = |probe: u32| {
            let aabbs: Vec<_> = self.bodies.iter().map(|body| foreseen(body, settings, probe, count)).collect();
            pairs::find(&self.bodies, &aabbs)
        };
        (0..count).map(of_probe).collect()
    }
}
