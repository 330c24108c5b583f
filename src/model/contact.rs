use super::BodyId;

/// Where two bodies touch or nearly touch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The two bodies. The first is dynamic.
    pub bodies: [BodyId; 2],
    /// The unit normal, towards the first body.
    pub normal: [f32; 3],
    /// One to four points.
    pub points: Vec<ContactPoint>,
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// From the first body's centre of mass to the point, in world axes, m.
    pub arm: [f32; 3],
    /// The gap along the normal, m; negative where the bodies overlap.
    pub separation: f32,
}

/// How much touches in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactSummary {
    /// Pairs that are closer than 0.2% of the smaller body's least half-size.
    pub touching: u64,
    /// The deepest overlap of any pair, m.
    pub deepest_overlap: f32,
}
