//! What two named materials make of their contacts.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use super::{Result, validate};

/// The law for the contacts between two [named materials](crate::BodyDefinition::with_material). What it does not give is
/// mixed from the two bodies' own values. It goes in the [settings](crate::Settings::with_pair).
///
/// Below, 1/R is the sum of 1/radius over the round pieces that touch. If neither is round, R is the smaller body's
/// least half-size.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MaterialPair {
    pub(crate) materials: [Arc<str>; 2],
    pub(crate) friction: Option<f32>,
    pub(crate) restitution: Option<f32>,
    pub(crate) rolling_friction: Option<f32>,
    pub(crate) adhesion: f32,
    pub(crate) bridge: Option<[f32; 3]>,
}

/// A liquid bridge, as the solvers take it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bridge {
    /// Its force at contact over R, N/m.
    pub pull: f64,
    /// m³.
    pub volume: f64,
    /// The gap at which it breaks, m.
    pub rupture: f64,
}

impl MaterialPair {
    /// The most pairs in a world's settings.
    pub const MAX_PAIRS: usize = super::tuning::MOST_PAIRS as usize;

    /// For two names in either order, or the same name twice.
    pub fn new(one: impl AsRef<str>, other: impl AsRef<str>) -> Self {
        let materials = [one.as_ref().into(), other.as_ref().into()];
        Self { materials, friction: None, restitution: None, rolling_friction: None, adhesion: 0.0, bridge: None }
    }

    /// Coulomb's coefficient.
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// The share of the approach speed that an impact returns, from 0 to 1.
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// The coefficient of [rolling friction](crate::BodyDefinition::with_rolling_friction).
    pub fn with_rolling_friction(self, rolling_friction: f32) -> Self {
        Self { rolling_friction: Some(rolling_friction), ..self }
    }

    /// The work of adhesion w, J/m². Bodies that touch hold until they are pulled with 1.5 π w R.
    pub fn with_adhesion(self, adhesion: f32) -> Self {
        Self { adhesion, ..self }
    }

    /// A liquid bridge forms where two bodies touch: its surface tension γ (N/m), contact angle θ (rad) and volume V
    /// (m³). It pulls with 4 π γ R cos θ, less as it is drawn out, and breaks at a gap of (1 + θ/2) ∛V, or of the
    /// smaller body's least half-size if that is less.
    pub fn with_bridge(self, surface_tension: f32, contact_angle: f32, volume: f32) -> Self {
        Self { bridge: Some([surface_tension, contact_angle, volume]), ..self }
    }

    /// The two names, as they were given.
    pub fn materials(&self) -> [&str; 2] {
        self.materials.each_ref().map(|name| &**name)
    }

    /// Coulomb's coefficient, if it replaces the mixed one.
    pub fn friction(&self) -> Option<f32> {
        self.friction
    }

    /// The restitution, likewise.
    pub fn restitution(&self) -> Option<f32> {
        self.restitution
    }

    /// The coefficient of rolling friction, likewise.
    pub fn rolling_friction(&self) -> Option<f32> {
        self.rolling_friction
    }

    /// J/m².
    pub fn adhesion(&self) -> f32 {
        self.adhesion
    }

    /// The [bridge](Self::with_bridge)'s surface tension, contact angle and volume.
    pub fn bridge(&self) -> Option<[f32; 3]> {
        self.bridge
    }

    /// Checks every value, as a world would.
    pub fn validate(&self) -> Result<()> {
        self.materials().into_iter().try_for_each(|name| validate::name("materials", name))?;
        validate::number("friction", self.friction.unwrap_or(0.0), validate::NOT_NEGATIVE)?;
        validate::number("restitution", self.restitution.unwrap_or(0.0), 0.0..=1.0)?;
        validate::number("rolling_friction", self.rolling_friction.unwrap_or(0.0), validate::NOT_NEGATIVE)?;
        validate::number("adhesion", self.adhesion, 0.0..=1e9)?;
        let [surface_tension, contact_angle, volume] = self.bridge.unwrap_or([0.0, 0.0, 1.0]);
        validate::number("surface_tension", surface_tension, 0.0..=1e9)?;
        validate::number("contact_angle", contact_angle, 0.0..=f64::from(FRAC_PI_2 as f32))?;
        validate::number("volume", volume, 1e-30..=1e9)
    }

    pub(crate) fn is_for(&self, [one, other]: [&str; 2]) -> bool {
        self.materials() == [one, other] || self.materials() == [other, one]
    }

    /// The force that parts a dry contact, over R, N/m: that of Johnson, Kendall and Roberts.
    pub(crate) fn pull_off(&self) -> f64 {
        1.5 * PI * f64::from(self.adhesion)
    }

    /// Zero if there is none. The gap at which it breaks is that of Lian, Thornton and Adams.
    pub(crate) fn solver_bridge(&self) -> Bridge {
        let [tension, angle, volume] = self.bridge.unwrap_or_default().map(f64::from);
        let pull = (4.0 * PI * tension * angle.cos()).max(0.0);
        if pull > 0.0 {
            Bridge { pull, volume, rupture: (1.0 + 0.5 * angle) * volume.cbrt() }
        } else {
            Bridge::default()
        }
    }

    pub(crate) fn is_cohesive(&self) -> bool {
        self.pull_off() + self.solver_bridge().pull > 0.0
    }
}
