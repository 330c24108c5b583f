//! Every shape as convex pieces: the triangles of a mesh or a heightfield, a compound's parts, or the shape itself.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use crate::model::shape::heightfield::{Terrain, node_at};
use crate::model::shape::{Node, Triangle, bvh};
use crate::model::tuning::{FACE_CORNERS, HOVER_PENALTY};
use crate::model::{Pose, Shape};

#[derive(Clone, Copy, Debug)]
pub enum Solid<'a> {
    Convex(&'a Shape),
    /// Its first corner is its origin.
    Triangle(Triangle),
}

#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub solid: Solid<'a>,
    pub pose: Pose,
    /// Its node in its shape's BVH.
    pub node: u32,
}

pub fn side(value: f64) -> f64 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

fn bvh_of(shape: &Shape) -> &[Node] {
    match shape {
        Shape::Mesh(mesh) => &mesh.0.bvh,
        Shape::Compound(compound) => &compound.0.bvh,
        _ => &[],
    }
}

/// Adds the nodes of the triangles in a block of cells whose boxes pass a test.
fn find_triangles(
    terrain: &Terrain,
    level: u32,
    cell: UVec2,
    is_touched: &impl Fn([DVec3; 2]) -> bool,
    found: &mut Vec<u32>,
) {
    if cell.cmpge(terrain.cells).any() || !is_touched(terrain.block(level, cell).map(Vec3::as_dvec3)) {
        return;
    }
    let Some(below) = level.checked_sub(1) else {
        let nodes = [false, true].map(|is_second| node_at(cell, is_second));
        return found.extend(nodes.into_iter().filter(|&node| is_touched(bvh::bounds(terrain.triangle(node).wide()))));
    };
    for way in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
        find_triangles(terrain, below, cell + (way << below), is_touched, found);
    }
}

/// The pieces of a shape at `pose` that a box may touch as its centre goes along a path. The box is in the shape's
/// axes.
pub fn pieces_near(shape: &Shape, pose: Pose, start: DVec3, path: DVec3, half: DVec3) -> Vec<Piece<'_>> {
    let pace = path.map(|part| side(part) / part.abs().max(1e-200));
    let is_touched = |[low, high]: [DVec3; 2]| {
        let [one, other] = [low - half, high + half].map(|corner| (corner - start) * pace);
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
    };
    match shape {
        Shape::Mesh(_) | Shape::Compound(_) => {
            bvh::leaves(bvh_of(shape), is_touched).map(|(node, _)| piece(shape, pose, node)).collect()
        }
        Shape::Heightfield(field) => {
            let mut nodes = Vec::new();
            find_triangles(&field.0, field.0.top_level(), UVec2::ZERO, &is_touched, &mut nodes);
            // A cell's diagonal parts its two triangles.
            let sum_of = |point: DVec3| (point.xz() / field.0.spacing.as_dvec2()).element_sum();
            let [low, high] = [start.min(start + path) - half, start.max(start + path) + half].map(sum_of);
            let is_on_its_side = |&node: &u32| {
                let diagonal = sum_of(field.0.triangle(node).wide()[1]);
                if node % 2 == 0 { low <= diagonal + 0.004 } else { high >= diagonal - 0.004 }
            };
            nodes.into_iter().filter(is_on_its_side).map(|node| piece(shape, pose, node)).collect()
        }
        _ => vec![Piece { solid: Solid::Convex(shape), pose, node: 0 }],
    }
}

/// The number of a leaf among the shape's triangles or parts, if it has any.
pub fn index_of_leaf(shape: &Shape, node: u32) -> Option<u32> {
    match shape {
        Shape::Heightfield(field) => field.0.has(node).then(|| field.0.index_of(node)),
        _ => bvh_of(shape).get(node as usize)?.item,
    }
}

/// A leaf of a shape that is at `pose`.
pub fn piece(shape: &Shape, pose: Pose, node: u32) -> Piece<'_> {
    let item = || index_of_leaf(shape, node).unwrap_or(0) as usize;
    let flat =
        |triangle: Triangle| (Solid::Triangle(triangle), Pose { position: triangle.wide()[0], ..Pose::default() });
    let (solid, inner) = match shape {
        Shape::Mesh(mesh) => flat(mesh.0.triangles[item()]),
        Shape::Heightfield(field) => flat(field.0.triangle(node)),
        Shape::Compound(compound) => (Solid::Convex(compound.0.parts[item()].shape()), compound.0.poses[item()]),
        _ => (Solid::Convex(shape), Pose::default()),
    };
    Piece { solid, pose: pose.of(&inner), node }
}

