//! Any shape's surface as triangles, for drawing and for other programs.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{UVec2, Vec2, Vec3};

use super::Shape;
use super::heightfield::Terrain;

/// Three corners, each a position and a normal.
pub(crate) type Facet = [[Vec3; 2]; 3];

const SEGMENTS: u32 = 24;
const RINGS: u32 = 6;
/// The most cells of a heightfield that are drawn along a side.
const DRAWN_CELLS: u32 = 512;

fn flat([a, b, c]: [Vec3; 3]) -> Facet {
    [a, b, c].map(|corner| [corner, (b - a).cross(c - a).normalize_or(Vec3::Y)])
}

/// Turns an outline of points and normals about y. It runs from the bottom up.
fn turned(outline: &[[Vec2; 2]]) -> Vec<Facet> {
    let at = |corner: [Vec2; 2], segment: u32| {
        let (sine, cosine) = (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos();
        corner.map(|vector| Vec3::new(vector.x * cosine, vector.y, -vector.x * sine))
    };
    let quads = outline.windows(2).flat_map(|pair| {
        (0..SEGMENTS).map(move |next| [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, step)| at(pair[end], next + step)))
    });
    quads
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .filter(|[a, b, c]| a[0] != b[0] && b[0] != c[0] && c[0] != a[0])
        .collect()
}

fn capsule(radius: f32, half_height: f32) -> Vec<Facet> {
    let quarter = (0..=RINGS).map(|ring| Vec2::from_angle(FRAC_PI_2 * ring as f32 / RINGS as f32).max(Vec2::ZERO));
    let top: Vec<_> = quarter.map(|normal| [radius * normal + Vec2::Y * half_height, normal]).collect();
    let bottom = top.iter().rev().map(|corner| corner.map(|vector| vector.with_y(-vector.y)));
    turned(&bottom.chain(top.iter().copied()).collect::<Vec<_>>())
}

fn terrain(terrain: &Terrain) -> Vec<Facet> {
    let drawn = terrain.cells.min(UVec2::splat(DRAWN_CELLS));
    let point = |at: UVec2| terrain.point(at.min(drawn) * terrain.cells / drawn);
    let corner = |at: UVec2| {
        let [along_x, along_z] = UVec2::AXES.map(|axis| point(at + axis) - point(at.saturating_sub(axis)));
        [point(at), along_z.cross(along_x).normalize_or(Vec3::Y)]
    };
    let cells = (0..drawn.element_product()).map(|index| UVec2::new(index % drawn.x, index / drawn.x));
    let quads = cells.map(|cell| [UVec2::ZERO, UVec2::Y, UVec2::X, UVec2::ONE].map(|way| corner(cell + way)));
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [d, c, b]]).collect()
}

impl Shape {
    /// Its surface in the body's axes (m), anticlockwise from outside. Round shapes have 24 facets a turn, a heightfield
    /// at most 512 cells along a side, and a plane none.
    pub fn triangles(&self) -> Vec<[[f32; 3]; 3]> {
        self.facets().into_iter().map(|facet| facet.map(|corner| corner[0].into())).collect()
    }

    pub(crate) fn facets(&self) -> Vec<Facet> {
        match *self {
            Self::Plane => Vec::new(),
            Self::Sphere { radius } => capsule(radius, 0.0),
            Self::Capsule { radius, half_height } => capsule(radius, half_height),
            Self::Cylinder { radius, half_height } => {
                let outline = [
                    (0.0, -1.0, -Vec2::Y),
                    (1.0, -1.0, -Vec2::Y),
                    (1.0, -1.0, Vec2::X),
                    (1.0, 1.0, Vec2::X),
                    (1.0, 1.0, Vec2::Y),
                    (0.0, 1.0, Vec2::Y),
                ];
                turned(&outline.map(|(out, up, normal)| [Vec2::new(out * radius, up * half_height), normal]))
            }
            Self::Box { half_extents } => {
                let face = |index: usize| {
                    let [normal, one, other] =
                        [0, 1, 2].map(|next| Vec3::AXES[(index + next) % 3] * if index < 3 { 1.0 } else { -1.0 });
                    let other = if index < 3 { other } else { -other };
                    let [a, b, c, d] = [one + other, other - one, -one - other, one - other]
                        .map(|corner| (normal + corner) * Vec3::from(half_extents));
                    [flat([a, b, c]), flat([a, c, d])]
                };
                (0..6).flat_map(face).collect()
            }
            Self::Hull(ref hull) => hull
                .triangles()
                .map(|corners| flat(corners.map(|corner| hull.vertices()[corner as usize].into())))
                .collect(),
            Self::Mesh(ref mesh) => mesh.0.triangles.iter().map(|triangle| flat(triangle.corners)).collect(),
            Self::Heightfield(ref field) => terrain(&field.0),
            Self::Compound(ref compound) => (compound.parts().iter())
                .flat_map(|part| {
                    let (position, rotation) = (Vec3::from(part.position()), part.pose().rotation.as_quat());
                    part.shape()
                        .facets()
                        .into_iter()
                        .map(move |facet| facet.map(|[point, normal]| [position + rotation * point, rotation * normal]))
                })
                .collect(),
        }
    }

    /// Names the data that its clones share, for as long as one of them is held.
    pub(crate) fn address(&self) -> Option<usize> {
        match self {
            Self::Hull(hull) => Some(std::sync::Arc::as_ptr(&hull.0).addr()),
            Self::Mesh(mesh) => Some(std::sync::Arc::as_ptr(&mesh.0).addr()),
            Self::Compound(compound) => Some(std::sync::Arc::as_ptr(&compound.0).addr()),
            Self::Heightfield(field) => Some(std::sync::Arc::as_ptr(&field.0).addr()),
            _ => None,
        }
    }
}
