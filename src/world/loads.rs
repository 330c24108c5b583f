//! Sums the loads on groups of bodies as word of each step arrives, so that nobody has to wait for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;

use super::World;
use crate::model::BodyId;

#[derive(Debug)]
struct Sums {
    steps: u32,
    /// Each group, and the sums of its contacts' forces (N) and of their torques about each body's origin (N m).
    groups: Vec<(Vec<BodyId>, [DVec3; 2])>,
}

#[derive(Debug)]
pub(crate) struct LoadMeter(Mutex<Sums>);

#[cfg_attr(not(feature = "scene"), allow(dead_code))]
impl LoadMeter {
    /// It measures from the next step on, for as long as it is held. It waits for the GPU.
    pub fn attach(world: &mut World, groups: Vec<Vec<BodyId>>) -> crate::Result<Arc<Self>> {
        world.wait()?;
        let groups = groups.into_iter().map(|group| (group, Default::default())).collect();
        let meter = Arc::new(Self(Mutex::new(Sums { steps: 0, groups })));
        world.meters.push(Arc::downgrade(&meter));
        Ok(meter)
    }

    fn sums(&self) -> MutexGuard<'_, Sums> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each group's mean force and torque over the steps that have completed since this was last called.
    pub fn take_means(&self) -> Vec<[DVec3; 2]> {
        let Sums { steps, groups } = &mut *self.sums();
        let steps = f64::from(std::mem::take(steps).max(1));
        groups.iter_mut().map(|(_, sums)| std::mem::take(sums).map(|sum| sum / steps)).collect()
    }

    pub fn is_any_in(world: &World) -> bool {
        world.meters.iter().any(|meter| meter.strong_count() > 0)
    }

    /// Adds a body to a group of each of the world's meters.
    pub fn include(world: &World, group: usize, id: BodyId) {
        for meter in world.meters.iter().filter_map(|meter| meter.upgrade()) {
            meter.sums().groups.get_mut(group).into_iter().for_each(|(bodies, _)| bodies.push(id));
        }
    }
}

impl World {
    /// Adds the step that the event log has just taken in.
    pub(super) fn feed_meters(&mut self) {
        self.meters.retain(|meter| meter.strong_count() > 0);
        for meter in self.meters.iter().filter_map(|meter| meter.upgrade()) {
            let Sums { steps, groups } = &mut *meter.sums();
            *steps += 1;
            for (group, sums) in groups {
                // Word of a step may come after its body has been removed.
                for &id in &*group {
                    let [normal, friction, torque] = self.event_log.force_on(id).map(|load| load.as_dvec3());
                    *sums = [sums[0] + (normal + friction), sums[1] + torque];
                }
            }
        }
    }
}
