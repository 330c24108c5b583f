//! What kinds of body a world holds, so that a step runs only the kernels that it can need.

use super::convert::body_flags;
use crate::gpu::layout::constants::*;
use crate::model::{BodyDefinition, Material, MaterialPair};

#[derive(Clone, Copy, Debug, Default)]
pub struct FeaturesInUse {
    /// Dynamic balls that make ball contacts.
    pub balls: u32,
    /// All other dynamic bodies.
    pub others: u32,
    /// Dynamic bodies whose groups let them touch something.
    pub colliders: u32,
    pub general: u32,
    pub sensors: u32,
    pub reported: u32,
    /// Those of them that ask for hits.
    pub hits: u32,
    /// One more than the highest slot that a joint has had, or zero if there is none now.
    pub joints: u32,
    pub breakable_joints: u32,
    pub coupled_joints: u32,
    /// Members of assemblies, which may exclude each other.
    pub members: u32,
    pub has_wall_maps: bool,
    /// Whether a pair of materials can pull.
    pub has_bonds: bool,
    pub clumps: u32,
    pub kinematic: u32,
    /// Bodies that are no balls, no clumps and no sensors: all of them, and the dynamic ones.
    angular: u32,
    dynamic_angular: u32,
    conveyors: u32,
    dynamic_boxes: u32,
    dynamic_cylinders: u32,
    meshes: u32,
    spheres: u32,
    /// Balls, boxes and planes whose contacts are all manifolds.
    heavy: u32,
    tiles: u32,
    bouncy: u32,
    rolling: u32,
    off_centre: u32,
}

impl FeaturesInUse {
    /// Adds a body, or with a `change` of -1 takes it away.
    pub fn count(&mut self, body: &BodyDefinition, material: &Material, change: i32) {
        let flags = body_flags(body);
        let has = |bits: u32| flags & bits != 0;
        let is_tile = !has(DYNAMIC | SPHERE | SENSOR);
        let add = |tally: &mut u32, counts: bool| *tally = tally.saturating_add_signed(change * i32::from(counts));
        add(&mut self.balls, has(DYNAMIC) && has(MAKES_BALL_CONTACTS));
        add(&mut self.others, has(DYNAMIC) && !has(MAKES_BALL_CONTACTS));
        add(&mut self.colliders, has(DYNAMIC) && body.groups() != 0 && body.collides_with() != 0);
        add(&mut self.general, has(GENERAL) && !has(SENSOR));
        add(&mut self.sensors, has(SENSOR));
        add(&mut self.reported, has(REPORTED));
        add(&mut self.hits, has(HITS));
        add(&mut self.angular, !has(SPHERE | CLUMP | SENSOR));
        add(&mut self.kinematic, !has(DYNAMIC | STATIC));
        add(&mut self.clumps, has(CLUMP));
        add(&mut self.dynamic_angular, has(DYNAMIC) && !has(SPHERE | CLUMP));
        add(&mut self.conveyors, has(CONVEYOR));
        add(&mut self.dynamic_boxes, has(DYNAMIC) && has(BOX));
        add(&mut self.dynamic_cylinders, has(DYNAMIC) && has(CYLINDER));
        add(&mut self.meshes, has(MESH) && !has(SENSOR));
        add(&mut self.spheres, has(SPHERE));
        add(&mut self.heavy, !has(MAKES_BALL_CONTACTS | GENERAL | SENSOR));
        add(&mut self.tiles, is_tile);
        add(&mut self.members, material.assembly != 0);
        add(&mut self.bouncy, material.restitution > 0.0);
        add(&mut self.rolling, material.rolling_friction > 0.0);
        add(&mut self.off_centre, has(HULL | COMPOUND));
        // A mesh or a compound has internal edges of its own.
        add(&mut self.tiles, is_tile && has(MESH | COMPOUND));
    }

    /// As a step with articulations needs it: the balls in those make manifolds.
    pub fn with_articulations(self) -> Self {
        Self { heavy: self.heavy + self.balls.min(1), ..self }
    }

    /// With what these can bring to any contact.
    pub fn with_pairs(self, pairs: &[MaterialPair]) -> Self {
        let count = |value: fn(&MaterialPair) -> Option<f32>| {
            pairs.iter().filter(|pair| value(pair) > Some(0.0)).count() as u32
        };
        Self {
            bouncy: self.bouncy + count(MaterialPair::restitution),
            rolling: self.rolling + count(MaterialPair::rolling_friction),
            has_bonds: pairs.iter().any(MaterialPair::is_cohesive),
            ..self
        }
    }

    pub fn has_ball_contacts(&self) -> bool {
        self.balls > 0
    }

    pub fn has_box_pairs(&self) -> bool {
        self.dynamic_boxes > 0
    }

    pub fn has_mixed_pairs(&self) -> bool {
        self.spheres > 0 && self.heavy > 0
    }

    pub fn has_manifolds(&self) -> bool {
        self.has_box_pairs() || self.has_mixed_pairs() || self.general > 0
    }

    /// Manifolds with a ball.
    pub fn has_point_contacts(&self) -> bool {
        self.spheres + self.clumps > 0 && self.has_manifolds()
    }

    /// Manifolds without one.
    pub fn has_wide_manifolds(&self) -> bool {
        self.dynamic_angular > 0 && self.angular > 1
    }

    /// Manifolds whose surfaces move over their bodies.
    pub fn has_surfaces(&self) -> bool {
        self.has_moving_points() || (self.has_manifolds() && self.conveyors > 0)
    }

    /// Manifolds whose points are followed: those of rims, and of machines that may turn beneath their loads.
    pub fn has_moving_points(&self) -> bool {
        self.has_manifolds() && self.dynamic_cylinders + self.kinematic + self.joints > 0
    }

    pub fn has_meshes(&self) -> bool {
        self.meshes > 0
    }

    pub fn has_internal_edges(&self) -> bool {
        self.tiles > 1
    }

    pub fn has_impacts(&self) -> bool {
        self.bouncy > 0
    }

    pub fn has_rolling(&self) -> bool {
        self.rolling > 0
    }

    pub fn has_off_centre(&self) -> bool {
        self.off_centre > 0
    }
}
