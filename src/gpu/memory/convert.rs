//! Between the model's values and the GPU's records.

use glam::{DVec3, Vec3};

use crate::gpu::effort::needs;
use crate::gpu::layout::constants::*;
use crate::gpu::layout::records;
use crate::gpu::layout::records::{Body, Parameters, Query, QueryHit, Report, State};
use crate::gpu::sleep::activity;
use crate::model::effort::Need;
use crate::model::tuning::NO_POINT;
use crate::model::{
    BodyDefinition, BodyId, BodyKind, Cast, Edit, Edited, Error, Filter, Material, PairKind, PairReport, Periods, Pose,
    Push, RawState, Region, Result, Shape, whole_blow,
};

pub fn narrow<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| value as f32)
}

fn padded(vector: DVec3) -> [f32; 4] {
    vector.as_vec3().extend(0.0).into()
}

/// A position as ticks and a remainder.
pub fn split(position: DVec3) -> ([i32; 3], [f32; 3]) {
    let ticks = (position / TICK).round();
    (ticks.as_ivec3().into(), (position - ticks * TICK).as_vec3().into())
}

pub fn shape_flags(shape: &Shape) -> u32 {
    match shape {
        Shape::Sphere { .. } => SPHERE,
        Shape::Box { .. } => BOX,
        Shape::Plane => PLANE,
        Shape::Capsule { .. } => GENERAL | CAPSULE,
        Shape::Cylinder { .. } => GENERAL | CYLINDER,
        Shape::Hull(_) => GENERAL | HULL,
        Shape::Mesh(_) => GENERAL | MESH,
        Shape::Heightfield(_) => GENERAL | MESH | HEIGHTFIELD,
        Shape::Compound(compound) => GENERAL | COMPOUND | if compound.is_clump() { CLUMP } else { 0 },
    }
}

pub fn body_flags(definition: &BodyDefinition) -> u32 {
    let (is_static, is_conveyor) = (definition.kind == BodyKind::Static, definition.surface_velocity() != [0.0; 3]);
    let flags = [
        (definition.kind == BodyKind::Dynamic, DYNAMIC),
        (is_static, STATIC),
        (is_conveyor, CONVEYOR),
        (is_static && !is_conveyor, STILL),
        (definition.makes_ball_contacts(), MAKES_BALL_CONTACTS),
        (definition.is_sensor, SENSOR),
        (definition.is_reported(), REPORTED),
        (definition.has_contact_events, EVENTS),
        (definition.hit_speed().is_some(), HITS),
    ];
    let locks = (0..).zip(definition.free_axes().to_array()).map(|(axis, free)| (free == 0.0, LOCKED << axis));
    flags.into_iter().chain(locks).filter(|flag| flag.0).fold(shape_flags(&definition.shape), |all, flag| all | flag.1)
}

impl Parameters {
    /// With nothing else set.
    pub fn of_space(periods: &Periods) -> Self {
        let [(period_ticks, period_offset), (low_ticks, low_offset)] = [periods.lengths, periods.low].map(split);
        let (inverse_periods, repeating_radius) = (narrow(periods.inverses().into()), periods.largest_radius());
        Self {
            period_ticks,
            period_offset,
            inverse_periods,
            low_ticks,
            low_offset,
            repeating_radius,
            ..Self::default()
        }
    }
}

impl Body {
    /// `geometry` is the first record of the shape's data, and `material` a row of the table of materials.
    pub fn new(Edited { id, definition }: Edited<'_>, geometry: u32, material: u32) -> Self {
        let measures = definition.shape.measures();
        Self {
            half_extents: narrow(measures.half_extents.into()),
            flags: body_flags(definition),
            inverse_inertia: narrow(definition.inverse_inertia().into()),
            inverse_mass: definition.mass().recip() as f32,
            size: measures.size.min(NO_POINT) as f32,
            outer_radius: measures.outer as f32,
            gravity_scale: if definition.kind == BodyKind::Dynamic { definition.gravity_scale } else { 0.0 },
            material,
            world: definition.world,
            groups: definition.groups,
            collides_with: definition.collides_with,
            generation: id.generation,
            geometry,
            wall_map: 0,
            volume: measures.volume.min(1e30) as f32,
            padding: 0,
        }
    }
}

impl State {
    /// At rest.
    fn at(pose: Pose) -> Self {
        let (ticks, offset) = split(pose.position);
        Self {
            ticks,
            status: AWAKE,
            offset,
            marks: PLACED,
            rotation: pose.rotation.as_quat().into(),
            ..Self::default()
        }
    }

    fn moving(self, linear: DVec3, angular: DVec3) -> Self {
        Self { linear: narrow(linear.into()), angular: narrow(angular.into()), ..self }
    }

    fn from_raw(raw: &RawState) -> Self {
        // The reference keeps the whole position in the remainder.
        let is_split = raw.offset.iter().all(|offset| offset.abs() <= TICK);
        let (ticks, offset) = if is_split { (raw.ticks, narrow(raw.offset)) } else { split(raw.pose().position) };
        let (RawState { status, marks, island, .. }, [effort, loads]) = (*raw, needs::pack(&raw.need));
        let [activity, contacts] = activity::pack(&raw.rest, status);
        let state = Self {
            ticks,
            offset,
            status,
            marks,
            island,
            rest_time: raw.rest.time as f32,
            activity,
            contacts,
            effort,
            loads,
            rotation: narrow(raw.rotation),
            ..Self::default()
        };
        state.moving(raw.linear.into(), raw.angular.into())
    }

