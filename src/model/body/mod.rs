mod balance;
mod exclusions;
mod material;

use std::sync::Arc;

use balance::Balance;
pub(crate) use balance::Inertia;
use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
pub use material::FrictionRule;
pub(crate) use material::Material;

use super::{BodyState, Look, Phase, Pose, Result, Shape, validate};

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Moved by gravity and contacts.
    Dynamic,
    /// Never moves.
    Static,
    /// Keeps its velocities: it pushes and is not pushed.
    Kinematic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Density(f32),
    Mass(f32),
}

/// The index of the entry of a scene that made a body. Where a body came from makes it no other body, so all are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry(pub Option<u32>);

impl PartialEq for Entry {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Which parts of the starting state a builder has given inside `World::modify`, which can so tell even if the value is
/// the old one. Anywhere else there are none. All are equal, as entries are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Given(pub Option<[bool; 3]>);

impl Given {
    const POSE: usize = 0;
    const LINEAR_VELOCITY: usize = 1;
    const ANGULAR_VELOCITY: usize = 2;

    fn with(self, part: usize) -> Self {
        Self(self.0.map(|parts| std::array::from_fn(|index| parts[index] || index == part)))
    }
}

impl PartialEq for Given {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Everything needed to create a body. Values are checked when it is inserted.
///
/// ```
/// use jostle::{BodyDefinition, Shape};
/// let crate_ = BodyDefinition::dynamic(Shape::cube(0.5)).with_position([0.0, 2.0, 0.0]).with_mass(20.0);
/// assert_eq!(crate_.mass(), 20.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BodyDefinition {
    pub(crate) kind: BodyKind,
    /// As the solver takes it. Where that is not as it was given, `balance` has the given one.
    pub(crate) shape: Shape,
    pub(crate) balance: Option<Arc<Balance>>,
    pub(crate) locks: [bool; 3],
    pub(crate) position: [f64; 3],
    pub(crate) rotation: [f32; 4],
    pub(crate) linear_velocity: [f32; 3],
    pub(crate) angular_velocity: [f32; 3],
    pub(crate) amount: Amount,
    pub(crate) material: Material,
    pub(crate) material_name: Option<Arc<String>>,
    /// In the order of their starts.
    pub(crate) motion: Option<Arc<Vec<Phase>>>,
    pub(crate) entry: Entry,
    pub(crate) given: Given,
    pub(crate) gravity_scale: f32,
    pub(crate) world: u32,
    pub(crate) groups: u32,
    pub(crate) collides_with: u32,
    pub(crate) is_sensor: bool,
    pub(crate) has_contact_events: bool,
    pub(crate) has_contact_force: bool,
    /// m/s; infinite for no hit events.
    pub(crate) hit_speed: f32,
    pub(crate) tag: u64,
    pub(crate) colour: Option<[u8; 3]>,
    pub(crate) look: Option<Look>,
}

impl BodyDefinition {
    /// A body at rest at the origin, with density 1000 kg/m³, friction 0.5 and no restitution.
    pub fn new(kind: BodyKind, shape: Shape) -> Self {
        let body = Self {
            kind,
            shape: Shape::Plane,
            balance: None,
            locks: [false; 3],
            position: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            amount: Amount::Density(1000.0),
            material: Material::default(),
            material_name: None,
            motion: None,
            entry: Entry::default(),
            given: Given::default(),
            gravity_scale: 1.0,
            world: 0,
            groups: 1,
            collides_with: u32::MAX,
            is_sensor: false,
            has_contact_events: false,
            has_contact_force: false,
            hit_speed: f32::INFINITY,
            tag: 0,
            colour: None,
            look: None,
        };
        body.balanced(shape, None, None)
    }

    /// A [dynamic](BodyKind::Dynamic) body.
    pub fn dynamic(shape: Shape) -> Self {
        Self::new(BodyKind::Dynamic, shape)
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed(shape: Shape) -> Self {
        Self::new(BodyKind::Static, shape)
    }

    /// A [kinematic](BodyKind::Kinematic) body.
    pub fn kinematic(shape: Shape) -> Self {
        Self::new(BodyKind::Kinematic, shape)
    }

    /// Places the body's origin, in m. Each coordinate must be within 10,000 km of zero.
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        self.with_precise_position(position.into().map(f64::from))
    }

