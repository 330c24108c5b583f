//! What is drawn for each body. It changes only when bodies do: poses are read on the GPU.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat};

use super::batches::{Batch, FEW_COPIES, batches, suits_a_batch};
use super::models::{LookModel, ShapeModel};
use super::style::{fixed_point, linear};
use super::textures::Textures;
use super::upload::List;
use super::walls::walls_of;
use crate::{BodyDefinition, BodyId, BodyKind, Gpu, JointDefinition, JointKind, Result, Shape, World};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// For a look: its scale, and 1 if it keeps its base colours.
    pub half_extents: [f32; 3],
    pub slot: u32,
    /// Linear RGB; alpha is full for a dynamic body.
    pub colour: [u16; 4],
}

/// A distance joint: the two slots, and the anchor in each body's axes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rod([u32; 2], [[f32; 3]; 2]);

/// What bodies must share to be drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Box,
    Ball,
    Capsule,
    Cylinder,
    /// By the address of its data, and with whether it may be drawn clear.
    Shape(usize, bool),
    Look(usize),
    Plane,
    GlassBox,
}

/// What draws a list of instances.
#[derive(Clone, Debug)]
pub enum Drawing {
    Box,
    Ball,
    Shape(Arc<ShapeModel>),
    ClearShape(Arc<ShapeModel>),
    Look(Arc<LookModel>),
    Plane,
    GlassBox,
}

/// Linear RGB.
const PALETTE: [[u8; 3]; 6] =
    [[214, 48, 26], [240, 118, 18], [232, 176, 44], [10, 122, 100], [18, 66, 150], [84, 142, 184]];
const SCENERY: [u8; 3] = [128, 130, 132];
const MACHINERY: [u8; 3] = [60, 72, 90];

#[derive(Debug, Default)]
pub struct Instances {
    lists: BTreeMap<Key, (Drawing, List)>,
    pub batches: Vec<Arc<Batch>>,
    pub rods: Option<List>,
    /// The width of a middling dynamic body, m.
    pub typical_size: f32,
    /// Whether a body could have a wall map.
    pub has_walls: bool,
}

impl Instances {
    /// Models and batches that `earlier` has too are not made again. It may be of another world.
    pub fn of(gpu: &Gpu, world: &World, earlier: &Self) -> Result<Self> {
        let typical_size = typical_size(world);
        let (mut groups, walls) = (BTreeMap::<_, Vec<_>>::new(), walls_of(world, typical_size));
        for (id, body) in world.bodies() {
            if let Some((key, half_extents)) = form_of(id, body, &walls) {
                let instance = Instance { half_extents, slot: id.slot(), colour: colour_of(id, body) };
                groups.entry(key).or_default().push((instance, body));
            }
        }
        let looks =
            earlier.lists().filter_map(|list| if let Drawing::Look(look) = &list.0 { Some(look) } else { None });
        let mut textures: Textures = looks.flat_map(|look| &look.parts).map(|part| &part.texture).collect();
        let (mut lists, mut rare) = (BTreeMap::new(), Vec::new());
        for (key, group) in groups {
            let first = group[0].1;
            if matches!(key, Key::Shape(..))
                && group.len() <= FEW_COPIES
                && group.iter().all(|one| suits_a_batch(one.1))
            {
                rare.extend(group.into_iter().map(|(instance, body)| (instance, body.shape())));
                continue;
            }
            let drawing = match earlier.lists.get(&key) {
                Some((drawing, _)) => drawing.clone(),
                None => Drawing::new(gpu, key, first, world.settings().up().direction().into(), &mut textures)?,
            };
            let instances: Vec<_> = group.into_iter().map(|(instance, _)| instance).collect();
            lists.insert(key, (drawing, List::of_vertices(gpu, &instances)?));
        }
        let rods: Vec<_> = world.joints().filter_map(|(_, joint)| rod(world, joint)).collect();
        Ok(Self {
            lists,
            batches: batches(gpu, rare, &earlier.batches)?,
            rods: (!rods.is_empty()).then(|| List::of_vertices(gpu, &rods)).transpose()?,
            typical_size,
            has_walls: world.bodies().any(|(_, body)| super::wall_colours::is_wall(body)),
        })
    }

    pub fn lists(&self) -> impl Iterator<Item = &(Drawing, List)> {
        self.lists.values()
    }
}

