//! Rays, shape casts and overlaps.

use super::{Backend, World};
use crate::cpu::CpuWorld;
use crate::gpu::{GpuWorld, Pending};
use crate::model::{BodyId, Cast, CastHit, Ray, RayHit, Region, Result, Settings};

impl World {
    /// Where there is no body, each query has the default answer.
    fn query<Q, T: Clone + Default + 'static>(
        &mut self,
        checked: Result<Vec<Q>>,
        on_gpu: fn(&mut GpuWorld, &Settings, Vec<Q>) -> Pending<Vec<T>>,
        on_cpu: fn(&CpuWorld, &[Q]) -> Vec<T>,
    ) -> Pending<Vec<T>> {
        Pending::asking(|| {
            let queries = checked?;
            let is_trivial = queries.is_empty() || self.is_empty();
            Ok(match &mut self.backend {
                _ if is_trivial => Pending::ready(Ok(vec![T::default(); queries.len()])),
                Backend::Gpu(world) => {
                    world.check_queries(queries.len()).map(|()| on_gpu(world, &self.settings, queries))?
                }
                Backend::Cpu(world) => Pending::ready(Ok(on_cpu(world, &queries))),
            })
        })
    }

    /// What each ray meets first. A batch sorts the bodies into a grid once, so gather rays into few batches.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Pending<Vec<Option<RayHit>>> {
        self.query(rays.iter().map(Ray::checked).collect(), GpuWorld::rays, |world, rays| {
            rays.iter().map(|ray| world.cast(ray)).collect()
        })
    }

    /// What each shape meets first as it moves. As with rays, gather them into few batches.
    pub fn cast_shapes(&mut self, casts: &[Cast]) -> Pending<Vec<Option<CastHit>>> {
        let checked =
            |cast: &Cast| Ok(Cast { ignored: cast.ignored.filter(|&id| self.contains(id)), ..cast.checked()? });
        self.query(casts.iter().map(checked).collect(), GpuWorld::casts, |world, casts| {
            casts.iter().map(|cast| world.cast_shape(cast)).collect()
        })
    }

    /// The bodies that overlap each region, by their true shapes. Each list is in order, and has no sensors.
    pub fn find_overlaps(&mut self, regions: &[Region]) -> Pending<Vec<Vec<BodyId>>> {
        let checked = regions.iter().map(|region| region.validate().map(|()| region.clone())).collect();
        self.query(checked, GpuWorld::overlaps, |world, regions| world.overlaps(&regions.iter().collect::<Vec<_>>()))
    }
}
