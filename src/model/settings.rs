use std::sync::Arc;

use glam::Vec3;

use super::{BodyDefinition, MaterialPair, Periods, Result, Up, validate};

/// What holds for a whole world. Values are checked when a world takes them.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) gravity: [f32; 3],
    pub(crate) time_step: f64,
    pub(crate) substeps: u32,
    pub(crate) max_substeps: Option<u32>,
    pub(crate) sleep: bool,
    pub(crate) restitution_threshold: Option<f32>,
    pub(crate) contact_capacity: Option<u32>,
    pub(crate) overlap_limit: Option<f32>,
    pub(crate) up: Up,
    pub(crate) periodic: [Option<[f64; 2]>; 3],
    pub(crate) pairs: Arc<Vec<MaterialPair>>,
}

impl Default for Settings {
    /// Earth's gravity along -y, 60 steps a second, 4 substeps, and sleep allowed.
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            time_step: 1.0 / 60.0,
            substeps: 4,
            max_substeps: None,
            sleep: true,
            restitution_threshold: None,
            contact_capacity: None,
            overlap_limit: None,
            up: Up::Y,
            periodic: [None; 3],
            pairs: Arc::default(),
        }
    }
}

impl Settings {
    /// The most substeps that any island gets in a step, whatever it needs.
    pub const MAX_SUBSTEPS: u32 = 4096;
    pub(crate) const MAX_SUBSTEPS_IN_COLLISION_STEP: u32 = 64;
    const DEFAULT_OVERLAP_LIMIT: f32 = 0.05;

