//! Reading bodies, joints and contacts. Each read is one call, which gives a [`Pending`] answer.

use std::ops::Range;

use super::{Backend, Snapshot, World};
use crate::gpu::Pending;
use crate::model::trace::{Trace, TracedContact};
use crate::model::{BodyId, BodyState, Contact, ContactSummary, JointId, JointReading, RawState, Result, Totals};

/// To copy so many slots too many costs no more than to begin another copy.
const SLOTS_TO_A_COPY: u32 = 64;

fn runs_of(ids: &[BodyId]) -> Vec<Range<u32>> {
    let mut slots: Vec<_> = ids.iter().map(|id| id.slot).collect();
    slots.sort_unstable();
    let runs = slots.chunk_by(|one, next| next - one <= SLOTS_TO_A_COPY);
    runs.map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

impl World {
    /// What `pick` makes of each of these bodies, which are all in the world.
    fn read_each<T: 'static>(
        &mut self,
        ids: Vec<BodyId>,
        pick: impl Fn(BodyId, BodyState) -> T + Send + Sync + 'static,
    ) -> Pending<Vec<T>> {
        let off_centre =
            |(index, &id): (usize, &BodyId)| Some((index, self.definition(id).ok()?.shape.principal_pose()?));
        let principals: Vec<_> = ids.iter().enumerate().filter_map(off_centre).collect();
        let runs = runs_of(&ids);
        let read = move |raw: &dyn Fn(u32) -> RawState| {
            let mut principals = principals.into_iter().peekable();
            let picked = |(index, id): (usize, BodyId)| {
                let principal = principals.next_if(|(own, _)| *own == index).map(|(_, principal)| principal);
                pick(id, raw(id.slot).public(principal))
            };
            ids.into_iter().enumerate().map(picked).collect()
        };
        match &mut self.backend {
            _ if runs.is_empty() => Pending::ready(Ok(Vec::new())),
            Backend::Gpu(world) => world.states(runs, read),
            Backend::Cpu(world) => Pending::ready(Ok(read(&|slot| world.state(slot)))),
        }
    }

    /// The state of every body.
    pub fn read_states(&mut self) -> Pending<Snapshot> {
        let (step, time, ids) = (self.steps(), self.time(), self.bodies().map(|(id, _)| id).collect());
        self.read_each(ids, |id, state| (id, state)).and_then(move |states| Ok(Snapshot { step, time, states }))
    }

    /// Something of the states of some bodies, in the order of `ids`, at a cost in proportion to their number. With
    /// many it is far faster than a [`Snapshot`], as the result is the only copy on the host.
    ///
    /// ```
    /// # use jostle::*;
    /// # let mut world = World::reference(Settings::default())?;
    /// let ball = world.insert(BodyDefinition::dynamic(Shape::sphere(0.1)).with_position([0.0, 2.0, 0.0]))?;
    /// assert_eq!(world.read_column(&[ball], |state| state.position[1]).wait()?, [2.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn read_column<T: 'static>(
        &mut self,
        ids: &[BodyId],
        pick: impl Fn(&BodyState) -> T + Send + Sync + 'static,
    ) -> Pending<Vec<T>> {
        Pending::asking(|| {
            ids.iter().try_for_each(|&id| self.definition(id).map(drop))?;
            Ok(self.read_each(ids.to_vec(), move |_, state| pick(&state)))
        })
    }

    /// The state of one body.
    pub fn read_state(&mut self, id: BodyId) -> Pending<BodyState> {
        self.read_column(&[id], |state| *state).and_then(|states| Ok(states[0]))
    }

    /// How each of these joints stands, and what it carries.
    pub fn read_joints(&mut self, ids: &[JointId]) -> Pending<Vec<JointReading>> {
        Pending::asking(|| {
            let slots = ids.iter().map(|&id| self.joint_definition(id).map(|_| id.slot)).collect::<Result<Vec<_>>>()?;
            Ok(match &mut self.backend {
                _ if slots.is_empty() => Pending::ready(Ok(Vec::new())),
                Backend::Gpu(world) => world.joint_readings(&self.settings, slots),
                Backend::Cpu(world) => {
                    Pending::ready(Ok(slots.into_iter().map(|slot| world.joint_reading(slot)).collect()))
                }
            })
        })
    }

    /// The same for one joint.
    pub fn read_joint(&mut self, id: JointId) -> Pending<JointReading> {
        self.read_joints(&[id]).and_then(|readings| Ok(readings[0]))
    }

    /// The totals of energy and momentum.
    pub fn read_totals(&mut self) -> Pending<Totals> {
        match &mut self.backend {
            Backend::Gpu(world) => world.totals(&self.settings),
            Backend::Cpu(world) => Pending::ready(Ok(world.totals(&self.settings))),
        }
    }

    /// How many pairs touch, and how deeply.
    pub fn read_contact_summary(&mut self) -> Pending<ContactSummary> {
        match &mut self.backend {
            Backend::Gpu(world) => world.contact_summary(&self.settings),
            Backend::Cpu(world) => Pending::ready(world.contact_summary()),
        }
    }

    /// Every pair that touches, or is within 2% of the smaller body's size of it; a mesh or a compound has a contact
    /// for each triangle or part. It copies all of the GPU's lists: [events](Self::take_events) cost far less.
    pub fn read_contacts(&mut self) -> Pending<Vec<Contact>> {
        let contact = |TracedContact { bodies, normal, points, .. }| Contact { bodies, normal, points };
        self.read_trace(false).and_then(move |trace| Ok(trace.contacts.into_iter().map(contact).collect()))
    }

    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub(crate) fn read_trace(&mut self, looks_ahead: bool) -> Pending<Trace> {
        match &mut self.backend {
            Backend::Gpu(world) => world.trace(&self.settings, looks_ahead),
            Backend::Cpu(world) => Pending::ready(world.trace(looks_ahead.then_some(&self.settings))),
        }
    }
}
