//! What a character is made from.

use std::f64::consts::PI;

use crate::Result;
use crate::model::validate;
use crate::model::validate::{LOAD, MASS, SIZE};

/// A person's mass over the cylinder that they take up, kg/m³.
const DENSITY: f64 = 160.0;
/// The force with which a person can push, over their mass, N/kg.
const VIGOUR: f64 = 7.5;

/// Everything needed to make a [`Character`](crate::Character): an upright cylinder, whose flat foot stands on the edge of a step.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct CharacterDefinition {
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) position: [f64; 3],
    pub(super) step_height: f32,
    pub(super) steepest_slope: f32,
    pub(super) heaviest_pushed: f32,
    mass: Option<f32>,
    strength: Option<f32>,
    pub(super) world: u32,
    pub(super) groups: [u32; 2],
}

impl CharacterDefinition {
    /// In m. It stands at the origin, steps up a fifth of its height, climbs 45 degrees, and pushes aside what weighs
    /// less than 20 kg.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            position: [0.0; 3],
            step_height: 0.2 * height,
            steepest_slope: std::f32::consts::FRAC_PI_4,
            heaviest_pushed: 20.0,
            mass: None,
            strength: None,
            world: 0,
            groups: [1, u32::MAX],
        }
    }

    /// Places the middle of its foot, m.
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into().map(f64::from), ..self }
    }

    /// The highest step that it walks up, and keeps to the ground down, m.
    pub fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// The steepest slope that it can stand on, rad. It slides down any that is steeper.
    pub fn with_steepest_slope(self, steepest_slope: f32) -> Self {
        Self { steepest_slope, ..self }
    }

    /// It pushes aside the dynamic bodies that are lighter than this, kg. Others stop it, and it can stand on them.
    pub fn with_heaviest_pushed(self, heaviest_pushed: f32) -> Self {
        Self { heaviest_pushed, ..self }
    }

    /// In kg. The default is 160 kg for each m³ of its cylinder: 81 kg at a radius of 0.3 m and a height of 1.8 m.
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The greatest force with which it pushes, or resists a push, N. The default is 7.5 N for each kg of its mass.
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength: Some(strength), ..self }
    }

    /// Puts it in a numbered world. The default is 0.
    pub fn with_world(self, world: u32) -> Self {
        Self { world, ..self }
    }

    /// As for [a body](crate::BodyDefinition::with_collision_groups).
    pub fn with_collision_groups(self, groups: u32, collides_with: u32) -> Self {
        Self { groups: [groups, collides_with], ..self }
    }

    pub(super) fn mass(&self) -> f32 {
        self.mass.unwrap_or((DENSITY * PI * f64::from(self.radius).powi(2) * f64::from(self.height)) as f32)
    }

    pub(super) fn strength(&self) -> f32 {
        self.strength.unwrap_or(VIGOUR as f32 * self.mass())
    }

    pub(super) fn validate(&self) -> Result<()> {
        validate::number("radius", self.radius, SIZE)?;
        validate::number("height", self.height, 2.0 * SIZE.start()..=*SIZE.end())?;
        validate::number("step_height", self.step_height, 0.0..=self.height.into())?;
        validate::number("steepest_slope", self.steepest_slope, 0.0..=1.55)?;
        validate::number("mass", self.mass(), MASS)?;
        validate::number("strength", self.strength(), 0.0..=*LOAD.end())?;
        validate::number("heaviest_pushed", self.heaviest_pushed, 0.0..=f64::INFINITY)
    }
}
