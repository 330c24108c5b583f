//! Between the model's values and the GPU's records.

use glam::{DVec3, Vec3};

use super::constants::*;
use super::records::{self, Body, Joint, Probe, Report, State};
use crate::model::tuning::NO_POINT;
use crate::model::{
    BodyDefinition, BodyId, BodyKind, Edit, Edited, Filter, JointDefinition, JointEdit, JointKind, JointState,
    Material, Meeting, Pose, Push, RawState, Region, Rest, Shape, Sighting,
};

fn narrow<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| value as f32)
}

fn padded(vector: DVec3) -> [f32; 4] {
    vector.as_vec3().extend(0.0).into()
}

fn widened([x, y, z, _]: [f32; 4]) -> [f64; 3] {
    [x, y, z].map(f64::from)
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
        Shape::Compound(_) => GENERAL | COMPOUND,
    }
}

pub fn body_flags(definition: &BodyDefinition) -> u32 {
    let (is_static, is_conveyor) = (definition.kind == BodyKind::Static, definition.surface_velocity() != [0.0; 3]);
    let flags = [
        (definition.kind == BodyKind::Dynamic, DYNAMIC),
        (is_static, STATIC),
        (is_conveyor, CONVEYOR),
        (is_static && !is_conveyor, STILL),
        (definition.is_light(), LIGHT),
        (definition.is_sensor, SENSOR),
        (definition.is_reported(), REPORTED),
        (definition.has_contact_events, EVENTS),
    ];
    flags.into_iter().filter(|flag| flag.0).fold(shape_flags(&definition.shape), |all, flag| all | flag.1)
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
            padding: [0; 3],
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
        let RawState { status, marks, island, .. } = *raw;
        let state = Self {
            ticks,
            offset,
            status,
            marks,
            island,
            rest_time: raw.rest.time as f32,
            activity: raw.rest.activity,
            contacts: raw.rest.contacts,
            brace: raw.brace as f32,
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
            rest: Rest { activity: self.activity, time: self.rest_time.into(), contacts: self.contacts },
            island,
            brace: self.brace.max(1.0).into(),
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
            Edit::LinearVelocity(linear) => (EDIT_LINEAR_VELOCITY, none.moving(linear, DVec3::ZERO)),
            Edit::AngularVelocity(angular) => (EDIT_ANGULAR_VELOCITY, none.moving(DVec3::ZERO, angular)),
            Edit::Impulse { linear, point: None, angular } => (EDIT_IMPULSE, none.moving(linear, angular)),
            Edit::Impulse { linear, point: Some(position), angular } => {
                (EDIT_IMPULSE_AT, State::at(Pose { position, ..Pose::default() }).moving(linear, angular))
            }
            Edit::Target(pose, _) => (EDIT_TARGET, State::at(pose)),
        };
        let time = if let Edit::Target(_, time) = *edit { time as f32 } else { 0.0 };
        // An empty slot holds the generation of its next body, which the GPU may insert by itself.
        let body = Body { generation: body.generation + u32::from(operation == EDIT_REMOVE), ..body };
        Self { body, state, material, slot: edited.id.slot, operation, time, padding: 0 }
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

impl Probe {
    pub fn new(position: DVec3, Filter { world, groups }: Filter, extent: [f32; 3], reach: f32) -> Self {
        let (ticks, offset) = split(position);
        Self { ticks, world, offset, groups, extent, reach, ..Self::default() }
    }

    pub fn of_region(region: &Region) -> Self {
        let (measures, pose) = (region.shape.measures(), region.pose());
        let probe =
            Self::new(pose.position, region.filter, narrow(measures.half_extents.into()), measures.outer as f32);
        Self { rotation: pose.rotation.as_quat().into(), flags: [shape_flags(&region.shape), 0, 0, 0], ..probe }
    }
}

impl Report {
    pub fn body(&self, side: usize) -> BodyId {
        BodyId { slot: self.slots[side], generation: self.generations[side] }
    }

    pub fn sighting(self) -> Sighting {
        let has = |bit: u32| self.kind & bit != 0;
        let meeting = match () {
            () if has(REPORT_SENSED) => Meeting::Sensed,
            () if has(REPORT_DORMANT) => Meeting::Dormant,
            () => Meeting::Contact { is_near: has(REPORT_NEAR) },
        };
        let [point, normal, impulse] = [self.point, self.normal, self.impulse].map(Vec3::from);
        Sighting {
            bodies: [self.body(0), self.body(1)],
            meeting,
            has_events: has(REPORT_EVENTS),
            point,
            normal,
            impulse,
        }
    }
}

impl Joint {
    pub fn state(self) -> JointState {
        JointState {
            anchors: [self.second_anchor, self.first_anchor].map(|anchor| anchor.map(f64::from)),
            axes: [self.second_axes, self.first_axes].map(|axes| axes.map(f64::from)),
            length: self.length.into(),
            angle: self.angle.into(),
            force: widened(self.force),
            torque: widened(self.torque),
            axial: widened(self.axial),
            tension: self.force[3].into(),
            is_broken: self.is_broken != 0,
        }
    }
}

impl records::JointEdit {
    pub fn new(slot: u32, definition: &JointDefinition, edit: &JointEdit) -> Self {
        let kind = match definition.kind {
            JointKind::Ball => JOINT_BALL,
            JointKind::Hinge => JOINT_HINGE,
            JointKind::Slider => JOINT_SLIDER,
            JointKind::Fixed => JOINT_FIXED,
            JointKind::Distance => JOINT_DISTANCE,
        };
        let [second, first] = definition.anchors.map(DVec3::from);
        let ((first_ticks, first_anchor), (second_ticks, second_anchor)) = (split(first), split(second));
        let joint = Joint {
            slots: [definition.bodies[1].slot, definition.bodies[0].slot],
            kind,
            generation: definition.generation,
            first_anchor,
            length: first.distance(second) as f32,
            second_anchor,
            first_axes: definition.axes().as_quat().into(),
            limits: definition.range(),
            motor: definition.motor.map(|value| value.min(1e30)),
            spring: definition.spring,
            break_force: definition.break_force.unwrap_or(f32::MAX).min(f32::MAX),
            ..Joint::default()
        };
        let (operation, joint) = match edit {
            JointEdit::Insert => (EDIT_INSERT, joint),
            JointEdit::Remove => (EDIT_REMOVE, Joint { kind: 0, ..joint }),
            JointEdit::Tune => (EDIT_REDEFINE, joint),
            JointEdit::Restore(state) => {
                let ([second_anchor, first_anchor], [second_axes, first_axes]) =
                    (state.anchors.map(narrow), state.axes.map(narrow));
                let force = DVec3::from(state.force).extend(state.tension).as_vec4().into();
                let [torque, axial] = [state.torque, state.axial].map(|load| padded(load.into()));
                let (length, angle, is_broken) = (state.length as f32, state.angle as f32, state.is_broken.into());
                (
                    EDIT_RESTORE,
                    Joint {
                        first_anchor,
                        length,
                        second_anchor,
                        angle,
                        first_axes,
                        second_axes,
                        is_broken,
                        force,
                        torque,
                        axial,
                        ..joint
                    },
                )
            }
        };
        Self { joint, first_ticks, slot, second_ticks, operation }
    }
}
