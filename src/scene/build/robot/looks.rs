//! How a group's body is drawn.

use glam::Affine3A;

use super::groups::Group;
use crate::model::Pose;
use crate::scene::format::gltf::{PLAIN, add_placed};
use crate::scene::format::robot::description::{Description, Geom};
use crate::{BodyDefinition, Look, Primitive, Result, Shape};

fn linear(channel: f64) -> f32 {
    let channel = channel.clamp(0.0, 1.0) as f32;
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

fn smooth(shape: &Shape) -> Primitive {
    let facets = shape.facets();
    let mut whole = Primitive::of_triangles(facets.iter().map(|facet| facet.map(|corner| corner[0].into())).collect());
    whole.normals = facets.iter().flatten().map(|corner| corner[1].into()).collect();
    Primitive { base_colour: PLAIN, ..whole }
}

/// A texture, or a glTF file's own colour, wins over the geom's.
fn primitives(geom: &Geom, pose: Pose) -> Vec<Primitive> {
    let place = Affine3A::from_rotation_translation(pose.rotation.as_quat(), pose.position.as_vec3());
    let placed = |own: &Primitive| {
        let colour = geom.colour.filter(|_| own.texture.is_none() && own.base_colour == PLAIN);
        let mut placed = Primitive::new(Vec::new(), Vec::new());
        (placed.base_colour, placed.texture) =
            (colour.map_or(own.base_colour, |own| own.map(linear)), own.texture.clone());
        add_placed(&mut placed, own, place);
        placed
    };
    match &geom.model {
        Some(model) => model.primitives().iter().map(placed).collect(),
        None => geom.shape.iter().map(|shape| placed(&smooth(shape))).collect(),
    }
}

/// Its own shape is drawn where that is all there is to see, and where its link has nothing else.
pub fn dress(
    body: BodyDefinition,
    robot: &Description,
    group: &Group,
    pose_of: impl Fn(&Geom) -> Pose,
) -> Result<BodyDefinition> {
    let visible = || group.visible.iter().map(|&geom| &robot.geoms[geom]);
    let Some(first) = visible().next() else {
        return Ok(if group.is_covered { body.with_look(Look::nothing()) } else { body });
    };
    let is_plain =
        group.visible == group.solid && visible().all(|own| own.model.is_none() && own.colour == first.colour);
    if is_plain || body.shape().is_surface() {
        // A floor keeps its pattern, which shows motion.
        let colour = first.colour.filter(|_| *body.shape() != Shape::Plane);
        let bytes = colour.map(|colour| colour.map(|channel| (255.0 * channel).round() as u8));
        return Ok(bytes.into_iter().fold(body, BodyDefinition::with_colour));
    }
    let parts: Vec<_> = visible().flat_map(|geom| primitives(geom, pose_of(geom))).collect();
    let is_empty = parts.iter().all(|part| part.triangles.is_empty());
    Ok(if is_empty { body } else { body.with_look(Look::new(parts)?) })
}
