//! Finds the boxes that are the walls of a vessel, which are drawn see-through.

use std::collections::HashSet;

use glam::{DVec3, Quat, Vec3};

use crate::{BodyDefinition, BodyId, BodyKind, Shape, World};

/// Only so many plates are tried against each other. A vessel has few.
const MOST_PLATES: usize = 2000;

/// A steep box that is not dynamic, and is large enough to hide several bodies.
struct Plate {
    id: BodyId,
    centre: Vec3,
    rotation: Quat,
    half: Vec3,
}

impl Plate {
    fn of(id: BodyId, body: &BodyDefinition, typical_size: f32, up: Vec3) -> Option<Self> {
        let &Shape::Box { half_extents } = body.shape() else { return None };
        let (centre, rotation) = (DVec3::from(body.position()).as_vec3(), Quat::from_array(body.rotation()));
        let plate = Self { id, centre, rotation, half: half_extents.into() };
        let breadth = plate.half.element_sum() - plate.half.min_element() - plate.half.max_element();
        let is_broad = breadth > 3.0 * plate.half.min_element() && breadth > 1.5 * typical_size;
        (body.kind() != BodyKind::Dynamic && is_broad && plate.normal().dot(up).abs() < 0.75).then_some(plate)
    }

    fn normal(&self) -> Vec3 {
        self.rotation * Vec3::AXES[self.half.min_position()]
    }

    /// Whether the other lies against its face, as the next step of a stair does. Nothing can be between them.
    fn backs_onto(&self, other: &Self) -> bool {
        let apart = (self.rotation.inverse() * (other.centre - self.centre)).abs();
        let (thin, thickness) = (self.half.min_position(), self.half.min_element() + other.half.min_element());
        let is_behind = (0.5 * thickness..1.5 * thickness).contains(&apart[thin]);
        let overlaps = (0..3).all(|axis| axis == thin || apart[axis] < self.half[axis].max(other.half[axis]));
        self.normal().dot(other.normal()).abs() > 0.99 && is_behind && overlaps
    }
}

/// `typical_size` is the width of a middling dynamic body, m.
pub fn walls_of(world: &World, typical_size: f32) -> HashSet<BodyId> {
    let plates: Vec<_> = world
        .bodies()
        .filter_map(|(id, body)| Plate::of(id, body, typical_size, world.settings().up().direction().into()))
        .collect();
    let is_step = |plate: &Plate| plates.len() <= MOST_PLATES && plates.iter().any(|other| plate.backs_onto(other));
    plates.iter().filter(|plate| !is_step(plate)).map(|plate| plate.id).collect()
}

#[test]
fn stairs_are_solid_and_walls_are_not() -> crate::Result<()> {
    let mut world = World::reference(Default::default())?;
    let plate =
        |x: f32, height: f32| BodyDefinition::fixed(Shape::cuboid([0.15, height, 3.0])).with_position([x, height, 0.0]);
    world.insert_batch((1..12).map(|step| plate(0.3 * step as f32, 0.1 * step as f32)))?;
    let walls = world.insert_batch([plate(-4.0, 2.0), plate(-2.0, 2.0)])?;
    assert_eq!(walls_of(&world, 0.3), walls.into_iter().collect());
    Ok(())
}
