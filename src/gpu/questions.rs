//! What can be asked of the GPU without waiting for it.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::GpuWorld;
use super::buffer_table::{Buffer, Unit};
use super::constants::{REPORT_CONTACT, REPORT_CUT_SHORT};
use super::download::records;
use super::jobs::Answer;
use super::later::Later;
use super::records::{self, Probe, Report, State, Sums};
use super::work::Work;
use crate::model::{
    BodyId, Cast, CastHit, ContactSummary, Error, JointReading, RawState, Ray, RayHit, Region, Result, Settings, Totals,
};

impl GpuWorld {
    pub(super) fn ask<T: 'static>(
        &mut self,
        work: Work,
        decode: impl FnOnce(&Answer) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Later<T>> {
        let reply = self.push(work);
        self.poll().map(|()| Later::new(reply, decode))
    }

    /// What `read` makes of the states of these runs of slots.
    pub fn states<T: 'static>(
        &mut self,
        runs: &[Range<u32>],
        read: impl FnOnce(&mut dyn Iterator<Item = RawState>) -> T + Send + Sync + 'static,
    ) -> Result<Later<T>> {
        let bytes = |slot: u32| u64::from(slot) * Buffer::States.stride();
        let parts = runs.iter().map(|run| (Buffer::States, bytes(run.start)..bytes(run.end))).collect();
        self.ask(Work::Read(parts), |answer| {
            Ok(read(&mut answer.parts.iter().flat_map(|part| records(part)).map(State::raw)))
        })
    }

    /// Hands `read` a way to get the state of each of these slots, straight from the bytes that came. It waits for the GPU.
    pub fn with_states<T>(&mut self, slots: Range<u32>, read: impl FnOnce(&dyn Fn(u32) -> RawState) -> T) -> Result<T> {
        let stride = Buffer::States.stride();
        let work = Work::Read(vec![(Buffer::States, u64::from(slots.start) * stride..u64::from(slots.end) * stride)]);
        let mut later = self.ask(work, |answer| Ok(answer.parts[0].clone()))?;
        self.wait()?;
        let bytes = later.take()?.ok_or(Error::DeviceLost)?;
        let record = |slot: u32| &bytes[(slot - slots.start) as usize * size_of::<State>()..][..size_of::<State>()];
        Ok(read(&|slot| State::raw(bytemuck::pod_read_unaligned(record(slot)))))
    }

    pub fn contact_summary(&mut self, settings: &Settings) -> Result<Later<ContactSummary>> {
        let work = Work::Contacts { conditions: self.conditions(settings), looks_ahead: false, reads_lists: false };
        self.ask(work, |Answer { counters, .. }| {
            Ok(ContactSummary { touching: counters.touching.into(), deepest_overlap: counters.deepest_overlap })
        })
    }

    pub fn totals(&mut self, settings: &Settings) -> Result<Later<Totals>> {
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
    pub fn rays(&mut self, settings: &Settings, rays: Vec<Ray>) -> Result<Later<Vec<Option<RayHit>>>> {
        self.check_probes(rays.len())?;
        let probes = rays.iter().map(|ray| Probe::new(ray.origin, ray.filter, ray.direction, ray.length)).collect();
        let hit = |(report, ray): (Report, Ray)| match report.kind {
            REPORT_CUT_SHORT => Err(Error::Device("the driver ended a ray's search early: shorten the ray".into())),
            REPORT_CONTACT => Ok(Some(ray.hit(report.body(0), report.distance.into(), report.normal))),
            _ => Ok(None),
        };
        self.ask(Work::Rays(self.conditions(settings), probes), move |answer| {
            records(&answer.parts[0]).zip(rays).map(hit).collect()
        })
    }

    /// There is at least one cast and one body.
    pub fn casts(&mut self, settings: &Settings, casts: Vec<Cast>) -> Result<Later<Vec<Option<CastHit>>>> {
        self.check_probes(casts.len())?;
        let hit = |(report, cast): (Report, Cast)| {
            let (point, gap) = (Vec3::from(report.point).as_dvec3(), report.impulse[0].into());
            match report.kind {
                REPORT_CUT_SHORT => {
                    Err(Error::Device("the driver ended a cast's search early: shorten the cast".into()))
                }
                REPORT_CONTACT => Ok(Some(cast.hit(report.body(0), report.distance.into(), point, report.normal, gap))),
                _ => Ok(None),
            }
        };
        self.ask(Work::Casts(self.conditions(settings), casts.iter().map(Probe::of_cast).collect()), move |answer| {
            records(&answer.parts[0]).zip(casts).map(hit).collect()
        })
    }

    /// Of the joints in these slots, which are not none.
    pub fn joint_readings(&mut self, settings: &Settings, slots: Vec<u32>) -> Result<Later<Vec<JointReading>>> {
        let [first, last] = [slots.iter().min(), slots.iter().max()].map(|slot| slot.copied().unwrap_or(0));
        self.ask(Work::Joints(self.conditions(settings), first..last + 1), move |answer| {
            let read: Vec<records::JointReading> = records(&answer.parts[0]).collect();
            Ok(slots.iter().map(|slot| read[(slot - first) as usize].public()).collect())
        })
    }

    /// There is at least one region and one body.
    pub fn overlaps(&mut self, settings: &Settings, regions: &[Region]) -> Result<Later<Vec<Vec<BodyId>>>> {
        self.check_probes(regions.len())?;
        let mut found = vec![Vec::new(); regions.len()];
        self.ask(
            Work::Overlaps(self.conditions(settings), regions.iter().map(Probe::of_region).collect()),
            move |answer| {
                for report in records::<Report>(&answer.parts[0]).take(answer.counters.reports as usize) {
                    found[report.slots[1] as usize].push(report.body(0));
                }
                for bodies in &mut found {
                    bodies.sort_unstable();
                    bodies.dedup();
                }
                Ok(found)
            },
        )
    }

    /// A probe is no larger than a body's state, and larger than its answer.
    pub(super) fn check_probes(&self, count: usize) -> Result<()> {
        self.jobs.encoder.capacity.check(Unit::Slots, count as u64)
    }
}