/// The weights of the corners in a triangle's point nearest to zero. The triangle may have no area.
pub fn nearest_weights(corners: [DVec3; 3]) -> DVec3 {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let inner =
        DVec3::from([1, 2, 0].map(|next| normal.dot(corners[next].cross(corners[(next + 1) % 3] - corners[next]))));
    let on_edge = |from: usize| {
        let (to, edge) = ((from + 1) % 3, corners[(from + 1) % 3] - corners[from]);
        DVec3::AXES[from]
            .lerp(DVec3::AXES[to], (-corners[from].dot(edge) / edge.length_squared().max(1e-300)).clamp(0.0, 1.0))
    };
    let inside = (inner.min_element() > 0.0).then(|| inner / inner.element_sum());
    let distance = |weights: &DVec3| mix(corners, *weights).length_squared();
    inside
        .into_iter()
        .chain([0, 1, 2].map(on_edge))
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
        .unwrap_or(DVec3::X)
}

pub fn mix(corners: [DVec3; 3], weights: DVec3) -> DVec3 {
    corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z
}

/// The item with the greatest value, and of several the first.
pub fn best<T>(items: impl IntoIterator<Item = T>, value: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|one, other| value(other).total_cmp(&value(one)))
}

fn corners_of(triangle: Triangle) -> [DVec3; 3] {
    triangle.wide().map(|corner| corner - triangle.wide()[0])
}

fn nearest_on_box(half: DVec3, point: DVec3) -> (DVec3, f64) {
    let beyond = point.abs() - half;
    let outside = beyond.max(DVec3::ZERO);
    if outside != DVec3::ZERO {
        return (outside.normalize() * point.map(side), outside.length());
    }
    (DVec3::AXES[beyond.max_position()] * point.map(side), beyond.max_element())
}

