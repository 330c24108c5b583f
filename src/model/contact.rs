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

/// That of the deepest point, m.
pub(crate) fn least_gap(points: &[ContactPoint]) -> f32 {
    points.iter().map(|point| point.separation).fold(f32::INFINITY, f32::min)
}

/// A contact and its force. See [`World::read_contact_loads`](crate::World::read_contact_loads).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactLoad {
    /// The lower id first.
    pub bodies: [BodyId; 2],
    /// The middle of where they touch, m.
    pub point: [f64; 3],
    /// The unit normal, towards the first body.
    pub normal: [f32; 3],
    /// At its deepest, m; negative across a gap.
    pub overlap: f32,
    /// On the first body at the end of the last step, N. The impulses of bounces are not in it.
    pub force: [f32; 3],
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
