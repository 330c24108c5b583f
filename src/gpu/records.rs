//! The records that the host writes or reads. `shaders/common/records.wgsl` says what each field means.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::constants::*;
use crate::model::{BodyDefinition, BodyKind, BodyState, BodyStatus, Shape};

/// Declares each record, and lists its offsets for the test that holds them against the shaders'.
macro_rules! records {
    ($($name:ident { $($field:ident: $kind:ty,)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $(pub $field: $kind,)* }
        )*

        #[cfg(test)]
        pub const LAYOUTS: &[(&str, usize, &[(&str, usize)])] = &[
            $((stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field))),*])),*
        ];
    };
}

records! {
    Parameters {
        gravity: [f32; 3],
        time_step: f32,
        substep: f32,
        compliance: f32,
        recovery: f32,
        restitution_threshold: f32,
        substeps: u32,
        slots: u32,
        buckets: u32,
        has_hub_passes: u32,
        ball_capacity: u32,
        pair_capacity: u32,
        manifold_capacity: u32,
        link_capacity: u32,
        history_capacity: u32,
        pair_limit: u32,
        edits: u32,
        padding: u32,
    }
    Stage {
        weight: f32,
        sweep: u32,
        index: u32,
        padding: u32,
    }
    Body {
        half_extents: [f32; 3],
        flags: u32,
        inverse_inertia: [f32; 3],
        inverse_mass: f32,
        surface_velocity: [f32; 3],
        gravity_scale: f32,
        friction: f32,
        restitution: f32,
        linear_damping: f32,
        angular_damping: f32,
        world: u32,
        groups: u32,
        collides_with: u32,
        padding: u32,
    }
    State {
        ticks: [i32; 3],
        status: u32,
        offset: [f32; 3],
        is_fresh: u32,
        linear: [f32; 3],
        rest_time: f32,
        angular: [f32; 3],
        island: u32,
        rotation: [f32; 4],
    }
    Edit {
        body: Body,
        state: State,
        slot: u32,
        operation: u32,
        padding: [u32; 2],
    }
    Placement {
        bucket: u32,
        place: u32,
        share: f32,
    }
    Counters {
        balls: u32,
        box_pairs: u32,
        mixed_pairs: u32,
        manifolds: u32,
        links: u32,
        hubs: u32,
        near_hub: u32,
        crowded: u32,
        touching: u32,
        deepest_overlap: f32,
        set_aside: u32,
        padding: u32,
        fired: [[u32; 32]; 8],
    }
    Plan {
        balls: [u32; 4],
        box_pairs: [u32; 4],
        mixed_pairs: [u32; 4],
        manifolds: [u32; 4],
        contacts: [u32; 4],
        hubs: [u32; 4],
        places: u32,
        halted: u32,
        padding: [u32; 2],
    }
    BallPair {
        places: [u32; 2],
        friction: f32,
        bias: f32,
    }
    BallGeometry {
        normal: [f32; 3],
        separation: f32,
    }
    Frame {
        normal: [f32; 3],
        friction: f32,
        first_arm: [f32; 3],
        first: u32,
        second_arm: [f32; 3],
        second: u32,
        surface_velocity: [f32; 2],
        restitution: f32,
        padding: u32,
    }
    Points {
        u: [f32; 4],
        v: [f32; 4],
        separation: [f32; 4],
        bias: [f32; 4],
    }
}

impl Body {
    pub fn new(definition: &BodyDefinition) -> Self {
        let shape = match definition.shape {
            Shape::Sphere { .. } => SPHERE,
            Shape::Box { .. } => BOX,
            Shape::Plane => PLANE,
        };
        let (is_dynamic, is_static) = (definition.kind == BodyKind::Dynamic, definition.kind == BodyKind::Static);
        let is_conveyor = definition.surface_velocity != [0.0; 3];
        let flags = [
            (is_dynamic, DYNAMIC),
            (is_static, STATIC),
            (is_conveyor, CONVEYOR),
            (is_static && !is_conveyor, STILL | LIGHT),
            (shape == SPHERE && !is_conveyor, LIGHT),
        ];
        let if_dynamic = |value: f32| if is_dynamic { value } else { 0.0 };
        Self {
            half_extents: definition.shape.half_extents().unwrap_or_default(),
            flags: flags.into_iter().filter(|flag| flag.0).fold(shape, |all, flag| all | flag.1),
            inverse_inertia: definition.inverse_inertia().as_vec3().into(),
            inverse_mass: definition.mass().recip() as f32,
            surface_velocity: definition.surface_velocity,
            gravity_scale: if_dynamic(definition.gravity_scale),
            friction: definition.friction,
            restitution: definition.restitution,
            linear_damping: if_dynamic(definition.linear_damping),
            angular_damping: if_dynamic(definition.angular_damping),
            world: definition.world,
            groups: definition.groups,
            collides_with: definition.collides_with,
            padding: 0,
        }
    }
}

impl State {
    pub fn new(definition: &BodyDefinition) -> Self {
        let [linear, angular] = definition.starting_velocities().map(Into::into);
        Self { linear, angular, ..Self::at(definition.position, definition.rotation()) }
    }

    /// At rest.
    pub fn at(position: [f64; 3], rotation: [f32; 4]) -> Self {
        let ticks = (DVec3::from(position) / TICK).round();
        let offset = (DVec3::from(position) - ticks * TICK).as_vec3().into();
        Self { ticks: ticks.as_ivec3().into(), status: AWAKE, offset, is_fresh: 1, rotation, ..Self::default() }
    }

    pub fn public(&self) -> BodyState {
        let position = DVec3::from(self.ticks.map(f64::from)) * TICK + DVec3::from(self.offset.map(f64::from));
        BodyState {
            position: position.as_vec3().into(),
            precise_position: position.into(),
            rotation: self.rotation,
            linear_velocity: self.linear,
            angular_velocity: self.angular,
            status: if self.status == SET_ASIDE { BodyStatus::SetAside } else { BodyStatus::Awake },
        }
    }
}