    pub fn raw(self) -> RawState {
        let Self { ticks, status, marks, island, .. } = self;
        let [offset, linear, angular] = [self.offset, self.linear, self.angular].map(|vector| vector.map(f64::from));
        RawState {
            ticks,
            offset,
            rotation: self.rotation.map(f64::from),
            linear,
            angular,
            status,
            marks,
            rest: activity::unpack([self.activity, self.contacts], self.rest_time, status),
            island,
            need: needs::unpack(self.effort, self.loads),
        }
    }
}

impl records::Edit {
    pub fn new(edited: Edited<'_>, body: Body, material: Material, edit: &Edit) -> Self {
        let none = State::default();
        let (operation, state) = match *edit {
            Edit::Insert => {
                let [linear, angular] = edited.definition.starting_velocities().map(Vec3::as_dvec3);
                (EDIT_INSERT, State::at(edited.definition.starting_pose()).moving(linear, angular))
            }
            Edit::Restore(ref raw) => (EDIT_RESTORE, State::from_raw(raw)),
            Edit::Remove => (EDIT_REMOVE, State { marks: PLACED, ..none }),
            Edit::Redefine | Edit::Wake => (EDIT_REDEFINE, none),
            Edit::Watch => (EDIT_WATCH, none),
            Edit::Stop => (EDIT_STOP, none),
            Edit::Place(pose) => (EDIT_PLACE, State::at(pose)),
            Edit::Reshape(shift) => (EDIT_RESHAPE, State::at(shift)),
            Edit::LinearVelocity(linear) => (EDIT_LINEAR_VELOCITY, none.moving(linear, DVec3::ZERO)),
            Edit::AngularVelocity(angular) => (EDIT_ANGULAR_VELOCITY, none.moving(DVec3::ZERO, angular)),
            Edit::Impulse { linear, point: None, angular } => (EDIT_IMPULSE, none.moving(linear, angular)),
            Edit::Impulse { linear, point: Some(position), angular } => {
                (EDIT_IMPULSE_AT, State::at(Pose { position, ..Pose::default() }).moving(linear, angular))
            }
            Edit::Target(pose, _, collision_steps) => {
                let [effort, _] = needs::pack(&Need { collision_steps, ..Need::default() });
                (EDIT_TARGET, State { effort, ..State::at(pose) })
            }
        };
        let time = if let Edit::Target(_, time, _) = *edit { time as f32 } else { 0.0 };
        // An empty slot holds the generation of its next body, which the GPU may insert by itself.
        let body = Body { generation: body.generation + u32::from(operation == EDIT_REMOVE), ..body };
        Self { body, state, material, slot: edited.id.slot, operation, time }
    }
}

impl records::Push {
    pub fn new(slot: u32, push: &Push) -> Self {
        let (ticks, [x, y, z]) = split(push.point);
        Self {
            ticks,
            slot,
            offset: [x, y, z, 0.0],
            levered: padded(push.levered),
            force: padded(push.force),
            torque: padded(push.torque),
        }
    }
}

impl Query {
    pub fn new(position: DVec3, Filter { world, groups }: Filter, reach: f32) -> Self {
        let (ticks, offset) = split(position);
        Self { ticks, world, offset, groups, reach, ..Self::default() }
    }

    /// `geometry` is the first record of the shape's data.
    pub fn of_region(region: &Region, geometry: u32) -> Self {
        let (measures, pose) = (region.shape.measures(), region.pose());
        Self {
            rotation: pose.rotation.as_quat().into(),
            half_extents: narrow(measures.half_extents.into()),
            flags: shape_flags(&region.shape),
            geometry,
            ..Self::new(pose.position, region.filter, measures.outer as f32)
        }
    }

    pub fn of_cast(cast: &Cast, geometry: u32) -> Self {
        let (region, ignored) = (Self::of_region(&cast.region, geometry), cast.ignored.map_or(NONE, BodyId::slot));
        let inverse_mass = f64::from(cast.least_mass).recip().min(f32::MAX.into()) as f32;
        Self { direction: cast.direction, reach: cast.length, ignored, inverse_mass, ..region }
    }
}

impl Report {
    pub fn body(&self, side: usize) -> BodyId {
        BodyId { slot: self.slots[side], generation: self.generations[side] }
    }

    pub fn report(self) -> PairReport {
        let has = |bit: u32| self.kind & bit != 0;
        let kind = match () {
            () if has(REPORT_SENSED) => PairKind::Sensed,
            () if has(REPORT_SLEEPING) => PairKind::Sleeping,
            () if has(REPORT_HIT) => {
                PairKind::Hit { speed: self.speed, is_early: has(REPORT_EARLY), is_late: has(REPORT_HITTING) }
            }
            () => PairKind::Contact { is_near: has(REPORT_NEAR) },
        };
        let [point, normal, impulse] = [self.point, self.normal, self.impulse].map(Vec3::from);
        let blow = [self.impact_impulse, impulse.dot(normal), self.fallen];
        let impulse = if has(REPORT_HIT) { normal * whole_blow(self.speed, blow) } else { impulse };
        PairReport {
            bodies: [self.body(0), self.body(1)],
            kind,
            has_events: has(REPORT_EVENTS),
            point,
            normal,
            impulse,
            torques: [self.first_torque, self.second_torque].map(Vec3::from),
        }
    }
}

impl QueryHit {
    pub fn part(&self) -> Option<u32> {
        (self.part != NONE).then_some(self.part)
    }

    /// `None` for a miss.
    pub fn body(&self) -> Result<Option<BodyId>> {
        if self.is_cut_short != 0 {
            return Err(Error::Device("the driver ended a search early: shorten the ray or the cast".into()));
        }
        Ok((self.slot != NONE).then_some(BodyId { slot: self.slot, generation: self.generation }))
    }
}
