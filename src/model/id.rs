use std::fmt;

/// Names one body of one [`World`](crate::World). The id of a removed body never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// The body's index in the pose buffer. It never changes, and passes to a new body once this one is removed.
    pub fn slot(self) -> u32 {
        self.slot
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "body {} (generation {})", self.slot, self.generation)
    }
}