    /// The acceleration of free fall, m/s².
    pub fn with_gravity(self, gravity: impl Into<[f32; 3]>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// The time that one step covers, s.
    pub fn with_time_step(self, time_step: f64) -> Self {
        Self { time_step, ..self }
    }

    /// The least substeps that an island of bodies gets in a step, from 1 to 64. Each island takes more by itself, as its
    /// loads, its height and its speed call for.
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// The most substeps that an island gets in a step, which bounds a step's cost. `None` allows
    /// [`MAX_SUBSTEPS`](Self::MAX_SUBSTEPS). [`World::excess_overlap`](crate::World::excess_overlap) tells if it was too
    /// few.
    pub fn with_max_substeps(self, substeps: impl Into<Option<u32>>) -> Self {
        Self { max_substeps: substeps.into(), ..self }
    }

    /// The lasting overlap that is allowed, as a share of the smaller body's width, or `None` for the default of 5%. An
    /// island whose loads would press its bodies further together takes more substeps.
    pub fn with_overlap_limit(self, share: impl Into<Option<f32>>) -> Self {
        Self { overlap_limit: share.into(), ..self }
    }

    /// Says which axis is up. Gravity that is still the default turns with it.
    pub fn with_up(self, up: Up) -> Self {
        Self { gravity: if self.gravity == self.up.gravity() { up.gravity() } else { self.gravity }, up, ..self }
    }

    /// Makes space repeat along x, y or z, between a lower and a higher side (m). A body that leaves by one comes in by
    /// the other, and bodies touch across them. A period is at least 2.5 times the width of every dynamic body. A
    /// larger body, such as a wall, does not repeat, and should reach from side to side.
    pub fn with_periodic(self, sides: [Option<[f64; 2]>; 3]) -> Self {
        Self { periodic: sides, ..self }
    }

    /// Adds the law for two named materials, in place of any that they had.
    pub fn with_pair(mut self, pair: MaterialPair) -> Self {
        let pairs = Arc::make_mut(&mut self.pairs);
        match pairs.iter_mut().find(|earlier| earlier.is_for(pair.materials())) {
            Some(earlier) => *earlier = pair,
            None => pairs.push(pair),
        }
        self
    }

    /// The axis that is up.
    pub fn up(&self) -> Up {
        self.up
    }

    /// The [periodic sides](Self::with_periodic) along each axis, m.
    pub fn periodic(&self) -> [Option<[f64; 2]>; 3] {
        self.periodic
    }

    /// The laws for [pairs of materials](Self::with_pair).
    pub fn pairs(&self) -> &[MaterialPair] {
        &self.pairs
    }

    /// Whether bodies at rest may fall asleep.
    pub fn with_sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// The approach speed, in m/s, below which an impact does not bounce. A given one holds for every contact.
    pub fn with_restitution_threshold(self, speed: f32) -> Self {
        Self { restitution_threshold: Some(speed), ..self }
    }

    /// The number of contacts that the GPU's buffers start with room for. They grow as needed, so this never changes
    /// a result.
    pub fn with_contact_capacity(self, contacts: u32) -> Self {
        Self { contact_capacity: Some(contacts), ..self }
    }

    /// m/s².
    pub fn gravity(&self) -> [f32; 3] {
        self.gravity
    }

    /// s.
    pub fn time_step(&self) -> f64 {
        self.time_step
    }

    /// The least substeps in a step.
    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    /// The most substeps in a step, if that was set.
    pub fn max_substeps(&self) -> Option<u32> {
        self.max_substeps
    }

    /// As a share of the smaller body's width, if it was set.
    pub fn overlap_limit(&self) -> Option<f32> {
        self.overlap_limit
    }

    /// Whether bodies at rest may fall asleep.
    pub fn sleep(&self) -> bool {
        self.sleep
    }

    /// m/s. Unless it was set, the speed gained in three steps of free fall, and at least 1 mm/s. A contact then has less
    /// if little presses it shut, as on a level.
    pub fn restitution_threshold(&self) -> f32 {
        self.restitution_threshold.unwrap_or_else(|| (3.0 * self.gravity_strength() * self.time_step).max(1e-3) as f32)
    }

    /// The starting room for contacts, if it was set.
    pub fn contact_capacity(&self) -> Option<u32> {
        self.contact_capacity
    }

    /// The time step, in s, at which bodies `size` metres across stack under this gravity as well as one-metre bodies
    /// do on Earth at 60 steps a second. It is never above 1/60 s.
    ///
    /// ```
    /// let step = jostle::Settings::default().suggested_time_step(0.01);
    /// assert!((step - 1.0 / 600.0).abs() < 1e-6);
    /// ```
    pub fn suggested_time_step(&self, size: f32) -> f64 {
        (f64::from(size) * 9.81 / self.gravity_strength()).sqrt().min(1.0) / 60.0
    }

    /// Checks every value, as a world would.
    pub fn validate(&self) -> Result<()> {
        validate::vector("gravity", self.gravity, validate::RATE)?;
        validate::number("time_step", self.time_step, 1e-9..=10.0)?;
        validate::number("substeps", self.substeps, 1.0..=Self::MAX_SUBSTEPS_IN_COLLISION_STEP.into())?;
        validate::number("max_substeps", self.substep_cap(), self.substeps.into()..=Self::MAX_SUBSTEPS.into())?;
        Periods::validate(self.periodic)?;
        validate::at_most("pairs", self.pairs.iter(), MaterialPair::MAX_PAIRS)?;
        self.pairs.iter().try_for_each(MaterialPair::validate)?;
        validate::number("overlap_limit", self.overlap_limit.unwrap_or(1.0), 1e-9..=1.0)?;
        validate::number("restitution_threshold", self.restitution_threshold.unwrap_or(0.0), validate::NOT_NEGATIVE)
    }

    /// As a share of the smaller body's width.
    pub(crate) fn allowed_overlap(&self) -> f32 {
        self.overlap_limit.unwrap_or(Self::DEFAULT_OVERLAP_LIMIT)
    }

    pub(crate) fn substep_cap(&self) -> u32 {
        self.max_substeps.unwrap_or(Self::MAX_SUBSTEPS)
    }

    /// A power of two. Each collision step has the least substeps, or more.
    pub(crate) fn collision_step_cap(&self) -> u32 {
        1 << (self.substep_cap() / self.substeps).ilog2()
    }

    pub(crate) fn periods(&self) -> Periods {
        Periods::new(self.periodic)
    }

    pub(crate) fn pair_for(&self, [one, other]: [&BodyDefinition; 2]) -> Option<&MaterialPair> {
        let names = [one.material()?, other.material()?];
        self.pairs.iter().find(|pair| pair.is_for(names))
    }

    /// The widest gap that a liquid bridge spans, m.
    pub(crate) fn bridge_reach(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.solver_bridge().rupture).fold(0.0, f64::max)
    }

    pub(crate) fn gravity_strength(&self) -> f64 {
        Vec3::from(self.gravity).as_dvec3().length()
    }
}
