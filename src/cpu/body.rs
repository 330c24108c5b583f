//! A body of the reference, and the motion that the solver gives it within a step.

use glam::{DMat3, DQuat, DVec3, Vec3};

use crate::model::{BodyDefinition, BodyKind, BodyState, BodyStatus, Shape};

#[derive(Clone, Debug)]
pub struct Body {
    pub definition: BodyDefinition,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: Twist,
    pub status: BodyStatus,
}

/// A linear and an angular part: of a velocity, or of a small displacement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl std::ops::AddAssign for Twist {
    fn add_assign(&mut self, other: Self) {
        self.linear += other.linear;
        self.angular += other.angular;
    }
}

impl Body {
    pub fn new(definition: &BodyDefinition) -> Self {
        let [linear, angular] = definition.starting_velocities().map(Vec3::as_dvec3);
        Self {
            definition: definition.clone(),
            position: definition.position.into(),
            rotation: definition.unit_rotation(),
            velocity: Twist { linear, angular },
            status: BodyStatus::Awake,
        }
    }

    pub fn state(&self) -> BodyState {
        BodyState {
            position: self.position.as_vec3().into(),
            precise_position: self.position.into(),
            rotation: self.rotation.as_quat().into(),
            linear_velocity: self.velocity.linear.as_vec3().into(),
            angular_velocity: self.velocity.angular.as_vec3().into(),
            status: self.status,
        }
    }

    pub fn shape(&self) -> &Shape {
        &self.definition.shape
    }

    pub fn is_dynamic(&self) -> bool {
        self.definition.kind == BodyKind::Dynamic
    }

    /// Static, with a surface that stands still too.
    pub fn is_still(&self) -> bool {
        self.definition.kind == BodyKind::Static && self.definition.surface_velocity == [0.0; 3]
    }

    /// Whether its contacts with others of its kind are what the GPU calls ball contacts.
    pub fn is_light(&self) -> bool {
        self.is_still()
            || (matches!(self.shape(), Shape::Sphere { .. }) && self.definition.surface_velocity == [0.0; 3])
    }

    /// The least half-size, m.
    pub fn size(&self) -> f64 {
        self.shape().inner_radius()
    }

    /// Zero for a plane.
    pub fn half_extents(&self) -> DVec3 {
        self.shape().half_extents().map_or(DVec3::ZERO, |half| Vec3::from(half).as_dvec3())
    }

    /// How far a box or a plane reaches from its origin along a unit direction, m.
    pub fn support(&self, direction: DVec3) -> f64 {
        self.half_extents().dot((self.rotation.inverse() * direction).abs())
    }

    /// The acceleration of free fall for this body, m/s².
    pub fn gravity(&self, gravity: DVec3) -> DVec3 {
        if self.is_dynamic() { gravity * f64::from(self.definition.gravity_scale) } else { DVec3::ZERO }
    }

    /// In world axes, m/s.
    pub fn surface_velocity(&self) -> DVec3 {
        self.rotation * Vec3::from(self.definition.surface_velocity).as_dvec3()
    }
}

/// A body as the solver sees it. Its inertia and its pose stay as they were at the start of the step.
#[derive(Clone, Debug)]
pub struct Motion {
    pub inverse_mass: f64,
    /// In world axes.
    pub inverse_inertia: DMat3,
    pub gravity: DVec3,
    /// The velocity that this substep would end with if no lasting contact pushed.
    pub free: Twist,
    /// `free`, plus what the contacts' impulses add.
    pub velocity: Twist,
    /// Translation and rotation vector so far in this step.
    pub moved: Twist,
    /// The number of its manifolds, which share its mass between them; zero unless it is dynamic.
    pub contacts: u32,
}

impl Motion {
    pub fn new(body: &Body, gravity: DVec3) -> Self {
        let axes = DMat3::from_quat(body.rotation);
        Self {
            inverse_mass: body.definition.mass().recip(),
            inverse_inertia: axes * DMat3::from_diagonal(body.definition.inverse_inertia()) * axes.transpose(),
            gravity: body.gravity(gravity),
            free: body.velocity,
            velocity: body.velocity,
            moved: Twist::default(),
            contacts: 0,
        }
    }

    /// The change of velocity that a linear and an angular impulse make: `j / m`, and `I⁻¹ (r × j)`.
    pub fn response(&self, impulse: Twist) -> Twist {
        Twist { linear: impulse.linear * self.inverse_mass, angular: self.inverse_inertia * impulse.angular }
    }
}
