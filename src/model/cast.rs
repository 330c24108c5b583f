//! Shapes that are moved along a line, to see what they meet.

use glam::DVec3;

use super::{BodyDefinition, BodyId, Ray, Region, Result, Shape, validate};

/// A sphere, box, capsule, cylinder or hull that moves along a line without turning, to be [cast](crate::World::cast_shapes).
///
/// It passes through sensors. What it overlaps at the start stops it only if it would go deeper. A cast of no length is
/// stopped by anything that it overlaps.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Cast {
    /// Where it starts.
    pub(crate) region: Region,
    pub(crate) direction: [f32; 3],
    pub(crate) length: f32,
    pub(crate) ignored: Option<BodyId>,
    /// kg.
    pub(crate) least_mass: f32,
}

impl Cast {
    /// From `position` (m) along `direction`, which need not have unit length, without end.
    pub fn new(shape: Shape, position: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Self {
        let region = Region::new(shape, position);
        Self { region, direction: direction.into(), length: f32::INFINITY, ignored: None, least_mass: 0.0 }
    }

    /// Moves the start (m), for places far out where `f32` is too coarse.
    pub fn with_precise_position(self, position: impl Into<[f64; 3]>) -> Self {
        Self { region: self.region.with_precise_position(position), ..self }
    }

    /// Turns the shape by a quaternion `[x, y, z, w]`.
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { region: self.region.with_rotation(rotation), ..self }
    }

    /// Ends the cast after this many metres.
    pub fn with_length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Looks in this numbered world. The default is 0.
    pub fn with_world(self, world: u32) -> Self {
        Self { region: self.region.with_world(world), ..self }
    }

    /// Sees only bodies in one of these collision groups, a bit for each.
    pub fn with_groups(self, groups: u32) -> Self {
        Self { region: self.region.with_groups(groups), ..self }
    }

    /// Passes through this body, such as the one that the shape stands for.
    pub fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: Some(body), ..self }
    }

    /// Passes through the dynamic bodies that are lighter than `mass`, kg.
    pub fn ignoring_lighter_than(self, mass: f32) -> Self {
        Self { least_mass: mass, ..self }
    }

    pub(crate) fn admits(&self, id: BodyId, body: &BodyDefinition) -> bool {
        self.region.filter.admits(body) && self.ignored != Some(id) && body.mass() as f32 >= self.least_mass
    }

    /// With a unit direction, and no longer than the world is wide.
    pub(crate) fn checked(&self) -> Result<Self> {
        self.region.validate()?;
        validate::number("least_mass", self.least_mass, 0.0..=f64::INFINITY)?;
        let Ray { direction, length, .. } = Ray::new([0.0; 3], self.direction).with_length(self.length).checked()?;
        Ok(Self { direction, length, ..self.clone() })
    }

    /// `point` is measured from the start, and `gap` is the one at which it stopped.
    pub(crate) fn hit(
        &self,
        body: BodyId,
        part: Option<u32>,
        distance: f64,
        point: DVec3,
        normal: [f32; 3],
        gap: f64,
    ) -> CastHit {
        let point = (self.region.pose().position + point).as_vec3().into();
        let overlap = if distance == 0.0 { (-gap).max(0.0) as f32 } else { 0.0 };
        CastHit { body, part, distance: distance as f32, point, normal, overlap }
    }
}

/// The first thing that a [`Cast`] meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The body.
    pub body: BodyId,
    /// As a [ray's](crate::RayHit::part).
    pub part: Option<u32>,
    /// How far the shape had moved, m.
    pub distance: f32,
    /// Where they touch, m. Between flat sides, it is any point that does.
    pub point: [f32; 3],
    /// The unit normal there, towards the shape.
    pub normal: [f32; 3],
    /// How deep the shape was in the body at the start, along the normal, m.
    pub overlap: f32,
}
