//! The bodies that an emitter would insert.

use super::{BodyDefinition, Region};

/// A body of a spawn. It has room if its region is clear, and none of its rivals' is.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub body: BodyDefinition,
    pub region: Region,
    /// The earlier bodies of the spawn that it would overlap.
    pub rivals: Vec<u32>,
}

/// Its bodies that have room enter in order, each into the lowest free slot, until the emitter's count reaches the
/// quota.
#[derive(Debug)]
pub(crate) struct Spawn {
    pub emitter: u32,
    /// A back end counts all that an emitter has ever let in. Both numbers wrap.
    pub quota: u32,
    pub bodies: Vec<Candidate>,
}
