//! Questions about what is where, and their answers.

use glam::{DVec3, Quat};

use super::{BodyDefinition, BodyId, Pose, Result, Shape, validate};

/// The bodies that a question or a blast is about. Sensors never are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Filter {
    pub world: u32,
    pub groups: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { world: 0, groups: u32::MAX }
    }
}

impl Filter {
    pub fn admits(&self, body: &BodyDefinition) -> bool {
        body.world == self.world && (body.groups & self.groups != 0 || self.groups == u32::MAX) && !body.is_sensor
    }
}

/// A half line, to be [cast](crate::World::cast_rays). It passes through sensors, and out of a shape that it starts in.
///
/// In periodic space it crosses the sides, for up to 16 periods, and a hit's point is where the body is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    pub(crate) origin: DVec3,
    pub(crate) direction: [f32; 3],
    pub(crate) length: f32,
    pub(crate) filter: Filter,
}

impl Ray {
    /// From `origin` (m) along `direction`, which need not have unit length, without end.
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Self {
        let origin = origin.into().map(f64::from).into();
        Self { origin, direction: direction.into(), length: f32::INFINITY, filter: Filter::default() }
    }

    /// Moves the origin (m), for places far out where `f32` is too coarse.
    pub fn with_precise_origin(self, origin: impl Into<[f64; 3]>) -> Self {
        Self { origin: origin.into().into(), ..self }
    }

    /// Ends the ray after this many metres.
    pub fn with_length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Looks in this numbered world. The default is 0.
    pub fn with_world(mut self, world: u32) -> Self {
        self.filter.world = world;
        self
    }

    /// Sees only bodies in one of these collision groups, a bit for each.
    pub fn with_groups(mut self, groups: u32) -> Self {
        self.filter.groups = groups;
        self
    }

    pub(crate) fn hit(&self, body: BodyId, part: Option<u32>, distance: f64, normal: [f32; 3]) -> RayHit {
        let point = self.origin + distance * glam::Vec3::from(self.direction).as_dvec3();
        RayHit { body, part, distance: distance as f32, point: point.as_vec3().into(), normal }
    }

    /// With a unit direction, and no longer than the world is wide.
    pub(crate) fn checked(&self) -> Result<Self> {
        validate::vector("origin", self.origin.into(), validate::POSITION)?;
        validate::number("length", self.length, 0.0..=f64::INFINITY)?;
        let direction = validate::direction("direction", self.direction)?.as_vec3().into();
        Ok(Self { direction, length: self.length.min(4.0 * super::tuning::WORLD_LIMIT as f32), ..*self })
    }
}

/// The first thing that a [`Ray`] meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body.
    pub body: BodyId,
    /// The index among a mesh's [triangles](crate::Mesh::triangles), a dynamic mesh's [pieces](crate::Mesh::pieces) or a
    /// compound's [parts](crate::Compound::parts). A heightfield has two triangles in each cell, row by row. A convex
    /// shape has none.
    pub part: Option<u32>,
    /// From the ray's origin, m.
    pub distance: f32,
    /// m.
    pub point: [f32; 3],
    /// The unit normal of the surface there, on the ray's side.
    pub normal: [f32; 3],
}

/// A sphere, box, capsule, cylinder or hull in space, to be [searched](crate::World::find_overlaps) for bodies.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Region {
    pub(crate) shape: Shape,
    pub(crate) position: DVec3,
    pub(crate) rotation: [f32; 4],
    pub(crate) filter: Filter,
}

impl Region {
    /// A shape with its origin at `position`, m.
    pub fn new(shape: Shape, position: impl Into<[f32; 3]>) -> Self {
        let position = position.into().map(f64::from).into();
        Self { shape, position, rotation: [0.0, 0.0, 0.0, 1.0], filter: Filter::default() }
    }

    /// Moves the origin (m), for places far out where `f32` is too coarse.
    pub fn with_precise_position(self, position: impl Into<[f64; 3]>) -> Self {
        Self { position: position.into().into(), ..self }
    }

    /// Turns the shape by a quaternion `[x, y, z, w]`.
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Looks in this numbered world. The default is 0.
    pub fn with_world(mut self, world: u32) -> Self {
        self.filter.world = world;
        self
    }

    /// Sees only bodies in one of these collision groups, a bit for each.
    pub fn with_groups(mut self, groups: u32) -> Self {
        self.filter.groups = groups;
        self
    }

    /// Of its centre of mass and principal axes.
    pub(crate) fn pose(&self) -> Pose {
        let pose = Pose { position: self.position, rotation: Quat::from_array(self.rotation).as_dquat().normalize() };
        self.shape.principal_pose().map_or(pose, |principal| pose.of(&principal))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.shape.is_surface() || matches!(self.shape, Shape::Compound(_)) {
            return Err(validate::invalid(
                "shape",
                "of a region or a cast must be convex: a sphere, box, capsule, cylinder or hull",
            ));
        }
        self.shape.validate()?;
        validate::vector("position", self.position.into(), validate::POSITION)?;
        validate::rotation(self.rotation)
    }
}

/// Sums over the dynamic bodies that take part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// How many of them are awake.
    pub awake: u32,
    /// kg.
    pub mass: f64,
    /// Of translation and rotation, J.
    pub kinetic_energy: f64,
    /// In gravity, zero at the origin, J.
    pub potential_energy: f64,
    /// kg m/s.
    pub momentum: [f64; 3],
    /// About the origin, kg m²/s.
    pub angular_momentum: [f64; 3],
}
