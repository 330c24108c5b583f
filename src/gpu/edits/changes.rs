//! A batch of changes to a world, which is one job and one compute pass however its parts depend on each other.

use std::collections::HashSet;

use crate::gpu::layout::buffers::Buffer;
use crate::gpu::layout::records::{Edit, Field, JointEdit, Query, Round};
use crate::gpu::pipeline::kernels::Kernel;
use crate::model::Periods;

/// The most edits of one kind in a batch.
const MOST_EDITS: u64 = 32_768;
const MOST_ROUNDS: u64 = 4096;
const MOST_FIELDS: u64 = 1024;
/// Each body looks at every blast of a round.
const BLASTS_IN_A_ROUND: usize = 1024;

#[derive(Debug, Default)]
pub struct Changes {
    /// Bytes for the buffer of geometry, and their offsets. No edit before them reads these records, so they go first.
    pub geometry: Vec<(u64, Vec<u8>)>,
    pub edits: Vec<Edit>,
    pub joint_edits: Vec<JointEdit>,
    pub blasts: Vec<Query>,
    pub fields: Vec<Field>,
    /// Each is a dispatch over a range of one of those lists. Edits are sorted by slot within it.
    pub rounds: Vec<(Kernel, Round)>,
    pub periods: Periods,
    /// Where the rounds begin that are still open. They will run in the order of the lists.
    open: [usize; 3],
    /// The bodies that open joint edits anchor to, at the poses that they have now.
    anchored: HashSet<u32>,
}

impl Changes {
    pub fn new(periods: Periods) -> Self {
        Self { periods, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.lengths() == [0; 3] && self.rounds.is_empty() && self.geometry.is_empty()
    }

    /// Whether one more change might not fit in buffers of so many bytes.
    pub fn is_full(&self, buffer_limit: u64) -> bool {
        let has_most =
            |buffer: Buffer, count: usize, most: u64| count as u64 >= most.min(buffer_limit / buffer.stride());
        has_most(Buffer::Edits, self.edits.len(), MOST_EDITS)
            || has_most(Buffer::JointEdits, self.joint_edits.len(), MOST_EDITS)
            || has_most(Buffer::Queries, self.blasts.len(), MOST_EDITS)
            || has_most(Buffer::Fields, self.fields.len(), MOST_FIELDS)
            || has_most(Buffer::BatchRound, self.rounds.len() + 8, MOST_ROUNDS)
    }

    fn lengths(&self) -> [usize; 3] {
        [self.edits.len(), self.joint_edits.len(), self.blasts.len()]
    }

    pub fn write_geometry(&mut self, offset: u64, bytes: &[u8]) {
        match self.geometry.last_mut().filter(|(first, earlier)| first + earlier.len() as u64 == offset) {
            Some((_, earlier)) => earlier.extend_from_slice(bytes),
            None => self.geometry.push((offset, bytes.to_vec())),
        }
    }

    /// `places` says whether it gives the body a new pose.
    pub fn edit(&mut self, edit: Edit, places: bool) {
        if self.blasts.len() > self.open[2] || (places && self.anchored.contains(&edit.slot)) {
            self.close_rounds();
        }
        self.edits.push(edit);
    }

    pub fn edit_joint(&mut self, edit: JointEdit, anchors: bool) {
        if anchors {
            self.anchored.extend(edit.joint.slots);
        }
        self.joint_edits.push(edit);
    }

    /// Those that follow the first of a run share its round.
    pub fn place(&mut self, edit: JointEdit, is_first: bool) {
        self.close_rounds();
        let start = self.rounds.pop_if(|round| round.0 == Kernel::PlaceJoints && !is_first).map(|round| round.1.start);
        let count = self.joint_edits.len() as u32;
        self.joint_edits.push(edit);
        self.open[1] += 1;
        self.rounds
            .push((Kernel::PlaceJoints, Round { start: start.unwrap_or(count), end: count + 1, padding: [0; 2] }));
    }

    pub fn blast(&mut self, blast: Query) {
        if self.blasts.len() - self.open[2] == BLASTS_IN_A_ROUND {
            self.close_rounds();
        }
        self.blasts.push(blast);
    }

    /// Fields that follow each other share a round.
    pub fn disturb(&mut self, field: Field) {
        self.close_rounds();
        let start = self.rounds.pop_if(|round| round.0 == Kernel::Disturb).map(|round| round.1.start);
        let count = self.fields.len() as u32;
        self.fields.push(field);
        self.rounds.push((Kernel::Disturb, Round { start: start.unwrap_or(count), end: count + 1, padding: [0; 2] }));
    }

    /// A round with no blast in it wakes every body.
    pub fn wake_all(&mut self) {
        self.close_rounds();
        self.rounds.push((Kernel::Blast, Round::default()));
    }

    /// Brings every body in between the periodic sides.
    pub fn wrap(&mut self) {
        self.close_rounds();
        self.rounds.push((Kernel::Wrap, Round::default()));
    }

    pub fn close_rounds(&mut self) {
        let [edits, joint_edits, _] = self.open;
        if !self.edits[edits..].is_sorted_by_key(|edit| edit.slot) {
            self.edits[edits..].sort_by_cached_key(|edit| edit.slot);
        }
        self.joint_edits[joint_edits..].sort_by_cached_key(|edit| edit.slot);
        let ends = self.lengths();
        for (index, kernel) in [Kernel::Edit, Kernel::JointEdit, Kernel::Blast].into_iter().enumerate() {
            let round = Round { start: self.open[index] as u32, end: ends[index] as u32, padding: [0; 2] };
            self.rounds.extend((round.end > round.start).then_some((kernel, round)));
        }
        (self.open, self.anchored) = (ends, HashSet::new());
    }
}

#[test]
fn resetting_many_jointed_worlds_takes_one_job_of_two_rounds() -> crate::Result<()> {
    use crate::{BodyDefinition, Gpu, JointDefinition, Settings, Shape, World};
    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    for number in 0..700 {
        let ball = |x: f32| BodyDefinition::dynamic(Shape::sphere(0.1)).with_position([x, 0.0, 0.0]).with_world(number);
        let bodies = [world.insert(ball(0.0))?, world.insert(ball(1.0))?];
        world.insert_joint(JointDefinition::ball(bodies, [0.5, 0.0, 0.0]))?;
    }
    world.wait()?;
    (0..700).try_for_each(|number| world.reset_world(number))?;
    world.backend.on_gpu(|world| {
        world.changes.close_rounds();
        assert_eq!((world.jobs.lock().len(), world.changes.rounds.len(), world.changes.edits.len()), (0, 2, 1400));
        Ok(())
    })
}
