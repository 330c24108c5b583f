use super::BodyId;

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
        "too many bodies in one place around the body in slot {slot}: spread them out, or shorten the time step if \
         they are small and fast"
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
    /// The device is gone, and the world's state with it.
    #[error("the GPU device was lost")]
    DeviceLost,
    /// The device or its driver refused a command.
    #[error("the GPU refused a command: {0}")]
    Device(String),
}