impl<'a> Piece<'a> {
    pub fn shape(&self) -> Option<&'a Shape> {
        match self.solid {
            Solid::Convex(shape) => Some(shape),
            Solid::Triangle(_) => None,
        }
    }

    pub fn is_ball(&self) -> bool {
        matches!(self.shape(), Some(Shape::Sphere { .. }))
    }

    pub fn half_extents(&self) -> DVec3 {
        self.shape().map_or(DVec3::ZERO, |shape| shape.measures().half_extents)
    }

    /// Balls and capsules are boxes of no width with a rounded skin.
    pub fn skin(&self) -> f64 {
        match self.shape() {
            Some(&(Shape::Sphere { radius } | Shape::Capsule { radius, .. })) => radius.into(),
            _ => 0.0,
        }
    }

    pub fn shifted(self, shift: DVec3) -> Self {
        Self { pose: Pose { position: self.pose.position + shift, ..self.pose }, ..self }
    }

    /// The outward normal of the surface nearest to a point, and the signed distance from it. Beside a hull's edges it
    /// gives the highest face's plane, which is nearer than the hull.
    pub fn nearest(&self, point: DVec3) -> (DVec3, f64) {
        let point = self.pose.rotation.inverse() * (point - self.pose.position);
        let (normal, distance) = match self.solid {
            Solid::Convex(Shape::Plane) => (DVec3::Y, point.y),
            Solid::Convex(Shape::Hull(hull)) => {
                let planes = hull.0.faces.iter().map(|face| (face.normal, face.normal.dot(point) - face.distance));
                best(planes, |plane| plane.1).unwrap_or_default()
            }
            Solid::Convex(Shape::Cylinder { .. }) => {
                // In the plane through its axis, a cylinder is a rectangle.
                let (normal, distance) =
                    nearest_on_box(self.half_extents().with_z(f64::MAX), DVec3::new(point.xz().length(), point.y, 0.0));
                (point.with_y(0.0).normalize_or(DVec3::X) * normal.x + DVec3::Y * normal.y, distance)
            }
            Solid::Convex(_) => {
                let (normal, distance) = nearest_on_box(self.half_extents() - self.skin(), point);
                (normal, distance - self.skin())
            }
            Solid::Triangle(triangle) => {
                let corners = corners_of(triangle).map(|corner| corner - point);
                let away = -mix(corners, nearest_weights(corners));
                (away.normalize_or(triangle.area().normalize()), away.length())
            }
        };
        (self.pose.rotation * normal, distance)
    }

    /// The furthest point along a direction, under the skin.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let local = self.pose.rotation.inverse() * direction;
        let corner = (self.half_extents() - self.skin()) * local.map(side);
        self.pose.point(match self.solid {
            Solid::Convex(Shape::Hull(hull)) => {
                best(hull.0.vertices.iter().copied(), |vertex| vertex.dot(local)).unwrap_or_default()
            }
            Solid::Convex(Shape::Cylinder { .. }) => {
                (local.with_y(0.0).normalize_or_zero() * corner.x.abs()).with_y(corner.y)
            }
            Solid::Convex(_) => corner,
            Solid::Triangle(triangle) => best(corners_of(triangle), |corner| corner.dot(local)).unwrap_or_default(),
        })
    }

    /// The face, or the straight side, that looks most along a direction: its normal and its corners in order.
    /// A plane has one corner, which is only a point of it.
    pub fn face_towards(&self, direction: DVec3) -> (DVec3, Vec<DVec3>) {
        let (local, half) = (self.pose.rotation.inverse() * direction, self.half_extents());
        let (normal, corners) = match self.solid {
            Solid::Triangle(triangle) => {
                (triangle.area().normalize() * side(triangle.area().dot(local)), corners_of(triangle).into())
            }
            Solid::Convex(Shape::Plane) => (DVec3::Y, vec![DVec3::ZERO]),
            Solid::Convex(Shape::Hull(hull)) => best(&hull.0.faces, |face| face.normal.dot(local))
                .map_or_else(Default::default, |face| {
                    (face.normal, face.corners.iter().map(|&corner| hull.0.vertices[usize::from(corner)]).collect())
                }),
            Solid::Convex(Shape::Cylinder { .. }) if local.y * local.y > 0.5 => {
                // A cylinder's end starts from its deepest point, unless it lies flat.
                let rim = half.x * (local.xz() + DVec2::X * 1e-4).normalize_or(DVec2::X);
                let spokes = (0..FACE_CORNERS)
                    .map(|index| DVec2::from_angle(std::f64::consts::FRAC_PI_4 * f64::from(index)).rotate(rim));
                (
                    DVec3::Y * side(local.y),
                    spokes.map(|spoke| DVec3::new(spoke.x, half.y * side(local.y), spoke.y)).collect(),
                )
            }
            Solid::Convex(Shape::Cylinder { .. } | Shape::Capsule { .. }) => {
                let normal = local.with_y(0.0).normalize_or(local);
                let middle = half.x * if self.skin() > 0.0 { local } else { normal };
                (normal, [1.0, -1.0].map(|sign| middle + DVec3::Y * sign * (half.y - self.skin())).into())
            }
            Solid::Convex(_) => {
                let [normal, one, other] = [0, 1, 2].map(|next| DVec3::AXES[(local.abs().max_position() + next) % 3]);
                let normal = normal * local.map(side);
                (
                    normal,
                    [one + other, other - one, -one - other, one - other].map(|corner| half * (normal + corner)).into(),
                )
            }
        };
        (self.pose.rotation * normal, corners.into_iter().map(|corner| self.pose.point(corner)).collect())
    }

    /// As `face_towards`, for the face that would touch a plane in that direction. A hull's is beside the flattest edge from
    /// its furthest corner: the one that looks most that way may be far from there.
    pub fn touching_face(&self, direction: DVec3) -> (DVec3, Vec<DVec3>) {
        let Solid::Convex(Shape::Hull(hull)) = self.solid else { return self.face_towards(direction) };
        let (local, vertices) = (self.pose.rotation.inverse() * direction, || hull.0.vertices.iter().copied());
        let top = best(vertices(), |corner| corner.dot(local)).unwrap_or_default();
        let next = best(vertices().filter(|&corner| corner != top), |&corner| (corner - top).normalize().dot(local));
        let (middle, weight) = (top.midpoint(next.unwrap_or(top)), HOVER_PENALTY / self.half_extents().min_element());
        let face =
            best(&hull.0.faces, |face| face.normal.dot(local) + weight * (face.normal.dot(middle) - face.distance));
        self.face_towards(face.map_or(direction, |face| self.pose.rotation * face.normal))
    }
}

/// Whether `piece` has anything to give for this node.
pub fn has_piece(shape: &Shape, node: u32) -> bool {
    if shape.is_triangles() || matches!(shape, Shape::Compound(_)) {
        index_of_leaf(shape, node).is_some()
    } else {
        node == 0
    }
}
