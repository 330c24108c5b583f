//! What only a hinge or a slider has: a zero of its own, and the parts of a robot's joint.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;

use super::{JointDefinition, JointKind};
use crate::model::tuning::MOST_LEADERS;
use crate::model::{JointId, Result, validate};

/// The builders below give the units.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub coordinate: f32,
    pub force: f32,
    pub armature: f32,
    pub friction: f32,
    /// Stiffness, damping and the coordinate at rest.
    pub passive_spring: [f32; 3],
    pub coupling: Option<Arc<Coupling>>,
}

/// The leaders with their ratios, and the offset.
type Coupling = (Vec<(JointId, f32)>, f32);

impl JointDefinition {
    /// Gives a hinge's or a slider's coordinate this value as the bodies stand when it is inserted, rad or m. Limits,
    /// springs and targets count from the zero that follows.
    pub fn with_coordinate(mut self, coordinate: f32) -> Self {
        self.along.coordinate = coordinate;
        self
    }

    /// A plain torque on a hinge (N m) or force on a slider (N), which holds until it is changed. A servo's cap covers it too.
    pub fn with_force(mut self, force: f32) -> Self {
        self.along.force = force;
        self
    }

    /// Inertia that only the coordinate has, as a geared rotor gives it: kg m² for a hinge, kg for a slider.
    pub fn with_armature(mut self, armature: f32) -> Self {
        self.along.armature = armature;
        self
    }

    /// Dry friction in a hinge (N m) or a slider (N), which acts beside any motor or servo.
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.along.friction = friction;
        self
    }

    /// A hinge's or a slider's own spring towards `rest`, and its damper, in the units of [`with_spring`](Self::with_spring).
    /// They act beside any servo, and beyond its cap.
    pub fn with_passive_spring(mut self, stiffness: f32, damping: f32, rest: f32) -> Self {
        self.along.passive_spring = [stiffness, damping, rest];
        self
    }

    /// Keeps the coordinate at `offset` plus the sum of each leader's times its ratio, as gears would: each loads the others.
    ///
    /// All are hinges or sliders, with at most 4 leaders, and joints through dynamic bodies connect them. The coupling ends if a
    /// leader is removed, and so it does with no leaders.
    pub fn with_coupling(mut self, leaders: impl IntoIterator<Item = (JointId, f32)>, offset: f32) -> Self {
        let leaders: Vec<_> = leaders.into_iter().collect();
        self.along.coupling = (!leaders.is_empty()).then(|| Arc::new((leaders, offset)));
        self
    }

    /// The coordinate when the joint is inserted, rad or m.
    pub fn coordinate(&self) -> f32 {
        self.along.coordinate
    }

    /// The [plain](Self::with_force) torque or force, N m or N.
    pub fn force(&self) -> f32 {
        self.along.force
    }

    /// kg m² or kg.
    pub fn armature(&self) -> f32 {
        self.along.armature
    }

    /// N m or N.
    pub fn friction(&self) -> f32 {
        self.along.friction
    }

    /// The [passive spring](Self::with_passive_spring)'s stiffness, damping and coordinate at rest.
    pub fn passive_spring(&self) -> [f32; 3] {
        self.along.passive_spring
    }

    /// The leaders of its [coupling](Self::with_coupling) with their ratios, and the offset.
    pub fn coupling(&self) -> Option<(&[(JointId, f32)], f32)> {
        self.along.coupling.as_deref().map(|(leaders, offset)| (leaders.as_slice(), *offset))
    }

    pub(crate) fn leaders(&self) -> &[(JointId, f32)] {
        self.coupling().unwrap_or_default().0
    }

    pub(crate) fn is_axial(&self) -> bool {
        matches!(self.kind, JointKind::Hinge | JointKind::Slider)
    }

    /// A slider's anchors lie apart by its coordinate.
    pub(crate) fn anchors_at_zero(&self) -> [DVec3; 2] {
        let [first, second] = self.anchors.map(DVec3::from);
        let shift = if self.kind == JointKind::Slider { self.coordinate() } else { 0.0 };
        [first - self.axes() * DVec3::X * f64::from(shift), second]
    }

    /// How far a hinge's second body is turned from its zero when it is inserted, rad.
    pub(crate) fn starting_angle(&self) -> f32 {
        if self.kind == JointKind::Hinge { self.coordinate() } else { 0.0 }
    }

    pub(super) fn check_axis(&self) -> Result<()> {
        let Axis { coordinate, force, armature, friction, passive_spring: [stiffness, damping, rest], .. } = self.along;
        let (leaders, offset) = self.coupling().unwrap_or_default();
        let values = [
            ("coordinate", coordinate, -1e6..=1e6),
            ("force", force, validate::LOAD),
            ("armature", armature, 0.0..=1e20),
            ("friction", friction, 0.0..=1e20),
            ("passive_spring", stiffness, 0.0..=1e20),
            ("passive_spring", damping, 0.0..=1e20),
            ("passive_spring", rest, -1e6..=1e6),
            ("coupling", offset, -1e6..=1e6),
            ("coupling's leaders", leaders.len() as f32, 0.0..=f64::from(MOST_LEADERS)),
        ];
        let ratios = leaders.iter().map(|leader| ("coupling", leader.1, -1e6..=1e6));
        values.into_iter().chain(ratios).try_for_each(|(name, value, range)| self.check_along(name, value, range))
    }

    pub(crate) fn check_along(&self, name: &'static str, value: f32, range: RangeInclusive<f64>) -> Result<()> {
        if value != 0.0 && !self.is_axial() {
            return Err(validate::invalid(name, "applies only to a hinge or a slider"));
        }
        validate::number(name, value, range)
    }
}
