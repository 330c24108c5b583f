//! Concave props, terrain and fields, each against a plain twin; and the time that a model takes to be ready.

use std::time::Instant;

use glam::{Vec3, vec2};
use serde::Serialize;

use super::cliffs::{Case, case};
use crate::model::random::Random;
use crate::program::failure::Outcome;
use crate::scene::gallery::effects::{mountain, ring};
use crate::scene::{BuiltIn, Scene};
use crate::{BodyDefinition, Field, Fracture, Result, Shape};

/// The sizes are numbers of convex pieces.
pub const CASES: [Case; 6] = [
    case("A pile of concave rings", "As many hulls as they have pieces", |are_rings, count| {
        Ok(pile(are_rings, count)?)
    }),
    case("Balls and cubes on a heightfield", "The same surface as a mesh", |is_field, count| {
        Ok(hill(is_field, count)?)
    }),
    case("A pile of boxes in wind", "In none", |acts, count| {
        exposed("box-pile", acts, count, Field::wind([5.0, 0.0, 0.0]))
    }),
    case("A pile of balls in wind", "In none", |acts, count| {
        exposed("ball-pile", acts, count, Field::wind([5.0, 0.0, 0.0]))
    }),
    case("A pile of boxes, half in water", "Dry", |acts, count| exposed("box-pile", acts, count, light_liquid(3.6))),
    case("A pile of balls, half in water", "Dry", |acts, count| exposed("ball-pile", acts, count, light_liquid(6.0))),
];

/// It leaves the pile as it is, so that the two have the same contacts.
fn light_liquid(level: f64) -> Field {
    Field::water(level).with_density(10.0)
}

fn exposed(name: &str, acts: bool, count: usize, field: Field) -> Outcome<Scene> {
    let mut scene = BuiltIn::named(name)?.build(Some(count))?;
    scene.fields.extend(acts.then_some(field));
    Ok(scene)
}

/// Four layers of bodies, turned at random.
fn poured(
    shapes: &[Shape],
    count: usize,
    pitch: f32,
    floor: impl Fn(Vec3) -> f32,
) -> impl Iterator<Item = BodyDefinition> {
    let (side, mut random) = ((count as f32 / 4.0).sqrt().ceil() as usize, Random(1));
    (0..count).zip(shapes.iter().cycle()).map(move |(index, shape)| {
        let cell = Vec3::from([index % side, index / side / side, index / side % side].map(|part| part as f32));
        let place = pitch * (cell + Vec3::new(0.5 - 0.5 * side as f32, 0.6, 0.5 - 0.5 * side as f32));
        BodyDefinition::dynamic(shape.clone())
            .with_position(place + Vec3::Y * floor(place))
            .with_rotation(random.rotation().as_quat())
    })
}

/// The twin's hulls are the rings' own pieces, loose.
fn pile(are_rings: bool, count: usize) -> Result<Scene> {
    let (mut scene, prop) = (Scene::default(), BodyDefinition::dynamic(Shape::mesh(ring(0.4, 0.17, 12))?));
    let Shape::Compound(pieces) = &prop.shape else { return Ok(scene) };
    let centred = |part: &crate::Part| {
        let centre = Vec3::from(part.shape().centre_of_mass());
        Shape::hull(part.shape().triangles().into_iter().flatten().map(|corner| Vec3::from(corner) - centre))
    };
    let hulls = pieces.parts().iter().map(centred).collect::<Result<Vec<_>>>()?;
    let (shapes, count) = if are_rings { (vec![prop.shape().clone()], count / hulls.len()) } else { (hulls, count) };
    let pitch = 2.02 * shapes.iter().map(Shape::outer_radius).fold(0.0, f32::max);
    scene.bodies.extend(poured(&shapes, count, pitch, |_| 0.0).chain([BodyDefinition::fixed(Shape::plane())]));
    Ok(scene)
}

fn hill(is_field: bool, count: usize) -> Result<Scene> {
    const HEIGHTS: usize = 513;
    let reach = 1.2 * (count as f32).sqrt().max(100.0);
    let heights = (0..HEIGHTS * HEIGHTS)
        .map(|index| mountain(vec2((index % HEIGHTS) as f32, (index / HEIGHTS) as f32) / 256.0 - 1.0));
    let field = Shape::heightfield(heights.collect::<Vec<_>>(), HEIGHTS, [2.0 * reach, 0.1 * reach, 2.0 * reach])?;
    let mut scene = Scene::default();
    scene.bodies.push(BodyDefinition::fixed(if is_field { field } else { Shape::mesh(field.triangles())? }));
    let floor = |place: Vec3| 0.1 * reach * mountain(vec2(place.x, place.z) / reach);
    scene.bodies.extend(poured(&[Shape::sphere(0.4), Shape::cube(0.3)], count / 4, 1.1, floor));
    Ok(scene)
}

#[derive(Debug, Serialize)]
pub struct Preparation {
    what: &'static str,
    seconds: f64,
}

impl std::fmt::Display for Preparation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:<56} {:>6.2} s", self.what, self.seconds)
    }
}

pub fn preparations() -> Result<Vec<Preparation>> {
    fn timed<T>(what: &'static str, make: impl FnOnce() -> Result<T>) -> Result<(T, Preparation)> {
        let clock = Instant::now();
        make().map(|made| (made, Preparation { what, seconds: clock.elapsed().as_secs_f64() }))
    }
    let (prop, ready) =
        timed("Make a prop of 10,000 triangles", || Shape::mesh(ring(0.4, 0.1, 50)).map(BodyDefinition::dynamic))?;
    let (cut, pillar) = (Fracture::new(1000, 1e6), BodyDefinition::dynamic(Shape::cuboid([0.3, 1.5, 0.3])));
    Ok(vec![
        ready,
        timed("Cut it into 1,000 shards", || cut.cut(&prop))?.1,
        timed("Cut a box into 1,000 shards", || cut.cut(&pillar))?.1,
        timed("Make a heightfield of 4,097 by 4,097", || Shape::heightfield(vec![0.5; 4097 * 4097], 4097, [1e3; 3]))?.1,
    ])
}