    /// As [`with_position`](Self::with_position), for places far from the origin, where `f32` is too coarse.
    pub fn with_precise_position(self, position: impl Into<[f64; 3]>) -> Self {
        Self { position: position.into(), given: self.given.with(Given::POSE), ..self }
    }

    /// Turns the body by a quaternion `[x, y, z, w]`, which need not have unit length.
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: rotation.into(), given: self.given.with(Given::POSE), ..self }
    }

    /// The velocity of the centre of mass, m/s. A static body ignores it.
    pub fn with_linear_velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { linear_velocity: velocity.into(), given: self.given.with(Given::LINEAR_VELOCITY), ..self }
    }

    /// The spin in world axes, rad/s. A static body ignores it.
    pub fn with_angular_velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { angular_velocity: velocity.into(), given: self.given.with(Given::ANGULAR_VELOCITY), ..self }
    }

    /// Sets the mass from a density in kg/m³, in place of any earlier mass.
    pub fn with_density(self, density: f32) -> Self {
        Self { amount: Amount::Density(density), ..self }
    }

    /// Sets the mass in kg, in place of any earlier density. Inertia follows from the shape, unless it is
    /// [given](Self::with_inertia).
    pub fn with_mass(self, mass: f32) -> Self {
        Self { amount: Amount::Mass(mass), ..self }
    }

    /// A factor on the world's gravity, for this body alone.
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Puts the body in a numbered world. Bodies of different worlds never meet. The default is 0.
    pub fn with_world(self, world: u32) -> Self {
        Self { world, ..self }
    }

    /// The groups that the body is in and those that it collides with, a bit for each. Two bodies collide only if
    /// each is in a group that the other collides with. By default a body is in group 1 and collides with all.
    pub fn with_collision_groups(self, groups: u32, collides_with: u32) -> Self {
        Self { groups, collides_with, ..self }
    }

    /// Makes a static or kinematic body a sensor, which pushes nothing and raises an [event](crate::Event) when a
    /// dynamic or kinematic body enters or leaves it.
    pub fn with_sensor(self, is_sensor: bool) -> Self {
        Self { is_sensor, ..self }
    }

    /// Asks for an [event](crate::Event) whenever the body begins or ends touching another.
    pub fn with_contact_events(self, has_contact_events: bool) -> Self {
        Self { has_contact_events, ..self }
    }

    /// Asks for the [force of its contacts](crate::World::contact_force) to be measured in every step.
    pub fn with_contact_force(self, has_contact_force: bool) -> Self {
        Self { has_contact_force, ..self }
    }

    /// Gives the body another shape.
    pub fn with_shape(self, shape: Shape) -> Self {
        let (inertia, centre) = (self.given_inertia(), self.given_centre_of_mass());
        self.balanced(shape, inertia, centre)
    }

    /// Asks for an [event](crate::Event::Hit) whenever the body and another meet at `least_speed` or faster, m/s. An
    /// infinite speed asks for none.
    pub fn with_hit_events(self, least_speed: f32) -> Self {
        Self { hit_speed: least_speed, ..self }
    }

    /// Keeps a number of your own with the body, such as an entity's id. The default is 0.
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Has the body drawn in this sRGB colour, which replaces the base colours of its look.
    pub fn with_colour(self, colour: impl Into<[u8; 3]>) -> Self {
        Self { colour: Some(colour.into()), ..self }
    }

    /// Has a model drawn in place of its shape, or with `None` the shape again.
    pub fn with_look(self, look: impl Into<Option<Look>>) -> Self {
        Self { look: look.into(), ..self }
    }

    /// Its sRGB colour, if it was given one.
    pub fn colour(&self) -> Option<[u8; 3]> {
        self.colour
    }

    /// The model that is drawn in place of its shape.
    pub fn look(&self) -> Option<&Look> {
        self.look.as_ref()
    }

    /// Your own number.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The least speed of the [hits](Self::with_hit_events) that it asks for, m/s.
    pub fn hit_speed(&self) -> Option<f32> {
        Some(self.hit_speed).filter(|speed| speed.is_finite())
    }

    /// Whether it asks for [contact events](Self::with_contact_events).
    pub fn has_contact_events(&self) -> bool {
        self.has_contact_events
    }

    /// Whether it asks for the [force of its contacts](Self::with_contact_force).
    pub fn has_contact_force(&self) -> bool {
        self.has_contact_force
    }

    /// kg/m³, as it was given or as the given mass makes it.
    pub fn density(&self) -> f64 {
        match self.amount {
            Amount::Density(density) => density.into(),
            Amount::Mass(mass) => f64::from(mass) / self.shape.volume(),
        }
    }

    /// m³. A dynamic mesh has that of the solid that it holds.
    pub fn volume(&self) -> f64 {
        self.shape.volume()
    }

    /// Whether the body is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }

    /// The factor on the world's gravity.
    pub fn gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// The starting velocity of the centre of mass, m/s.
    pub fn linear_velocity(&self) -> [f32; 3] {
        self.linear_velocity
    }

    /// The starting spin in world axes, rad/s.
    pub fn angular_velocity(&self) -> [f32; 3] {
        self.angular_velocity
    }

    /// The [groups](Self::with_collision_groups) that the body is in.
    pub fn groups(&self) -> u32 {
        self.groups
    }

    /// The groups that it collides with.
    pub fn collides_with(&self) -> u32 {
        self.collides_with
    }

    /// How the body moves.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// The body's form.
    pub fn shape(&self) -> &Shape {
        self.balance.as_ref().map_or(&self.shape, |balance| &balance.shape)
    }

    /// The starting place of the body's origin, m.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The starting rotation, as a unit quaternion `[x, y, z, w]`.
    pub fn rotation(&self) -> [f32; 4] {
        self.unit_rotation().as_quat().into()
    }

    /// The number of the body's world.
    pub fn world(&self) -> u32 {
        self.world
    }

    /// Mass in kg; infinite unless the body is dynamic.
    pub fn mass(&self) -> f64 {
        match self.amount {
            _ if self.kind != BodyKind::Dynamic => f64::INFINITY,
            Amount::Density(density) => f64::from(density) * self.shape.volume(),
            Amount::Mass(mass) => mass.into(),
        }
    }

    /// The inertia tensor about the centre of mass, in the body's axes, kg m²; zero unless the body is dynamic.
    pub fn inertia(&self) -> [[f64; 3]; 3] {
        let moments = if self.kind == BodyKind::Dynamic { self.moments() } else { DVec3::ZERO };
        let axes = DMat3::from_quat(self.shape.measures().principal.rotation);
        (axes * DMat3::from_diagonal(moments) * axes.transpose()).to_cols_array_2d()
    }

    /// The kinetic energy, in J, of this body in `state`; zero unless the body is dynamic.
    pub fn kinetic_energy(&self, state: &BodyState) -> f64 {
        if self.kind != BodyKind::Dynamic {
            return 0.0;
        }
        let spin =
            Quat::from_array(state.rotation).as_dquat().inverse() * Vec3::from(state.angular_velocity).as_dvec3();
        let speed_squared = Vec3::from(state.linear_velocity).as_dvec3().length_squared();
        0.5 * (self.mass() * speed_squared + spin.dot(DMat3::from_cols_array_2d(&self.inertia()) * spin))
    }

    /// Checks every value, as inserting the body would.
    pub fn validate(&self) -> Result<()> {
        self.shape.validate()?;
        let never_dynamic = match self.shape {
            Shape::Plane => Some("a plane, which has no finite mass"),
            Shape::Heightfield(_) => Some("a heightfield, which has no inside"),
            Shape::Mesh(ref mesh) if self.kind == BodyKind::Dynamic => mesh.pieces().map(|_| None)?,
            _ => self.is_sensor.then_some("a sensor"),
        };
        if let Some(what) = never_dynamic.filter(|_| self.kind == BodyKind::Dynamic) {
            return Err(validate::invalid("kind", format!("must be static or kinematic for {what}")));
        }
        if self.is_sensor && self.shape.is_triangles() {
            return Err(validate::invalid("sensor", "cannot be a mesh or a heightfield, which has no inside"));
        }
        validate::vector("position", self.position, validate::POSITION)?;
        validate::rotation(self.rotation)?;
        validate::vector("linear_velocity", self.linear_velocity, validate::RATE)?;
        validate::vector("angular_velocity", self.angular_velocity, validate::RATE)?;
        match self.amount {
            Amount::Density(density) => validate::number("density", density, validate::MASS)?,
            Amount::Mass(mass) => validate::number("mass", mass, validate::MASS)?,
        }
        if self.kind == BodyKind::Dynamic {
            validate::number("mass", self.mass(), validate::MASS)?;
        }
        self.material.validate()?;
        self.check_balance()?;
        self.material().map_or(Ok(()), |name| validate::name("material", name))?;
        self.check_motion()?;
        validate::number("hit_speed", self.hit_speed, 0.0..=f64::INFINITY)?;
        validate::number("gravity_scale", self.gravity_scale, validate::RATE)
    }

    pub(crate) fn unit_rotation(&self) -> DQuat {
        Quat::from_array(self.rotation).as_dquat().normalize()
    }

    /// Linear and angular velocity at the start.
    pub(crate) fn starting_velocities(&self) -> [Vec3; 2] {
        match self.kind {
            BodyKind::Static => [Vec3::ZERO; 2],
            _ => [self.linear_velocity.into(), self.angular_velocity.into()],
        }
    }

    /// About the principal axes, 1/(kg m²); zero unless the body is dynamic.
    pub(crate) fn inverse_inertia(&self) -> DVec3 {
        if self.kind == BodyKind::Dynamic { self.moments().recip() } else { DVec3::ZERO }
    }

    /// The starting centre of mass and principal axes.
    pub(crate) fn starting_pose(&self) -> Pose {
        self.solver_pose(Pose { position: self.position.into(), rotation: self.unit_rotation() })
    }

    /// The centre of mass and principal axes of the body with its origin at `pose`.
    pub(crate) fn solver_pose(&self, pose: Pose) -> Pose {
        self.shape.principal_pose().map_or(pose, |principal| pose.of(&principal))
    }

    /// In the principal axes, m/s.
    pub(crate) fn solver_surface_velocity(&self) -> DVec3 {
        let velocity = Vec3::from(self.material.surface_velocity).as_dvec3();
        self.shape.principal_pose().map_or(velocity, |principal| principal.rotation.inverse() * velocity)
    }

    /// Whether its contacts with others of its kind are ball contacts, which have a lighter path than manifolds.
    pub(crate) fn makes_ball_contacts(&self) -> bool {
        let is_still_surface = self.kind == BodyKind::Static && !self.shape.is_general();
        let turns_as_a_ball = self.kind != BodyKind::Dynamic || (self.balance.is_none() && self.locks == [false; 3]);
        (is_still_surface || (matches!(self.shape, Shape::Sphere { .. }) && turns_as_a_ball))
            && self.material.surface_velocity == [0.0; 3]
            && !self.is_sensor
    }

    /// Whether the two are the same but for their tags, how they look, and what is reported of them.
    pub(crate) fn moves_as(&self, other: &Self) -> bool {
        let Self { has_contact_events, has_contact_force, hit_speed, tag, colour, ref look, .. } = *self;
        *self
            == Self {
                has_contact_events,
                has_contact_force,
                hit_speed,
                tag,
                colour,
                look: look.clone(),
                ..other.clone()
            }
    }

    pub(crate) fn is_reported(&self) -> bool {
        self.has_contact_events || self.has_contact_force || self.hit_speed.is_finite()
    }
}
