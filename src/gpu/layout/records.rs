//! The records that the host writes or reads. `shaders/common/records.wesl` says what each field means.

use bytemuck::{Pod, Zeroable};

use super::constants::LEVELS;
use crate::model::{Drive, Material};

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
        gravity_strength: f32,
        softness: f32,
        overlap_limit: f32,
        restitution_threshold: f32,
        substeps: u32,
        slots: u32,
        buckets: u32,
        has_hub_passes: u32,
        ball_capacity: u32,
        pair_capacity: u32,
        manifold_capacity: u32,
        edge_capacity: u32,
        history_capacity: u32,
        pair_limit: u32,
        general_capacity: u32,
        piece_capacity: u32,
        report_capacity: u32,
        items: u32,
        joints: u32,
        may_sleep: u32,
        has_rolling: u32,
        has_previous_poses: u32,
        rolls: u32,
        rest_speed: f32,
        effort_passes: u32,
        middle: f32,
        scheduled_substeps: u32,
        has_whirl_passes: u32,
        cell_strides: [u32; 3],
        heads: u32,
        tile_jumps: [u32; 3],
        sinks: u32,
        tile_shifts: [u32; 3],
        quotas: u32,
        has_hub_parts: u32,
        link_capacity: u32,
        joint_passes: u32,
        controlled_joints: u32,
        period_ticks: [i32; 3],
        repeating_radius: f32,
        period_offset: [f32; 3],
        bridge_reach: f32,
        inverse_periods: [f32; 3],
        bonds: u32,
        low_ticks: [i32; 3],
        pair_laws: u32,
        low_offset: [f32; 3],
        coupling_capacity: u32,
        member_capacity: u32,
        weldment_capacity: u32,
        surfaces: u32,
        link_wrenches: u32,
        extra_manifolds: u32,
        collision_step: u32,
        collision_steps: u32,
        least_level: u32,
        substep_cap: u32,
        level_cap: u32,
        firmest: f32,
        blow_scale: f32,
        bond_scale: f32,
        strongest_bond: f32,
        has_shortlist: u32,
        contact_passes: u32,
        fields: u32,
        exclusions: u32,
        padding: [u32; 2],
    }
    PairLaw {
        names: [u32; 2],
        friction: f32,
        restitution: f32,
        rolling_friction: f32,
        pull_off: f32,
        bridge_pull: f32,
        volume: f32,
        rupture: f32,
        padding: [u32; 3],
    }
    Iteration {
        weight: f32,
        in_substep: u32,
        index: u32,
        padding: u32,
    }
    Round {
        start: u32,
        end: u32,
        padding: [u32; 2],
    }
    Body {
        half_extents: [f32; 3],
        flags: u32,
        inverse_inertia: [f32; 3],
        inverse_mass: f32,
        size: f32,
        outer_radius: f32,
        gravity_scale: f32,
        material: u32,
        world: u32,
        groups: u32,
        collides_with: u32,
        generation: u32,
        geometry: u32,
        wall_map: u32,
        volume: f32,
        padding: u32,
    }
    State {
        ticks: [i32; 3],
        status: u32,
        offset: [f32; 3],
        marks: u32,
        linear: [f32; 3],
        rest_time: f32,
        angular: [f32; 3],
        island: u32,
        rotation: [f32; 4],
        activity: u32,
        contacts: u32,
        effort: u32,
        loads: u32,
    }
    Pose {
        position: [f32; 3],
        status: u32,
        rotation: [f32; 4],
    }
    Edit {
        body: Body,
        state: State,
        material: Material,
        slot: u32,
        operation: u32,
        time: f32,
    }
    Push {
        ticks: [i32; 3],
        slot: u32,
        offset: [f32; 4],
        levered: [f32; 4],
        force: [f32; 4],
        torque: [f32; 4],
    }
    Query {
        ticks: [i32; 3],
        world: u32,
        offset: [f32; 3],
        groups: u32,
        direction: [f32; 3],
        reach: f32,
        rotation: [f32; 4],
        half_extents: [f32; 3],
        flags: u32,
        ignored: u32,
        inverse_mass: f32,
        speed: f32,
        geometry: u32,
    }
    Field {
        ticks: [i32; 3],
        world: u32,
        offset: [f32; 3],
        groups: u32,
        velocity: [f32; 3],
        kind: u32,
        rotation: [f32; 4],
        half_extents: [f32; 3],
        flags: u32,
        up: [f32; 3],
        height: f32,
        density: f32,
        drag: f32,
        impulse: f32,
        is_in_all_worlds: u32,
    }
    Report {
        slots: [u32; 2],
        generations: [u32; 2],
        point: [f32; 3],
        speed: f32,
        normal: [f32; 3],
        kind: u32,
        impulse: [f32; 3],
        edge: u32,
        first_torque: [f32; 3],
        impact_impulse: f32,
        second_torque: [f32; 3],
        fallen: f32,
    }
    QueryHit {
        slot: u32,
        generation: u32,
        query: u32,
        is_cut_short: u32,
        normal: [f32; 3],
        distance: f32,
        point: [f32; 3],
        gap: f32,
        part: u32,
        padding: [u32; 3],
    }
    Sums {
        momentum: [f32; 3],
        mass: f32,
        angular_momentum: [f32; 3],
        kinetic_energy: f32,
        potential_energy: f32,
        awake: u32,
        padding: [u32; 2],
    }
    Joint {
        slots: [u32; 2],
        kind: u32,
        generation: u32,
        first_anchor: [f32; 3],
        length: f32,
        second_anchor: [f32; 3],
        angle: f32,
        first_axes: [f32; 4],
        second_axes: [f32; 4],
        drives: [Drive; 3],
        force: [f32; 3],
        tension: f32,
        torque: [f32; 3],
        is_broken: u32,
        axial: [[f32; 3]; 3],
        traits: u32,
        strengths: [f32; 2],
        plain_force: f32,
        armature: f32,
        rate: f32,
        offset: f32,
    }
    JointReading {
        coordinates: [f32; 3],
        speed: f32,
        force: [f32; 3],
        effort: f32,
        torque: [f32; 3],
        kind: u32,
    }
    JointEdit {
        joint: Joint,
        first_ticks: [i32; 3],
        slot: u32,
        second_ticks: [i32; 3],
        operation: u32,
    }
    HistoryRecord {
        words: [u32; 2],
        load: [f32; 3],
    }
    Placement {
        bucket: u32,
        rank: u32,
        sorted_index: u32,
        cell: u32,
        share: f32,
        joints: u32,
        joint_count: u32,
        link: u32,
    }
    Counters {
        balls: u32,
        box_pairs: u32,
        mixed_pairs: u32,
        active_manifolds: u32,
        inactive_manifolds: u32,
        edges: u32,
        hubs: u32,
        near_hub: u32,
        hub_parts: u32,
        parts_given: u32,
        crowded: u32,
        touching: u32,
        deepest_overlap: f32,
        set_aside: u32,
        asleep: u32,
        general_pairs: u32,
        piece_pairs: u32,
        reports: u32,
        carried: u32,
        kept: u32,
        breaks: u32,
        awake: u32,
        whirling: u32,
        contact_passes: u32,
        long_shortlist: u32,
        lasting_overlap: f32,
        joint_sets: u32,
        links: u32,
        couplings: u32,
        joint_passes: u32,
        weldments: u32,
        welded: u32,
        fast: u32,
        effort_passes: u32,
        momentum: f32,
        frailty: f32,
        impact_turns: u32,
        has_unfinished_impacts: u32,
        substeps: [u32; LEVELS as usize],
    }
    Plan {
        balls: [u32; 4],
        box_pairs: [u32; 4],
        mixed_pairs: [u32; 4],
        manifolds: [u32; 4],
        wide_manifolds: [u32; 4],
        contacts: [u32; 4],
        members: [u32; 4],
        hubs: [u32; 4],
        hub_parts: [u32; 4],
        general_pairs: [u32; 4],
        piece_pairs: [u32; 4],
        reports: [u32; 4],
        carried: [u32; 4],
        newly_carried: [u32; 4],
        gathered: [u32; 4],
        articulations: [u32; 4],
        connected_bodies: [u32; 4],
        connected_articulations: [u32; 4],
        weldments: [u32; 4],
        welded: [u32; 4],
        active_manifolds: u32,
        active_wide_manifolds: u32,
        sorted_count: u32,
        halted: u32,
        kept: u32,
        padding: [u32; 3],
    }
    StoredManifold {
        normal: [f32; 3],
        feature: u32,
        first_arm: [f32; 3],
        first_end: u32,
        second_arm: [f32; 3],
        second_end: u32,
    }
    BallGap {
        separation: f32,
        friction: f32,
    }
}

impl Counters {
    pub fn manifolds(&self) -> u32 {
        self.active_manifolds.saturating_add(self.inactive_manifolds)
    }
}
