//! One step, as the formats see it.

use std::collections::BTreeMap;

use crate::scene::runtime::removed_walls::RemovedWall;
use crate::{BodyDefinition, BodyId, BodyKind, BodyState, Shape, Snapshot, Up, WallMap, World};

pub struct Frame<'a> {
    pub world: &'a World,
    /// The number that a body goes by.
    pub number: &'a dyn Fn(BodyId) -> u64,
    /// If the world is a scene's.
    pub run: Option<&'a crate::scene::Run>,
    pub states: &'a Snapshot,
    pub wall_maps: &'a BTreeMap<BodyId, WallMap>,
    pub removed_walls: &'a [RemovedWall],
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub id: BodyId,
    pub number: u64,
    pub body: &'a BodyDefinition,
    pub state: &'a BodyState,
}

impl Frame<'_> {
    pub fn time_step(&self) -> f64 {
        self.world.settings().time_step()
    }

    pub fn up(&self) -> Up {
        self.world.settings().up()
    }

    /// Every body, static ones and sinks too.
    pub fn all(&self) -> impl Iterator<Item = Row<'_>> {
        self.states.iter().filter_map(|(id, state)| {
            Some(Row { id, number: (self.number)(id), body: self.world.definition(id).ok()?, state })
        })
    }

    pub fn moving(&self) -> impl Iterator<Item = Row<'_>> {
        self.all().filter(|row| row.body.kind() != BodyKind::Static)
    }

    /// What is solid and not dynamic.
    pub fn scenery(&self) -> impl Iterator<Item = Row<'_>> {
        self.all().filter(|row| row.body.kind() != BodyKind::Dynamic && !row.body.is_sensor())
    }
}

impl Row<'_> {
    /// The radius and the half extents, zero where they do not apply. A half height is the half extent along y.
    pub fn sizes(&self) -> (f32, [f32; 3]) {
        match *self.body.shape() {
            Shape::Sphere { radius } => (radius, [0.0; 3]),
            Shape::Box { half_extents } => (0.0, half_extents),
            Shape::Capsule { radius, half_height } | Shape::Cylinder { radius, half_height } => {
                (radius, [0.0, half_height, 0.0])
            }
            _ => (0.0, [0.0; 3]),
        }
    }

    /// kg; zero unless the body is dynamic.
    pub fn mass(&self) -> f64 {
        if self.body.kind() == BodyKind::Dynamic { self.body.mass() } else { 0.0 }
    }

    /// As `ENTRY` says.
    pub fn entry(&self) -> i64 {
        self.body.entry.0.map_or(-1, i64::from)
    }

    /// The shape's place in `SHAPES`.
    pub fn shape_number(&self) -> u8 {
        match self.body.shape() {
            Shape::Sphere { .. } => 0,
            Shape::Box { .. } => 1,
            Shape::Capsule { .. } => 2,
            Shape::Cylinder { .. } => 3,
            Shape::Hull(_) => 4,
            Shape::Compound(clump) if clump.is_clump() => 8,
            Shape::Compound(_) => 5,
            Shape::Mesh(_) => 6,
            Shape::Plane => 7,
            Shape::Heightfield(_) => 9,
        }
    }
}

pub const SHAPES: &str =
    "0 sphere, 1 box, 2 capsule, 3 cylinder, 4 hull, 5 compound, 6 mesh, 7 plane, 8 clump, 9 heightfield";
pub const ENTRY: &str = "The index of the scene file's entry that made the body, from 0; -1 if none did";
