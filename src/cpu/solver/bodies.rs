//! A body as the solver sees it, within one step.

use glam::{DMat3, DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::effort::overlap::Strain;
use crate::model::tuning::SPARE_PARTS;

/// A body as the solver sees it. Unless it has a joint, its inertia and its pose stay as they were at the start of the
/// step.
#[derive(Clone, Debug)]
pub struct Motion {
    pub inverse_mass: f64,
    /// In world axes.
    pub inverse_inertia: DMat3,
    pub gravity: DVec3,
    /// The force and the torque that the caller applies.
    pub push: Twist,
    /// The velocity that this substep would end with if no lasting contact pushed.
    pub free: Twist,
    /// `free`, plus what the contacts' impulses add.
    pub velocity: Twist,
    /// Translation and rotation vector so far in this step.
    pub moved: Twist,
    /// A dynamic body with a joint is turned in every substep: were a thin link's inertia to lag behind its anchors,
    /// the pull of its joints would set it spinning about its length.
    pub rotation: Option<DQuat>,
    /// For such a body: the number of its joints, and its principal moments as those have left them.
    pub joints: u32,
    pub moments: DVec3,
    /// For a link of an articulation: the impulse that its edges give it; what the last solve added to `free`; and how
    /// it answers lasting contacts, unless that is by its own mass.
    pub gathered: Twist,
    pub carried: Twist,
    pub link_mobility: Option<Box<Spatial>>,
    /// The number of its manifolds, and of its joints that are iterative; zero unless it is dynamic.
    pub contacts: u32,
    /// How many of those are joints, or manifolds with a support.
    pub supports: u32,
    pub strain: Strain,
    /// As `impacts/threshold.rs` says.
    pub unrest: f64,
    /// The impact rounds that have struck it.
    pub strikes: u32,
    /// For a member of a weldment: the impulse of this substep's impacts on it, and the velocity that they have all given it.
    pub impacts: [Twist; 2],
    /// For a link: the greatest force of its articulation's motors, N.
    pub thrust: f64,
    /// The slot of its articulation's first link, and whether that has neither motors nor springs.
    pub root: Option<usize>,
    pub is_slack: bool,
    /// A sleeper does not move. Its mass still sets its contacts' stiffness, as when it was awake, so that a body which
    /// leans on it feels no change.
    pub is_pinned: bool,
    pub is_articulated: bool,
}

impl Motion {
    /// Whether both are links of one articulation, whose joints may hold them inside each other.
    pub fn is_kin_of(&self, other: &Self) -> bool {
        self.root.is_some() && self.root == other.root
    }

    pub fn new(body: &Body, gravity: DVec3) -> Self {
        Self {
            inverse_mass: 1.0 / body.definition.mass(),
            inverse_inertia: body.inverse_inertia_at(body.rotation, body.definition.inverse_inertia()),
            gravity: if body.is_pinned { DVec3::ZERO } else { body.gravity(gravity) },
            push: Twist::default(),
            free: body.velocity,
            velocity: body.velocity,
            moved: Twist::default(),
            rotation: None,
            joints: 0,
            moments: DVec3::ZERO,
            gathered: Twist::default(),
            carried: Twist::default(),
            link_mobility: None,
            contacts: if body.is_pinned { body.rest.contacts } else { 0 },
            supports: if body.is_pinned { body.rest.contacts } else { 0 },
            strain: Strain::default(),
            unrest: 0.0,
            strikes: 0,
            impacts: Default::default(),
            thrust: 0.0,
            root: None,
            is_slack: false,
            is_pinned: body.is_pinned,
            is_articulated: body.is_articulated,
        }
    }

    /// A contact meets one part in this many of the body's mass, and all the parts add up to the whole. They are
    /// equal, unless a few supports carry many small bodies, and then get up to half.
    pub fn parts(&self, is_support: bool) -> f64 {
        let (all, supports) = (f64::from(self.contacts), f64::from(self.supports));
        let few = 2.0 * supports + SPARE_PARTS;
        match (few < all, is_support) {
            (false, _) => all,
            (true, true) => few,
            (true, false) => (all - supports) * few / (few - supports),
        }
    }

    /// The change of velocity that a linear and an angular impulse make: `j / m`, and `I⁻¹ (r × j)`.
    pub fn mobility(&self, impulse: Twist) -> Twist {
        Twist { linear: impulse.linear * self.inverse_mass, angular: self.inverse_inertia * impulse.angular }
    }

    /// The mobility that lasting contacts and iterative joints reckon with.
    pub fn split_mobility(&self, impulse: Twist) -> Twist {
        self.link_mobility.as_ref().map_or_else(|| self.mobility(impulse), |link_mobility| **link_mobility * impulse)
    }

    /// The mobility, unless the body is pinned.
    pub fn change_from(&self, impulse: Twist) -> Twist {
        if self.is_pinned { Twist::default() } else { self.mobility(impulse) }
    }
}
