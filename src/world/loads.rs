//! Sums the loads on groups of bodies as word of each step arrives, so that nobody has to wait for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;

use super::World;
use crate::model::BodyId;

#[derive(Debug)]
pub(crate) struct LoadMeter {
    groups: Vec<Vec<BodyId>>,
    /// The steps so far, and by group the sum of their contact forces, N.
    sums: Mutex<(u32, Vec<DVec3>)>,
}

#[cfg_attr(not(feature = "scene"), allow(dead_code))]
impl LoadMeter {
    /// It measures from the next step on, for as long as it is held. It waits for the GPU.
    pub fn attach(world: &mut World, groups: Vec<Vec<BodyId>>) -> crate::Result<Arc<Self>> {
        world.wait()?;
        let meter = Arc::new(Self { sums: Mutex::new((0, vec![DVec3::ZERO; groups.len()])), groups });
        world.meters.push(Arc::downgrade(&meter));
        Ok(meter)
    }

    fn sums(&self) -> MutexGuard<'_, (u32, Vec<DVec3>)> {
        self.sums.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each group's mean force over the steps that have completed since this was last called, N.
    pub fn take_means(&self) -> Vec<DVec3> {
        let (steps, sums) = &mut *self.sums();
        let steps = f64::from(std::mem::take(steps).max(1));
        sums.iter_mut().map(|sum| std::mem::take(sum) / steps).collect()
    }
}

impl World {
    /// Adds the step that the journal has just taken in.
    pub(super) fn feed_meters(&mut self) {
        self.meters.retain(|meter| meter.strong_count() > 0);
        for meter in self.meters.iter().filter_map(|meter| meter.upgrade()) {
            let (steps, sums) = &mut *meter.sums();
            *steps += 1;
            for (group, sum) in meter.groups.iter().zip(sums) {
                for &id in group.iter().filter(|id| self.bodies.get(id.slot, id.generation).is_some()) {
                    let [normal, friction] = self.journal.force_on(id);
                    *sum += normal.as_dvec3() + friction.as_dvec3();
                }
            }
        }
    }
}
