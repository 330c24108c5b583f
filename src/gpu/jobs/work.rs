//! The kinds of job that the GPU is given.

use std::ops::Range;
use std::sync::Arc;

use crate::gpu::device::owned::Owned;
use crate::gpu::edits::changes::Changes;
use crate::gpu::layout::buffers::Buffer;
use crate::gpu::layout::records::{Edit, Field, PairLaw, Push, Query};
use crate::gpu::memory::features::FeaturesInUse;
use crate::gpu::pipeline::kernels::Variant;
use crate::model::{CollisionStep, Settings};

/// The world as it was when a job was asked for.
#[derive(Clone, Debug)]
pub struct Conditions {
    pub settings: Settings,
    pub features: FeaturesInUse,
    pub laws: Arc<Vec<PairLaw>>,
    /// Those that act, the water first.
    pub fields: Vec<Field>,
    pub slots: u32,
    /// False only if no body can have been edited since the last step.
    pub follows_edits: bool,
    pub part: CollisionStep,
    /// The slots, in order, of the sensors that remove what they sense.
    pub sinks: Vec<u32>,
}

/// Bodies that enter, in order, if they have room, until the count of their emitter, which wraps, reaches the quota.
#[derive(Debug)]
pub struct Spawn {
    /// The number of them.
    pub quotas: u32,
    pub bodies: Vec<Edit>,
    pub regions: Vec<Query>,
    pub rivals: Vec<u32>,
}

/// Buffers, each with one that has room for it.
pub type Copies = Arc<[(Buffer, Owned)]>;

#[derive(Debug)]
pub enum Work {
    /// With the number of slots in use, by bodies and by joints.
    Changes(Changes, [u32; 2]),
    /// Edits that stop the bodies which have reached their targets. They go with a step that is dropped.
    Stop(Changes),
    /// Bytes to put at an offset.
    Write(Buffer, u64, Vec<u8>),
    /// Fills the copies, and fills the buffers from them.
    Keep(Copies),
    PutBack(Copies),
    Spawn(Conditions, Spawn),
    Step(Conditions, Arc<[Push]>),
    /// A step of no bodies, in which every kernel runs once: some drivers compile a kernel only then.
    Rehearse(Conditions),
    /// Likewise, for one kernel.
    RehearseKernel(Conditions, Variant),
    /// Finds the contacts of the present instant, or those that the next step would use.
    Contacts {
        conditions: Conditions,
        looks_ahead: bool,
        /// Whether it brings back the lists, and not just their counts.
        reads_lists: bool,
    },
    Rays(Conditions, Vec<Query>),
    Casts(Conditions, Vec<Query>),
    /// Reads these joints.
    Joints(Conditions, Range<u32>),
    Overlaps(Conditions, Vec<Query>),
    Sums(Conditions),
    /// Copies ranges of bytes.
    Read(Vec<(Buffer, Range<u64>)>),
    /// Copies all that lasts, given the number of slots in use by bodies and by joints.
    ReadAll([u32; 2]),
}

impl Work {
    /// Whether it is a whole step, or the last part of one.
    pub fn ends_step(&self) -> bool {
        matches!(self, Self::Step(conditions, _) if conditions.part.is_last())
    }

    /// Whether it is something that the caller did to the world, which no error may undo.
    pub fn is_change(&self) -> bool {
        matches!(self, Self::Changes(..) | Self::Write(..) | Self::Keep(_) | Self::PutBack(_))
    }
}
