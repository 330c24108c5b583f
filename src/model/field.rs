//! Wind, water and blasts: forces that act on every dynamic body in a place.

use glam::{DVec3, Vec3};

use super::{BodyDefinition, Pose, Region, Result, Shape, Up, validate};

/// What a [`Field`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldKind {
    /// Buoyancy and drag, below a level.
    Water,
    /// Drag, on whatever is not under water.
    Wind,
    /// One push, away from a point.
    Blast,
}

/// Acts on the dynamic bodies of a [world](crate::World::add_field). No body shields another from it.
///
/// ```
/// use jostle::{Field, Shape};
/// let pool = Field::water(1.0).with_region(Shape::cuboid([5.0, 1.0, 2.0]), [0.0; 3]);
/// let gust = Field::wind([12.0, 0.0, 0.0]).with_times(2.0, 3.5);
/// assert_eq!((pool.level(), gust.level()), (Some(1.0), None));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Field {
    pub(crate) kind: FieldKind,
    pub(crate) velocity: [f32; 3],
    pub(crate) density: f32,
    pub(crate) drag: f32,
    pub(crate) level: f64,
    pub(crate) impulse: f32,
    /// A blast's is the ball that it reaches.
    pub(crate) region: Option<Region>,
    pub(crate) world: Option<u32>,
    pub(crate) groups: u32,
    /// s.
    pub(crate) times: [f64; 2],
}

impl Field {
    /// The most fields in a world.
    pub const MAX_FIELDS: usize = 256;

    fn new(kind: FieldKind, density: f32) -> Self {
        let (velocity, level, impulse, region, world) = Default::default();
        let times = [0.0, f64::INFINITY];
        Self { kind, velocity, density, drag: 0.5, level, impulse, region, world, groups: u32::MAX, times }
    }

    /// Air of 1.2 kg/m³ that moves at `velocity`, m/s. Still air is a wind of zero.
    pub fn wind(velocity: impl Into<[f32; 3]>) -> Self {
        Self::new(FieldKind::Wind, 1.2).with_velocity(velocity)
    }

    /// Still water of 1000 kg/m³, up to `level` along the [axis that is up](crate::Settings::with_up), m.
    pub fn water(level: f64) -> Self {
        Self { level, ..Self::new(FieldKind::Water, 1000.0) }
    }

    /// Pushes each body once, away from `position` (m), by `impulse` N s for each m² that faces it. That falls evenly to
    /// nothing at `radius` (m). It goes off in the next step, or at its [start](Self::with_times).
    pub fn blast(position: impl Into<[f32; 3]>, radius: f32, impulse: f32) -> Self {
        Self { impulse, ..Self::new(FieldKind::Blast, 0.0) }.with_region(Shape::sphere(radius), position)
    }

    /// Of the air or the water, m/s.
    pub fn with_velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Of the air or the water, kg/m³.
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The coefficient of drag, on the area that faces the flow. The default is 0.5.
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Acts only on the bodies whose centres of mass are in a sphere, box, capsule or cylinder at `position`, m. Water
    /// also acts on those that float above it.
    pub fn with_region(self, shape: Shape, position: impl Into<[f32; 3]>) -> Self {
        Self { region: Some(Region::new(shape, position)), ..self }
    }

    /// Moves its region, or a blast's centre (m), for places far out where `f32` is too coarse.
    pub fn with_precise_position(self, position: impl Into<[f64; 3]>) -> Self {
        Self { region: self.region.map(|region| region.with_precise_position(position)), ..self }
    }

    /// Turns its region by a quaternion `[x, y, z, w]`.
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { region: self.region.map(|region| region.with_rotation(rotation)), ..self }
    }

    /// Acts from `start` until `stop` in the [world's time](crate::World::time), s. Each is taken at the nearest step.
    pub fn with_times(self, start: f64, stop: f64) -> Self {
        Self { times: [start, stop], ..self }
    }

    /// Acts in this numbered world alone. By default it acts in all.
    pub fn with_world(self, world: u32) -> Self {
        Self { world: Some(world), ..self }
    }

    /// Acts only on bodies in one of these collision groups, a bit for each.
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// What it is.
    pub fn kind(&self) -> FieldKind {
        self.kind
    }

    /// Of the air or the water, m/s.
    pub fn velocity(&self) -> [f32; 3] {
        self.velocity
    }

    /// Water's level, m.
    pub fn level(&self) -> Option<f64> {
        (self.kind == FieldKind::Water).then_some(self.level)
    }

    /// Its region's shape, position (m) and rotation, if it has one. A blast's is the ball that it reaches.
    pub fn region(&self) -> Option<(&Shape, [f64; 3], [f32; 4])> {
        self.region.as_ref().map(|region| (&region.shape, region.position.into(), region.rotation))
    }

    /// When it starts and stops, s.
    pub fn times(&self) -> [f64; 2] {
        self.times
    }

    /// Whether wind or water acts at a time, s.
    pub fn acts_at(&self, time: f64) -> bool {
        self.kind != FieldKind::Blast && self.times[0] < time && time <= self.times[1]
    }

    /// Checks every value, as adding it to a world would.
    pub fn validate(&self) -> Result<()> {
        validate::vector("velocity", self.velocity, validate::RATE)?;
        validate::number("density", self.density, validate::NOT_NEGATIVE)?;
        validate::number("drag", self.drag, validate::NOT_NEGATIVE)?;
        validate::number("level", self.level, validate::POSITION)?;
        validate::number("impulse", self.impulse, -1e15..=1e15)?;
        validate::number("start_at", self.times[0], 0.0..=f64::MAX)?;
        validate::number("stop_at", self.times[1], self.times[0]..=f64::INFINITY)?;
        let Some(region) = &self.region else { return Ok(()) };
        match (self.kind, &region.shape) {
            (FieldKind::Blast, Shape::Sphere { .. }) => region.validate(),
            (FieldKind::Blast, _) => Err(validate::invalid("shape", "of a blast must be a sphere")),
            (_, Shape::Hull(_)) => {
                Err(validate::invalid("shape", "of a field must be a sphere, box, capsule or cylinder"))
            }
            _ => region.validate(),
        }
    }

    pub(crate) fn admits(&self, body: &BodyDefinition) -> bool {
        self.world.is_none_or(|world| world == body.world)
            && (body.groups & self.groups != 0 || self.groups == u32::MAX)
    }

    pub(crate) fn pose(&self) -> Pose {
        self.region.as_ref().map_or_else(Pose::default, Region::pose)
    }

    /// How far a point is above the level, m.
    pub(crate) fn height_of(&self, point: DVec3, up: Up) -> f64 {
        point.dot(Vec3::from(up.direction()).as_dvec3()) - self.level
    }
}
