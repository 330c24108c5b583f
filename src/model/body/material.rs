//! The properties that many bodies have in common, and that no hot kernel reads.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{BodyDefinition, BodyKind};
use crate::model::{Result, validate};

/// How two bodies' coefficients make that of their contact. `Mean` gives way to the other body's rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrictionRule {
    /// The geometric mean.
    #[default]
    Mean,
    /// The larger, as in MuJoCo.
    Larger,
    /// The larger, or no friction if both have this rule: MuJoCo's `condim` of 1.
    LargerOrNone,
}

/// It is also a row of the GPU's table of materials, so it has only words. The builders below give the units.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub rolling_friction: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub surface_velocity: [f32; 3],
    /// In that table only: the number of its name, or zero.
    pub name: u32,
    /// The rule's number.
    pub friction_rule: u32,
    pub friction_priority: u32,
    pub assembly: u32,
    pub member: u32,
    pub excluded: [u32; 4],
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 0.5, ..Self::zeroed() }
    }
}

impl Material {
    pub fn validate(&self) -> Result<()> {
        validate::number("friction", self.friction, validate::NOT_NEGATIVE)?;
        validate::number("member", self.member as f32, 0.0..=127.0)?;
        validate::number("restitution", self.restitution, 0.0..=1.0)?;
        validate::number("rolling_friction", self.rolling_friction, validate::NOT_NEGATIVE)?;
        validate::number("linear_damping", self.linear_damping, validate::NOT_NEGATIVE)?;
        validate::number("angular_damping", self.angular_damping, validate::NOT_NEGATIVE)?;
        validate::vector("surface_velocity", self.surface_velocity, validate::RATE)
    }
}

impl BodyDefinition {
    /// Names what it is made of, for the [pairs](crate::MaterialPair) in the world's settings.
    pub fn with_material(self, name: impl Into<String>) -> Self {
        Self { material_name: Some(Arc::new(name.into())), ..self }
    }

    /// The name of its [material](Self::with_material).
    pub fn material(&self) -> Option<&str> {
        self.material_name.as_ref().map(|name| name.as_str())
    }

    /// Coulomb's coefficient. A pair uses the geometric mean of its two, unless one has another [rule](Self::with_friction_rule).
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.material.friction = friction;
        self
    }

    /// How its friction is mixed with another body's.
    pub fn with_friction_rule(mut self, rule: FrictionRule) -> Self {
        self.material.friction_rule = rule as u32;
        self
    }

    /// Against a body of lower priority, its own friction and rule alone count. The default is 0.
    pub fn with_friction_priority(mut self, priority: u8) -> Self {
        self.material.friction_priority = priority.into();
        self
    }

    /// How its friction is mixed with another body's.
    pub fn friction_rule(&self) -> FrictionRule {
        [FrictionRule::Mean, FrictionRule::Larger, FrictionRule::LargerOrNone][self.material.friction_rule as usize]
    }

    /// The [priority](Self::with_friction_priority) of its friction.
    pub fn friction_priority(&self) -> u8 {
        self.material.friction_priority as u8
    }

    /// The share of the approach speed that an impact returns, from 0 to 1. A pair uses the larger of its two.
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Resists rolling with a torque of at most this × the normal force × the pair's radius R, where 1/R is the sum of
    /// 1/radius over its spheres, capsules and cylinders. A pair uses the larger of its two.
    pub fn with_rolling_friction(mut self, rolling_friction: f32) -> Self {
        self.material.rolling_friction = rolling_friction;
        self
    }

    /// The rate at which velocity decays, 1/s.
    pub fn with_linear_damping(mut self, linear_damping: f32) -> Self {
        self.material.linear_damping = linear_damping;
        self
    }

    /// The rate at which spin decays, 1/s.
    pub fn with_angular_damping(mut self, angular_damping: f32) -> Self {
        self.material.angular_damping = angular_damping;
        self
    }

    /// Makes a conveyor: the surface moves at this velocity, in m/s in the body's axes, and the body does not.
    pub fn with_surface_velocity(mut self, velocity: impl Into<[f32; 3]>) -> Self {
        self.material.surface_velocity = velocity.into();
        self
    }

    /// Coulomb's coefficient.
    pub fn friction(&self) -> f32 {
        self.material.friction
    }

    /// The share of the approach speed that an impact returns.
    pub fn restitution(&self) -> f32 {
        self.material.restitution
    }

    /// The coefficient of [rolling friction](Self::with_rolling_friction).
    pub fn rolling_friction(&self) -> f32 {
        self.material.rolling_friction
    }

    /// 1/s.
    pub fn linear_damping(&self) -> f32 {
        self.material.linear_damping
    }

    /// 1/s.
    pub fn angular_damping(&self) -> f32 {
        self.material.angular_damping
    }

    /// A conveyor's velocity, m/s in the body's axes.
    pub fn surface_velocity(&self) -> [f32; 3] {
        self.material.surface_velocity
    }

    /// As the kernels take it: along the principal axes, and with damping only for a dynamic body.
    pub(crate) fn solver_material(&self) -> Material {
        let if_dynamic = |value: f32| if self.kind == BodyKind::Dynamic { value } else { 0.0 };
        Material {
            // The sign of a contact's friction is a flag, which -0 would set.
            friction: self.material.friction.abs(),
            linear_damping: if_dynamic(self.material.linear_damping),
            angular_damping: if_dynamic(self.material.angular_damping),
            surface_velocity: self.solver_surface_velocity().as_vec3().into(),
            ..self.material
        }
    }
}
