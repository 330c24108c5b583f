//! What a feed offers to a world.

use super::{BodyDefinition, Region};

/// A body of an offer. It has room if its region is clear, and none of its rivals' is.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub body: BodyDefinition,
    pub region: Region,
    /// The earlier bodies of the offer that it would overlap.
    pub rivals: Vec<u32>,
}
