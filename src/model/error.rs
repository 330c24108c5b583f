use super::{BodyId, JointId};

/// A result whose error is Jostle's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that a world or a device can refuse.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value was out of range. Nothing was changed.
    #[error("`{name}` {problem}")]
    #[non_exhaustive]
    InvalidValue {
        /// The value's name, as its builder method and the scene file spell it.
        name: &'static str,
        /// What it must be, and what it was.
        problem: String,
    },
    /// The id names a body that was removed or never existed.
    #[error("{0} is not in this world")]
    UnknownBody(BodyId),
    /// The id names a joint that was removed or never existed.
    #[error("{0} is not in this world")]
    UnknownJoint(JointId),
    /// A saved world is cut short, damaged, from a newer release, or no saved world at all.
    #[error("not a usable saved world: {0}")]
    SavedWorld(String),
    /// A file could not be read or written.
    #[error("{message}")]
    #[non_exhaustive]
    Io {
        /// The system's reason.
        kind: std::io::ErrorKind,
        /// What was being done, and what went wrong.
        message: String,
    },
    /// No usable GPU adapter was found.
    #[error("no GPU adapter: {0}")]
    NoAdapter(String),
    /// A buffer would have to be larger than the device allows. The world stays at its last complete step.
    #[error("the buffer `{buffer}` needs at least {needed_bytes} bytes, and the limit is {limit_bytes}")]
    #[non_exhaustive]
    Capacity {
        /// The buffer's name.
        buffer: &'static str,
        /// The least size that would do, in bytes.
        needed_bytes: u64,
        /// The largest size on offer, in bytes.
        limit_bytes: u64,
    },
    /// So many bodies share one place that their pairs cannot be listed. The world stays at its last complete step.
    #[error(
        "too many bodies or triangles in one place around the body in slot {slot}: spread them out, or shorten the \
         time step if they are small and fast"
    )]
    #[non_exhaustive]
    Crowded {
        /// The [slot](BodyId::slot) of a body in the crowd.
        slot: u32,
    },
    /// The device had no memory left. The world stays at its last complete step.
    #[error("out of GPU memory: the buffer `{buffer}` needs {needed_bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The buffer's name.
        buffer: &'static str,
        /// The size that was asked for, in bytes.
        needed_bytes: u64,
    },
    /// A command encoder that holds a step has not been submitted, and the call would have to wait for it.
    #[error("the command encoder that holds a step must be submitted first")]
    NotSubmitted,
    /// The call would have to wait for the GPU, which a browser does not allow. Nothing was changed.
    #[error("this call would wait for the GPU, which a browser does not allow: use its `request` or `_async` form")]
    WouldBlock,
    /// The device is gone, and the world's state with it.
    #[error("the GPU device was lost")]
    DeviceLost,
    /// The device or its driver refused a command.
    #[error("the GPU refused a command: {0}")]
    Device(String),
}
