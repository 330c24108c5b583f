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

/// Its bodies that have room enter in order, each into the lowest free slot, until the feed's count reaches the quota.
#[derive(Debug)]
pub(crate) struct Offer {
    pub feed: u32,
    /// A back end counts all that a feed has ever let in. Both numbers wrap.
    pub quota: u32,
    pub bodies: Vec<Candidate>,
}
