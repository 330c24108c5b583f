//! What can be asked of the GPU without waiting for it.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::gpu::GpuWorld;
use crate::gpu::jobs::Answer;
use crate::gpu::jobs::pending::Pending;
use crate::gpu::jobs::work::Work;
use crate::gpu::layout::buffers::{Buffer, Unit};
use crate::gpu::layout::records;
use crate::gpu::layout::records::{Query, QueryHit, State, Sums};
use crate::gpu::readback::download::records;
use crate::model::{
    BodyId, Cast, CastHit, ContactSummary, JointReading, RawState, Ray, RayHit, Region, Result, Settings, Shape, Totals,
};

impl GpuWorld {
    pub fn ask<T: 'static>(
        &mut self,
        work: Work,
        decode: impl FnOnce(&Answer) -> Result<T> + Send + Sync + 'static,
    ) -> Pending<T> {
        let reply = self.push(work);
        Pending::asking(|| self.poll().map(|()| Pending::waiting(self.jobs.clone(), reply, decode)))
    }

    /// What `read` makes of the states in these runs of slots, which are in order. It gets each straight from the bytes
    /// that came.
    pub fn states<T: 'static>(
        &mut self,
        runs: Vec<Range<u32>>,
        read: impl FnOnce(&dyn Fn(u32) -> RawState) -> T + Send + Sync + 'static,
    ) -> Pending<T> {
        let bytes = |slot: u32| u64::from(slot) * Buffer::States.stride();
        let parts = runs.iter().map(|run| (Buffer::States, bytes(run.start)..bytes(run.end))).collect();
        self.ask(Work::Read(parts), move |answer| {
            Ok(read(&|slot| {
                let run = runs.partition_point(|run| run.end <= slot);
                let record = &answer.parts[run][bytes(slot - runs[run].start) as usize..][..size_of::<State>()];
                State::raw(bytemuck::pod_read_unaligned(record))
            }))
        })
    }

    pub fn contact_summary(&mut self, settings: &Settings) -> Pending<ContactSummary> {
        let work = Work::Contacts { conditions: self.conditions(settings), looks_ahead: false, reads_lists: false };
        self.ask(work, |Answer { counters, .. }| {
            Ok(ContactSummary { touching: counters.touching.into(), deepest_overlap: counters.deepest_overlap })
        })
    }

    pub fn totals(&mut self, settings: &Settings) -> Pending<Totals> {
        let add = |total: [f64; 3], part: [f32; 3]| (DVec3::from(total) + Vec3::from(part).as_dvec3()).into();
        let with = move |totals: Totals, sums: Sums| Totals {
            awake: totals.awake + sums.awake,
            mass: totals.mass + f64::from(sums.mass),
            kinetic_energy: totals.kinetic_energy + f64::from(sums.kinetic_energy),
            potential_energy: totals.potential_energy + f64::from(sums.potential_energy),
            momentum: add(totals.momentum, sums.momentum),
            angular_momentum: add(totals.angular_momentum, sums.angular_momentum),
        };
        self.ask(Work::Sums(self.conditions(settings)), move |answer| {
            Ok(records(&answer.parts[0]).fold(Totals::default(), with))
        })
    }

    /// There is at least one ray and one body.
    pub fn rays(&mut self, settings: &Settings, rays: Vec<Ray>) -> Pending<Vec<Option<RayHit>>> {
        let query = |ray: &Ray| Query { direction: ray.direction, ..Query::new(ray.origin, ray.filter, ray.length) };
        let queries = rays.iter().map(query).collect();
        let hit = |(found, ray): (QueryHit, Ray)| {
            Ok(found.body()?.map(|body| ray.hit(body, found.part(), found.distance.into(), found.normal)))
        };
        self.ask(Work::Rays(self.conditions(settings), queries), move |answer| {
            records(&answer.parts[0]).zip(rays).map(hit).collect()
        })
    }

    /// There is at least one cast and one body.
    pub fn casts(&mut self, settings: &Settings, casts: Vec<Cast>) -> Pending<Vec<Option<CastHit>>> {
        let hit = |(found, cast): (QueryHit, Cast)| {
            let (distance, point) = (found.distance.into(), Vec3::from(found.point).as_dvec3());
            Ok(found.body()?.map(|body| cast.hit(body, found.part(), distance, point, found.normal, found.gap.into())))
        };
        let shapes: Vec<_> = casts.iter().map(|cast| cast.region.shape.clone()).collect();
        self.with_shapes(&shapes, |world| {
            let queries =
                casts.iter().map(|cast| Query::of_cast(cast, world.geometry.start(&cast.region.shape))).collect();
            world.ask(Work::Casts(world.conditions(settings), queries), move |answer| {
                records(&answer.parts[0]).zip(casts).map(hit).collect()
            })
        })
    }

    /// Keeps the hulls among some shapes on the GPU for the job that `ask` queues.
    fn with_shapes<T: 'static>(&mut self, shapes: &[Shape], ask: impl FnOnce(&mut Self) -> Pending<T>) -> Pending<T> {
        Pending::asking(|| {
            self.reserve(0, shapes.iter())?;
            shapes.iter().for_each(|shape| self.geometry.count(shape, 1, 0));
            let (answer, jobs) = (ask(self), self.jobs.lock().pushed);
            shapes.iter().for_each(|shape| self.geometry.count(shape, -1, jobs + 2));
            Ok(answer)
        })
    }

    /// Of the joints in these slots, which are not none.
    pub fn joint_readings(&mut self, settings: &Settings, slots: Vec<u32>) -> Pending<Vec<JointReading>> {
        let [first, last] = [slots.iter().min(), slots.iter().max()].map(|slot| slot.copied().unwrap_or(0));
        self.ask(Work::Joints(self.conditions(settings), first..last + 1), move |answer| {
            let read: Vec<records::JointReading> = records(&answer.parts[0]).collect();
            Ok(slots.iter().map(|slot| read[(slot - first) as usize].public()).collect())
        })
    }

    /// There is at least one region and one body.
    pub fn overlaps(&mut self, settings: &Settings, regions: Vec<Region>) -> Pending<Vec<Vec<BodyId>>> {
        let mut found = vec![Vec::new(); regions.len()];
        let decode = move |answer: &Answer| {
            for hit in records::<QueryHit>(&answer.parts[0]).take(answer.counters.reports as usize) {
                found[hit.query as usize].extend(hit.body()?);
            }
            for bodies in &mut found {
                bodies.sort_unstable();
                bodies.dedup();
            }
            Ok(found)
        };
        self.with_shapes(&regions.iter().map(|region| region.shape.clone()).collect::<Vec<_>>(), |world| {
            let queries = regions.iter().map(|region| Query::of_region(region, world.geometry.start(&region.shape)));
            world.ask(Work::Overlaps(world.conditions(settings), queries.collect()), decode)
        })
    }

    /// A query is no larger than a body's state, and larger than its answer.
    pub fn check_queries(&self, count: usize) -> Result<()> {
        self.jobs.lock().encoder.capacity.check(Unit::Slots, count as u64)
    }
}
