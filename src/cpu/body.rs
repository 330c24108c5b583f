//! A body of the reference, and the motion that the solver gives it within a step.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::pieces::{Piece, pieces_near};
use super::spatial::Spatial;
use crate::model::shape::Measures;
use crate::model::tuning::{LOCKED_INERTIA, SPARE_PARTS};
use crate::model::{BodyDefinition, BodyId, BodyKind, Edited, Periods, Pose, RawState, Rest, Shape, status};

#[derive(Clone, Debug)]
pub struct Body {
    pub id: BodyId,
    pub definition: BodyDefinition,
    pub measures: Measures,
    /// The centre of mass and the principal axes.
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: Twist,
    /// These are as in `RawState`.
    pub status: u32,
    pub marks: u32,
    pub rest: Rest,
    pub island: u32,
    pub brace: f64,
    /// Whether it sleeps through the present step, and so does not move.
    pub is_dormant: bool,
    /// In the present step.
    pub is_in_mechanism: bool,
    pub space: Space,
}

/// What a world's settings say of where its bodies can meet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Space {
    pub periods: Periods,
    /// As `Settings::bridge_reach`.
    pub bridge_reach: f64,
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
    pub fn new(Edited { id, definition }: Edited<'_>, space: Space) -> Self {
        let [linear, angular] = definition.starting_velocities().map(Vec3::as_dvec3);
        let Pose { position, rotation } = definition.starting_pose();
        let (measures, velocity, definition) =
            (definition.shape.measures(), Twist { linear, angular }, definition.clone());
        Self {
            id,
            definition,
            measures,
            position,
            rotation,
            velocity,
            status: status::AWAKE,
            marks: status::PLACED,
            rest: Rest::default(),
            island: 0,
            brace: 1.0,
            is_dormant: false,
            is_in_mechanism: false,
            space,
        }
    }

    pub fn raw(&self) -> RawState {
        let Self { status, marks, rest, island, brace, velocity: Twist { linear, angular }, .. } = *self;
        let (offset, rotation) = (self.position.into(), self.rotation.into());
        RawState {
            ticks: [0; 3],
            offset,
            rotation,
            linear: linear.into(),
            angular: angular.into(),
            status,
            marks,
            rest,
            island,
            brace,
        }
    }

    pub fn restore(&mut self, raw: &RawState) {
        Pose { position: self.position, rotation: self.rotation } = raw.pose();
        self.velocity = Twist { linear: raw.linear.into(), angular: raw.angular.into() };
        (self.status, self.marks, self.rest, self.island) = (raw.status, raw.marks, raw.rest, raw.island);
        self.brace = raw.brace.max(1.0);
    }

    pub fn takes_part(&self) -> bool {
        self.status == status::AWAKE || self.status == status::ASLEEP
    }

    /// Whether it has an image in every period of space.
    pub fn repeats(&self) -> bool {
        self.space.periods.are_some() && self.space.periods.repeat(self.shape())
    }

    /// From another body's centre to this one's, by the shortest way if both repeat.
    pub fn way_from(&self, other: &Self) -> DVec3 {
        let way = self.position - other.position;
        if self.repeats() && other.repeats() { self.space.periods.shortest(way) } else { way }
    }

    /// Its pose from another body's centre, likewise.
    pub fn seen_from(&self, other: &Self) -> Pose {
        Pose { position: self.way_from(other), rotation: self.rotation }
    }

    /// The shortest of the ways to or from it that differ from this one by whole periods, if it repeats.
    pub fn shortest(&self, way: DVec3) -> DVec3 {
        if self.repeats() { self.space.periods.shortest(way) } else { way }
    }

    /// Brings it in between the periodic sides.
    pub fn wrap(&mut self) {
        if self.repeats() && self.takes_part() {
            self.position = self.space.periods.wrapped(self.position);
        }
    }

    /// How far a liquid bridge can reach from it, m.
    pub fn bridge_reach(&self) -> f64 {
        self.space.bridge_reach.min(self.size())
    }

    /// From its origin to its centre of mass, in world axes, at this rotation.
    pub fn centre(&self, rotation: DQuat) -> DVec3 {
        self.shape().principal_pose().map_or(DVec3::ZERO, |principal| -(rotation * principal.inverse().position))
    }

    pub fn pose_from(&self, origin: DVec3) -> Pose {
        Pose { position: self.position - origin, rotation: self.rotation }
    }

    pub fn pieces_from(&self, origin: DVec3) -> Vec<Piece<'_>> {
        pieces_near(self.shape(), self.pose_from(origin), DVec3::ZERO, DVec3::ZERO, DVec3::splat(1e30))
    }

    /// The pieces that come within `reach` of a path, all measured from `origin`.
    pub fn pieces_along(&self, origin: DVec3, path: DVec3, reach: f64) -> Vec<Piece<'_>> {
        let [start, path] = [origin - self.position, path].map(|vector| self.rotation.inverse() * vector);
        pieces_near(self.shape(), self.pose_from(origin), start, path, DVec3::splat(reach))
    }

    pub fn shape(&self) -> &Shape {
        &self.definition.shape
    }

    /// Whether it is of the dynamic kind, awake or asleep.
    pub fn has_mass(&self) -> bool {
        self.definition.kind == BodyKind::Dynamic
    }

    /// Whether contacts can move it in this step.
    pub fn is_dynamic(&self) -> bool {
        self.has_mass() && !self.is_dormant
    }

    /// Static, with a surface that stands still too.
    pub fn is_still(&self) -> bool {
        self.definition.kind == BodyKind::Static && self.definition.surface_velocity() == [0.0; 3]
    }

    /// The least half-size, m.
    pub fn size(&self) -> f64 {
        self.measures.size
    }

    /// Zero for a plane.
    pub fn half_extents(&self) -> DVec3 {
        self.measures.half_extents
    }

    /// How far the body's bounding box, or a plane, reaches from its origin along a unit direction, m.
    pub fn support(&self, direction: DVec3) -> f64 {
        self.half_extents().dot((self.rotation.inverse() * direction).abs())
    }

    /// The acceleration of free fall for this body, m/s².
    pub fn gravity(&self, gravity: DVec3) -> DVec3 {
        if self.has_mass() { gravity * f64::from(self.definition.gravity_scale) } else { DVec3::ZERO }
    }

    /// In world axes, from that about the principal axes. A locked axis is all but held.
    pub fn inverse_inertia_at(&self, rotation: DQuat, principal: DVec3) -> DMat3 {
        let (axes, free) = (DMat3::from_quat(rotation), self.definition.free_axes());
        if free == DVec3::ONE {
            return axes * DMat3::from_diagonal(principal) * axes.transpose();
        }
        let (mask, held) = (DMat3::from_diagonal(free), (1.0 - free) * LOCKED_INERTIA / principal.min_element());
        (mask * axes * DMat3::from_diagonal(principal.recip()) * axes.transpose() * mask + DMat3::from_diagonal(held))
            .inverse()
    }

    /// In world axes, m/s.
    pub fn surface_velocity(&self) -> DVec3 {
        self.rotation * self.definition.solver_surface_velocity()
    }
}

