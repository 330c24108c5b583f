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

/// Names one joint of one [`World`](crate::World). The id of a removed joint never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl JointId {
    /// The joint's index in the [control buffers](crate::interop). It passes to a new joint once this one is removed.
    pub fn slot(self) -> u32 {
        self.slot
    }
}

impl fmt::Display for JointId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "joint {} (generation {})", self.slot, self.generation)
    }
}

/// Lets an id be kept beside a saved world, or in a program that knows only numbers.
macro_rules! as_bits {
    ($($id:ty),*) => {$(
        impl $id {
            /// The id as one number, which stays good when the world is saved and resumed.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation) << 32 | u64::from(self.slot)
            }

            /// The id that gave these bits.
            pub fn from_bits(bits: u64) -> Self {
                Self { slot: bits as u32, generation: (bits >> 32) as u32 }
            }
        }
    )*};
}
as_bits!(BodyId, JointId);
