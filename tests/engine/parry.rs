//! Jostle's bodies as Parry's, which gives an independent answer.

use glam::{Quat, Vec3};
use jostle::{BodyDefinition, Shape};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;

pub fn vector(value: impl Into<[f32; 3]>) -> Vector {
    Vector::from_array(value.into())
}

fn pose(position: [f32; 3], rotation: [f32; 4]) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(Quat::from_array(rotation).normalize().into()))
}

fn convex_pieces(shape: &Shape, at: Pose) -> Vec<(Pose, SharedShape)> {
    let one = match *shape {
        Shape::Sphere { radius, .. } => SharedShape::ball(radius),
        Shape::Box { half_extents: [x, y, z], .. } => SharedShape::cuboid(x, y, z),
        Shape::Capsule { radius, half_height, .. } => SharedShape::capsule_y(half_height, radius),
        Shape::Cylinder { radius, half_height, .. } => SharedShape::cylinder(half_height, radius),
        Shape::Hull(ref hull) => {
            SharedShape::convex_hull(&hull.vertices().iter().copied().map(vector).collect::<Vec<_>>()).unwrap()
        }
        Shape::Compound(ref compound) => {
            return compound
                .parts()
                .iter()
                .flat_map(|part| convex_pieces(part.shape(), at * pose(part.position(), part.rotation())))
                .collect();
        }
        Shape::Mesh(ref mesh) => {
            return mesh
                .triangles()
                .map(|[a, b, c]| (at, SharedShape::triangle(vector(a), vector(b), vector(c))))
                .collect();
        }
        _ => SharedShape::halfspace(vector(Vec3::Y)),
    };
    vec![(at, one)]
}

pub fn pieces(body: &BodyDefinition) -> Vec<(Pose, SharedShape)> {
    convex_pieces(body.shape(), pose(body.position().map(|part| part as f32), body.rotation()))
}

/// The distance between two bodies, or less the depth of their deepest pieces' overlap.
pub fn gap(first: &BodyDefinition, second: &BodyDefinition) -> f64 {
    let gap_to = |(at, shape): &(Pose, SharedShape)| {
        // The planes in these tests are level.
        if *second.shape() == Shape::plane() {
            return shape.as_support_map().unwrap().support_point(at, -Vector::Y).y - second.position()[1] as f32;
        }
        let contact = |(there, other): &(Pose, SharedShape)| {
            parry3d::query::contact(at, &**shape, there, &**other, 100.0).unwrap()
        };
        pieces(second).iter().filter_map(contact).map(|contact| contact.dist).fold(100.0, f32::min)
    };
    pieces(first).iter().map(gap_to).fold(100.0, f32::min).into()
}

/// Two convex bodies as Parry sees them. It has no support for a plane.
pub struct ConvexPair([(Pose, SharedShape); 2]);

impl ConvexPair {
    pub fn new(bodies: [&BodyDefinition; 2]) -> Option<Self> {
        let [first, second] = bodies
            .map(|body| <[_; 1]>::try_from(pieces(body)).ok().filter(|[piece]| piece.1.as_support_map().is_some()));
        first.zip(second).map(|([first], [second])| Self([first, second]))
    }

    /// Towards the first body.
    pub fn normal(&self) -> Vec3 {
        let [(at, shape), (there, other)] = &self.0;
        parry3d::query::contact(at, &**shape, there, &**other, 100.0).unwrap().unwrap().normal2.to_array().into()
    }

    /// How far apart they are along a direction, which the true normal makes the greatest.
    pub fn gap_along(&self, normal: Vec3) -> f32 {
        let reach = |(at, shape): &(Pose, SharedShape), way: Vector| {
            shape.as_support_map().unwrap().support_point(at, way).dot(way)
        };
        -reach(&self.0[0], vector(-normal)) - reach(&self.0[1], vector(normal))
    }
}