impl Drawing {
    fn new(gpu: &Gpu, key: Key, body: &BodyDefinition, up: glam::Vec3, textures: &mut Textures) -> Result<Self> {
        if let Some(look) = body.look() {
            return Ok(Self::Look(Arc::new(LookModel::new(gpu, look, textures)?)));
        }
        let model = |shape: &Shape| ShapeModel::new(gpu, shape, up).map(Arc::new);
        Ok(match key {
            Key::Box => Self::Box,
            Key::Ball => Self::Ball,
            Key::Plane => Self::Plane,
            Key::GlassBox => Self::GlassBox,
            Key::Capsule => Self::Shape(model(&Shape::capsule(1.0, 1.0))?),
            Key::Cylinder => Self::Shape(model(&Shape::cylinder(1.0, 1.0))?),
            Key::Shape(..) | Key::Look(_) => match model(body.shape())? {
                model if model.is_container && matches!(key, Key::Shape(_, true)) => Self::ClearShape(model),
                model => Self::Shape(model),
            },
        })
    }
}

fn typical_size(world: &World) -> f32 {
    let dynamic = world.bodies().filter(|(_, body)| body.kind() == BodyKind::Dynamic);
    let mut sizes: Vec<_> =
        dynamic.map(|(_, body)| 2.0 * body.shape().measures().half_extents.max_element() as f32).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() { 1.0 } else { *sizes.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

/// With its instance's half extents. Scenery that was given a colour or a look is meant to be seen, and is never clear.
fn form_of(id: BodyId, body: &BodyDefinition, walls: &HashSet<BodyId>) -> Option<(Key, [f32; 3])> {
    let is_plain = body.colour().is_none();
    if let Some(look) = body.look() {
        return Some((Key::Look(look.address()), [look.scale(), f32::from(is_plain), 0.0]));
    }
    Some(match *body.shape() {
        Shape::Box { half_extents } if body.is_sensor() || (is_plain && walls.contains(&id)) => {
            (Key::GlassBox, half_extents)
        }
        _ if body.is_sensor() => return None,
        Shape::Plane => (Key::Plane, [0.0; 3]),
        Shape::Sphere { radius } => (Key::Ball, [radius; 3]),
        Shape::Box { half_extents } => (Key::Box, half_extents),
        Shape::Capsule { radius, half_height } => (Key::Capsule, [radius, half_height, -1.0]),
        Shape::Cylinder { radius, half_height } => (Key::Cylinder, [radius, half_height, radius]),
        ref other => (Key::Shape(other.address()?, is_plain && body.kind() != BodyKind::Dynamic), [1.0; 3]),
    })
}

fn colour_of(id: BodyId, body: &BodyDefinition) -> [u16; 4] {
    // Scrambled, so that a lattice of any width shows no stripes.
    let scrambled = (id.slot().wrapping_mul(0x9e37_79b9) ^ id.slot() >> 3).wrapping_mul(0x85eb_ca6b) >> 16;
    let usual = match (body.kind(), body.shape()) {
        (BodyKind::Dynamic, _) => PALETTE[scrambled as usize % PALETTE.len()],
        (BodyKind::Static, Shape::Plane | Shape::Box { .. } | Shape::Mesh(_)) => SCENERY,
        _ => MACHINERY,
    };
    let colour = body.colour().map_or(usual.map(|part| f32::from(part) / 255.0), |own| own.map(linear));
    fixed_point(colour, f32::from(body.kind() == BodyKind::Dynamic))
}

/// The joint is taken to have been made where its bodies started. One that may break is not drawn.
fn rod(world: &World, joint: &JointDefinition) -> Option<Rod> {
    if joint.kind() != JointKind::Distance || joint.break_force.is_some() {
        return None;
    }
    let local = |side: usize| {
        let body = world.definition(joint.bodies()[side]).ok()?;
        let arm = (DVec3::from(joint.anchors[side]) - DVec3::from(body.position())).as_vec3();
        Some((Quat::from_array(body.rotation()).inverse() * arm).into())
    };
    Some(Rod(joint.bodies().map(BodyId::slot), [local(0)?, local(1)?]))
}

#[test]
fn shards_share_a_few_draws_and_a_change_remakes_one() -> Result<()> {
    let (gpu, mut world) = (Gpu::new()?, World::reference(Default::default())?);
    let shard = |size: f32| Shape::hull([[0.0; 3], [size, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]).unwrap();
    let ids = world.insert_batch((0..5000).map(|index| BodyDefinition::dynamic(shard(1.0 + 1e-4 * index as f32))))?;
    world.insert_batch(vec![BodyDefinition::dynamic(shard(2.0)); 100])?;
    let first = Instances::of(&gpu, &world, &Instances::default())?;
    assert_eq!(first.lists().map(|list| list.1.count).collect::<Vec<_>>(), [100]);
    assert_eq!(first.batches.iter().map(|batch| batch.indices.count / 12).collect::<Vec<_>>(), [2048, 2048, 904]);
    world.modify(ids[3000], |body| body.with_colour([1, 2, 3]))?;
    let second = Instances::of(&gpu, &world, &first)?;
    let are_kept = first.batches.iter().zip(&second.batches).map(|(one, other)| Arc::ptr_eq(one, other));
    assert_eq!(are_kept.collect::<Vec<_>>(), [true, false, true]);
    Ok(())
}
