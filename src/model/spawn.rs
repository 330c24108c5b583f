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

/// One emitter's share of a spawn.
#[derive(Clone, Debug)]
pub(crate) struct Quota {
    pub emitter: u32,
    /// Its candidates that have room enter until its count reaches this. A back end counts all that it has ever let in,
    /// in 32 bits that wrap.
    pub count: u64,
    pub bodies: std::ops::Range<usize>,
}

/// The candidates of emitters whose regions lie apart. They enter in order, each into the lowest free slot.
#[derive(Debug, Default)]
pub(crate) struct Spawn {
    pub quotas: Vec<Quota>,
    pub bodies: Vec<Candidate>,
}

impl Spawn {
    /// The rivals of `bodies` count from the first of them.
    pub fn add(&mut self, emitter: u32, count: u64, mut bodies: Vec<Candidate>) {
        let first = self.bodies.len();
        bodies.iter_mut().flat_map(|body| &mut body.rivals).for_each(|rival| *rival += first as u32);
        self.bodies.append(&mut bodies);
        self.quotas.push(Quota { emitter, count, bodies: first..self.bodies.len() });
    }

    /// One thread goes through the quotas, and a query takes a workgroup.
    #[cfg(feature = "scene")]
    pub fn is_full(&self) -> bool {
        self.bodies.len().max(self.quotas.len()) >= 1 << 14
    }
}
