//! A body of the reference.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::common::spatial::Twist;
use super::shapes::pieces::{Piece, pieces_near};
use crate::model::effort::{Effort, Need};
use crate::model::shape::Measures;
use crate::model::tuning::LOCKED_INERTIA;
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
    pub need: Need,
    /// What it has in the present step. A kinematic body has the collision steps that its motion needs.
    pub effort: Effort,
    /// Whether it stands still through the present collision step: it is asleep, or has none of its own now.
    pub is_pinned: bool,
    /// In the present step.
    pub is_articulated: bool,
    /// Likewise, it is a member of a weldment. It then counts as articulated too.
    pub is_welded: bool,
    pub space: Space,
}

/// What a world's settings say of where its bodies can meet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Space {
    pub periods: Periods,
    /// As `Settings::bridge_reach`.
    pub bridge_reach: f64,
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
            need: Need::default(),
            effort: Effort { collision_steps: 1, substeps: 1 },
            is_pinned: false,
            is_articulated: false,
            is_welded: false,
            space,
        }
    }

    pub fn raw(&self) -> RawState {
        let Self { status, marks, rest, island, need, velocity: Twist { linear, angular }, .. } = *self;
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
            need,
        }
    }

    pub fn restore(&mut self, raw: &RawState) {
        Pose { position: self.position, rotation: self.rotation } = raw.pose();
        self.velocity = Twist { linear: raw.linear.into(), angular: raw.angular.into() };
        (self.status, self.marks, self.rest, self.island) = (raw.status, raw.marks, raw.rest, raw.island);
        self.need = raw.need;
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
        self.has_mass() && !self.is_pinned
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
