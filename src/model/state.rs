/// Whether a body takes part in the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyStatus {
    /// It takes part.
    Awake,
    /// It left the representable world or its motion stopped being finite. It keeps its last good state and touches
    /// nothing.
    SetAside,
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The body's origin, m.
    pub position: [f32; 3],
    /// The same point, good to a nanometre however far out it is.
    pub precise_position: [f64; 3],
    /// A unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The velocity of the centre of mass, m/s.
    pub linear_velocity: [f32; 3],
    /// The spin in world axes, rad/s.
    pub angular_velocity: [f32; 3],
    /// Whether it takes part.
    pub status: BodyStatus,
}
