//! Questions to the world. Each has a form that waits for the GPU and a form that does not.

use std::ops::Range;

use super::{Backend, Snapshot, World};
use crate::gpu::{GpuWorld, Later};
use crate::model::{
    BodyId, BodyState, Cast, CastHit, Contact, ContactSummary, JointId, JointReading, RawState, Ray, RayHit, Region,
    Result, Totals, validate,
};
use crate::trace::{Trace, TracedContact};

/// An answer that is on its way from the GPU. It is about the world as it was, after every step and change so far, when
/// the question was asked. Hand it to [`World::poll`] once a frame, or to [`World::wait_for`].
#[must_use]
pub struct Pending<T>(pub(super) Later<T>);

impl<T> std::fmt::Debug for Pending<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pending").finish_non_exhaustive()
    }
}

impl World {
    /// The answer, if it has arrived. It does not wait, and gives each answer once.
    pub fn poll<T: 'static>(&mut self, pending: &mut Pending<T>) -> Result<Option<T>> {
        self.backend.on_gpu(GpuWorld::poll)?;
        pending.0.take()
    }

    /// Waits for the answer.
    pub fn wait_for<T: 'static>(&mut self, mut pending: Pending<T>) -> Result<T> {
        self.wait()?;
        pending.0.take()?.ok_or_else(|| validate::invalid("pending", "is another world's"))
    }

    /// As [`wait_for`](Self::wait_for), [for a browser](crate).
    pub async fn wait_for_async<T: 'static>(&mut self, pending: Pending<T>) -> Result<T> {
        self.wait_async().await.and_then(|()| self.wait_for(pending))
    }

    pub(crate) async fn answer_async<T: 'static>(
        &mut self,
        ask: impl FnOnce(&mut Self) -> Result<Pending<T>>,
    ) -> Result<T> {
        let pending = ask(self)?;
        self.wait_for_async(pending).await
    }

    /// Asks a question and waits for the answer.
    pub(super) fn answer<T: 'static>(&mut self, ask: impl FnOnce(&mut Self) -> Result<Pending<T>>) -> Result<T> {
        let pending = ask(self)?;
        self.wait_for(pending)
    }

    /// `ids` are in order, and `runs` are slots that include theirs.
    fn request_runs(&mut self, ids: Vec<BodyId>, runs: Vec<Range<u32>>) -> Result<Pending<Snapshot>> {
        let off_centre = |&id: &BodyId| Some((id, self.definition(id).ok()?.shape.principal_pose()?));
        let mut principals = ids.iter().filter_map(off_centre).collect::<Vec<_>>().into_iter().peekable();
        let (step, time, slots) = (self.steps(), self.time(), runs.clone().into_iter().flatten());
        let snapshot = move |raw: &mut dyn Iterator<Item = RawState>| {
            let (mut read, mut states) = (slots.zip(raw), Vec::with_capacity(ids.len()));
            for id in ids {
                let principal = principals.next_if(|(own, _)| *own == id).map(|(_, principal)| principal);
                states.extend(read.find(|(slot, _)| *slot == id.slot).map(|(_, raw)| (id, raw.public(principal))));
            }
            Snapshot { step, time, states }
        };
        Ok(Pending(match &mut self.backend {
            Backend::Gpu(world) => world.states(&runs, snapshot)?,
            Backend::Cpu(world) => {
                Later::Ready(snapshot(&mut runs.into_iter().flatten().map(|slot| world.state(slot))))
            }
        }))
    }

    /// Asks for the state of every body.
    pub fn request_states(&mut self) -> Result<Pending<Snapshot>> {
        let ids: Vec<_> = self.bodies().map(|(id, _)| id).collect();
        let runs = ids.last().map(|last| 0..last.slot + 1).into_iter().collect();
        self.request_runs(ids, runs)
    }

    /// Asks for the states of some bodies, at a cost in proportion to their number.
    pub fn request_states_of(&mut self, ids: impl IntoIterator<Item = BodyId>) -> Result<Pending<Snapshot>> {
        let mut ids = ids.into_iter().map(|id| self.definition(id).map(|_| id)).collect::<Result<Vec<_>>>()?;
        ids.sort_unstable();
        ids.dedup();
        // One copy of a few slots too many costs less than two copies.
        let runs = ids.chunk_by(|one, next| next.slot - one.slot <= 8);
        let runs = runs.map(|run| run[0].slot..run[run.len() - 1].slot + 1).collect();
        self.request_runs(ids, runs)
    }

    /// The state of every body. It waits for the GPU.
    pub fn read_states(&mut self) -> Result<Snapshot> {
        self.answer(Self::request_states)
    }

    /// The state of one body. It waits for the GPU.
    pub fn read_state(&mut self, id: BodyId) -> Result<BodyState> {
        self.answer(|world| world.request_states_of([id]))?.get(id).copied()
    }

    #[cfg(feature = "viewer")]
    pub(crate) async fn read_state_async(&mut self, id: BodyId) -> Result<BodyState> {
        self.answer_async(|world| world.request_states_of([id])).await?.get(id).copied()
    }

    /// Asks what each ray meets first. A batch sorts the bodies into a grid once, so gather rays into few batches.
    pub fn request_rays(&mut self, rays: &[Ray]) -> Result<Pending<Vec<Option<RayHit>>>> {
        let rays = rays.iter().map(Ray::checked).collect::<Result<Vec<_>>>()?;
        let is_trivial = rays.is_empty() || self.is_empty();
        Ok(Pending(match &mut self.backend {
            _ if is_trivial => Later::Ready(vec![None; rays.len()]),
            Backend::Gpu(world) => world.rays(&self.settings, rays)?,
            Backend::Cpu(world) => Later::Ready(rays.iter().map(|ray| world.cast(ray)).collect()),
        }))
    }

    /// What each ray meets first. It waits for the GPU.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.answer(|world| world.request_rays(rays))
    }

    /// Asks what each shape meets first as it moves. As with rays, gather them into few batches.
    pub fn request_casts(&mut self, casts: &[Cast]) -> Result<Pending<Vec<Option<CastHit>>>> {
        let checked =
            |cast: &Cast| Ok(Cast { ignored: cast.ignored.filter(|&id| self.contains(id)), ..cast.checked()? });
        let casts = casts.iter().map(checked).collect::<Result<Vec<_>>>()?;
        let is_trivial = casts.is_empty() || self.is_empty();
        Ok(Pending(match &mut self.backend {
            _ if is_trivial => Later::Ready(vec![None; casts.len()]),
            Backend::Gpu(world) => world.casts(&self.settings, casts)?,
            Backend::Cpu(world) => Later::Ready(casts.iter().map(|cast| world.cast_shape(cast)).collect()),
        }))
    }

    /// What each shape meets first as it moves. It waits for the GPU.
    pub fn cast_shapes(&mut self, casts: &[Cast]) -> Result<Vec<Option<CastHit>>> {
        self.answer(|world| world.request_casts(casts))
    }

    /// Asks how each of these joints stands, and what it carries.
    pub fn request_joints(&mut self, ids: &[JointId]) -> Result<Pending<Vec<JointReading>>> {
        let slots = ids.iter().map(|&id| self.joint_definition(id).map(|_| id.slot)).collect::<Result<Vec<_>>>()?;
        Ok(Pending(match &mut self.backend {
            _ if slots.is_empty() => Later::Ready(Vec::new()),
            Backend::Gpu(world) => world.joint_readings(&self.settings, slots)?,
            Backend::Cpu(world) => Later::Ready(slots.into_iter().map(|slot| world.joint_reading(slot)).collect()),
        }))
    }

    /// How each of these joints stands, and what it carries. It waits for the GPU.
    pub fn read_joints(&mut self, ids: &[JointId]) -> Result<Vec<JointReading>> {
        self.answer(|world| world.request_joints(ids))
    }

    /// How one joint stands, and what it carries. It waits for the GPU.
    pub fn read_joint(&mut self, id: JointId) -> Result<JointReading> {
        Ok(self.read_joints(&[id])?[0])
    }

    /// Asks which bodies overlap each region, by their true shapes. Each list is in order, and has no sensors.
    pub fn request_overlaps(&mut self, regions: &[Region]) -> Result<Pending<Vec<Vec<BodyId>>>> {
        regions.iter().try_for_each(Region::validate)?;
        let is_trivial = regions.is_empty() || self.is_empty();
        Ok(Pending(match &mut self.backend {
            _ if is_trivial => Later::Ready(vec![Vec::new(); regions.len()]),
            Backend::Gpu(world) => world.overlaps(&self.settings, regions)?,
            Backend::Cpu(world) => Later::Ready(regions.iter().map(|region| world.overlaps(region)).collect()),
        }))
    }

    /// The bodies that overlap each region. It waits for the GPU.
    pub fn find_overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<BodyId>>> {
        self.answer(|world| world.request_overlaps(regions))
    }

    /// Asks for the totals of energy and momentum.
    pub fn request_totals(&mut self) -> Result<Pending<Totals>> {
        Ok(Pending(match &mut self.backend {
            Backend::Gpu(world) => world.totals(&self.settings)?,
            Backend::Cpu(world) => Later::Ready(world.totals(&self.settings)),
        }))
    }

    /// The totals of energy and momentum. It waits for the GPU.
    pub fn read_totals(&mut self) -> Result<Totals> {
        self.answer(Self::request_totals)
    }

    /// Asks how many pairs touch, and how deeply.
    pub fn request_contact_summary(&mut self) -> Result<Pending<ContactSummary>> {
        Ok(Pending(match &mut self.backend {
            Backend::Gpu(world) => world.contact_summary(&self.settings)?,
            Backend::Cpu(world) => Later::Ready(world.contact_summary()?),
        }))
    }

    /// How many pairs touch now, and how deeply. It waits for the GPU.
    pub fn read_contact_summary(&mut self) -> Result<ContactSummary> {
        self.answer(Self::request_contact_summary)
    }

    /// Asks for every pair that touches, or is within 2% of the smaller body's size of it; a mesh or a compound has a
    /// contact for each triangle or part. It copies all of the GPU's lists: [events](Self::take_events) cost far less.
    pub fn request_contacts(&mut self) -> Result<Pending<Vec<Contact>>> {
        let contact = |TracedContact { bodies, normal, points, .. }| Contact { bodies, normal, points };
        Ok(Pending(self.request_trace(false)?.0.map(move |trace| trace.contacts.into_iter().map(contact).collect())))
    }

    /// Every [pair that touches](Self::request_contacts) now. It waits for the GPU.
    pub fn read_contacts(&mut self) -> Result<Vec<Contact>> {
        self.answer(Self::request_contacts)
    }

    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub(crate) fn request_trace(&mut self, looks_ahead: bool) -> Result<Pending<Trace>> {
        Ok(Pending(match &mut self.backend {
            Backend::Gpu(world) => world.trace(&self.settings, looks_ahead)?,
            Backend::Cpu(world) => Later::Ready(world.trace(looks_ahead.then_some(&self.settings))?),
        }))
    }
}