/// A body as the solver sees it. Unless it has a joint, its inertia and its pose stay as they were at the start of the step.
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
    /// A dynamic body with a joint is turned in every substep: were a thin link's inertia to lag behind its anchors, the
    /// pull of its joints would set it spinning about its length.
    pub rotation: Option<DQuat>,
    /// For such a body: the number of its joints, and its principal moments as those have left them.
    pub joints: u32,
    pub moments: DVec3,
    /// For a body of a mechanism: the impulse that its links give it; what the last solve added to `free`; and how it
    /// answers lasting contacts, unless that is by its own mass.
    pub gathered: Twist,
    pub carried: Twist,
    pub offer: Option<Box<Spatial>>,
    /// The number of its manifolds, and of its joints that are swept; zero unless it is dynamic.
    pub contacts: u32,
    /// How many of those are joints, or manifolds with a support.
    pub supports: u32,
    /// How many times its own inertia it has been given. The inverse mass, inertia and gravity are divided by this.
    pub brace: f64,
    /// A sleeper does not move. Its mass still sets its contacts' stiffness, as when it was awake, so that a body which
    /// leans on it feels no change.
    pub is_pinned: bool,
}

impl Motion {
    pub fn new(body: &Body, gravity: DVec3) -> Self {
        let brace = if body.is_in_mechanism { 1.0 } else { body.brace };
        Self {
            inverse_mass: 1.0 / (body.definition.mass() * brace),
            inverse_inertia: body.inverse_inertia_at(body.rotation, body.definition.inverse_inertia() / brace),
            gravity: if body.is_dormant { DVec3::ZERO } else { body.gravity(gravity) / brace },
            push: Twist::default(),
            free: body.velocity,
            velocity: body.velocity,
            moved: Twist::default(),
            rotation: None,
            joints: 0,
            moments: DVec3::ZERO,
            gathered: Twist::default(),
            carried: Twist::default(),
            offer: None,
            contacts: if body.is_dormant { body.rest.contacts } else { 0 },
            supports: if body.is_dormant { body.rest.contacts } else { 0 },
            brace,
            is_pinned: body.is_dormant,
        }
    }

    /// A contact is offered one part in this many of the body's mass, and all the parts add up to the whole. They are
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

    /// The speed at which the body would have the energy of this spin, m/s.
    pub fn turning_speed(&self, spin: DVec3) -> f64 {
        spin.dot((self.inverse_inertia / self.inverse_mass).inverse() * spin).max(0.0).sqrt()
    }

    /// The change of velocity that a linear and an angular impulse make: `j / m`, and `I⁻¹ (r × j)`.
    pub fn response(&self, impulse: Twist) -> Twist {
        Twist { linear: impulse.linear * self.inverse_mass, angular: self.inverse_inertia * impulse.angular }
    }

    /// The response that lasting contacts and swept joints reckon with.
    pub fn offered(&self, impulse: Twist) -> Twist {
        self.offer.as_ref().map_or_else(|| self.response(impulse), |offer| **offer * impulse)
    }

    /// The response, unless the body is pinned.
    pub fn change_from(&self, impulse: Twist) -> Twist {
        if self.is_pinned { Twist::default() } else { self.response(impulse) }
    }
}
