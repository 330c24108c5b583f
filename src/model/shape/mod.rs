//! Shapes, and what follows from them: mass, size and convex pieces.

pub(crate) mod bvh;
pub(crate) mod carve;
mod clump;
mod compound;
mod decompose;
pub(crate) mod heightfield;
mod hull;
pub(crate) mod interior;
mod mass;
mod mesh;
pub(crate) mod quickhull;
mod scaled;
mod surface;
mod union;

pub(crate) use bvh::Node;
pub use compound::{Compound, Part};
use glam::{DVec3, Vec3};
pub use heightfield::Heightfield;
pub use hull::Hull;
pub(crate) use mass::{Integrals, Measures, Pose, principal_axes};
pub use mesh::Mesh;
pub(crate) use mesh::Triangle;

use super::{Result, validate};

/// A body's solid form, in the body's own axes. Clones of a hull, a mesh, a heightfield or a compound share its data, on the GPU too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A solid ball about the origin.
    #[non_exhaustive]
    Sphere {
        /// m.
        radius: f32,
    },
    /// A solid box about the origin.
    #[non_exhaustive]
    Box {
        /// Half the length of each side, m.
        half_extents: [f32; 3],
    },
    /// Everything below local y = 0. It cannot be dynamic.
    #[non_exhaustive]
    Plane,
    /// A cylinder along y with half a ball on each end.
    #[non_exhaustive]
    Capsule {
        /// m.
        radius: f32,
        /// Half the length of the straight part, m.
        half_height: f32,
    },
    /// A round cylinder along y.
    #[non_exhaustive]
    Cylinder {
        /// m.
        radius: f32,
        /// Half its length, m.
        half_height: f32,
    },
    /// A convex solid with flat faces.
    Hull(Hull),
    /// A surface of triangles, solid from both sides. A dynamic one is the solid that it holds, and collides as
    /// [convex pieces](Mesh::pieces).
    Mesh(Mesh),
    /// Several convex shapes that move as one.
    Compound(Compound),
    /// Terrain, which is a surface as a mesh is. It cannot be dynamic.
    Heightfield(Heightfield),
}

impl Shape {
    /// A solid ball; `radius` in m.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A solid box; half the length of each side in m.
    pub fn cuboid(half_extents: impl Into<[f32; 3]>) -> Self {
        Self::Box { half_extents: half_extents.into() }
    }

    /// A solid cube; half the length of a side in m.
    pub fn cube(half_extent: f32) -> Self {
        Self::cuboid([half_extent; 3])
    }

    /// Everything below local y = 0.
    pub fn plane() -> Self {
        Self::Plane
    }

    /// A capsule along y; the radius and half the length of the straight part, in m.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::Capsule { radius, half_height }
    }

    /// A cylinder along y; the radius and half the length, in m.
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Self::Cylinder { radius, half_height }
    }

    /// The convex hull of points, in m. Repeated and inner points are ignored. A hull that is flat is an error. One of more
    /// than 64 corners keeps those that hold it within 1% of its width, and its whole mass.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Result<Self> {
        Hull::new(points.into_iter().map(Into::into), None).map(Self::Hull)
    }

    /// As [`hull`](Self::hull), keeping only the `vertices` corners that stand out the most, from 4 to 255.
    pub fn simplified_hull(points: impl IntoIterator<Item = impl Into<[f32; 3]>>, vertices: u32) -> Result<Self> {
        validate::number("simplify", vertices, 4.0..=Hull::MAX_VERTICES as f64)?;
        Hull::new(points.into_iter().map(Into::into), Some(vertices as usize)).map(Self::Hull)
    }

    /// A surface of up to [`Mesh::MAX_TRIANGLES`] triangles, in m, wound either way. Those with no area are left out.
    pub fn mesh(triangles: impl IntoIterator<Item = [impl Into<[f32; 3]>; 3]>) -> Result<Self> {
        Mesh::new(triangles.into_iter().map(|corners| corners.map(Into::into))).map(Self::Mesh)
    }

    /// As [`mesh`](Self::mesh), with its triangles split until no edge is longer than `longest_edge` (m). The surface is
    /// the same, and its [wall map](crate::World::start_wall_map) is finer.
    pub fn split_mesh(
        triangles: impl IntoIterator<Item = [impl Into<[f32; 3]>; 3]>,
        longest_edge: f32,
    ) -> Result<Self> {
        validate::number("longest_edge", longest_edge, validate::SIZE)?;
        Mesh::split(triangles.into_iter().map(|corners| corners.map(Into::into)), longest_edge).map(Self::Mesh)
    }

    /// Terrain from rows of `columns` values. Columns run towards +x and rows towards +z, over `size[0]` and `size[2]`
    /// metres, and a value of 1 is `size[1]` above the origin.
    pub fn heightfield(values: impl Into<Vec<f32>>, columns: usize, size: impl Into<[f32; 3]>) -> Result<Self> {
        let (mut heights, [x, height, z]) = (values.into(), size.into());
        validate::vector("size", [x, height, z], 0.0..=*validate::SIZE.end())?;
        heights.iter_mut().for_each(|value| *value *= height);
        let [columns_apart, rows_apart] = [columns, heights.len() / columns.max(1)].map(|count| count as f32 - 1.0);
        Heightfield::new(heights, columns, [x / columns_apart, z / rows_apart]).map(Self::Heightfield)
    }

    /// Up to [`Compound::MAX_PARTS`] parts of one density. They may overlap: the mass and inertia are those of their union.
    pub fn compound(parts: impl IntoIterator<Item = Part>) -> Result<Self> {
        Compound::of_union(parts.into_iter(), false).map(Self::Compound)
    }

    /// Volume in m³; infinite for a plane, and zero for a mesh or a heightfield.
    pub fn volume(&self) -> f64 {
        self.measures().volume
    }

    /// The centre of mass in the body's axes, m. It is the origin, but for hulls and compounds.
    pub fn centre_of_mass(&self) -> [f32; 3] {
        self.measures().principal.position.as_vec3().into()
    }

    /// The radius of a ball about the centre of mass that holds the shape, m; infinite for a plane.
    pub fn outer_radius(&self) -> f32 {
        if *self == Self::Plane { f32::INFINITY } else { self.measures().outer as f32 }
    }

    /// Half the shape's least thickness, or that of its thinnest part, m; infinite for a surface. The solver's
    /// tolerances are fractions of it.
    pub fn least_half_size(&self) -> f32 {
        self.measures().size as f32
    }

    /// The radius that rolling friction works with, m; infinite for a shape that is not round.
    pub(crate) fn rolling_radius(&self) -> f64 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } | Self::Cylinder { radius, .. } => radius.into(),
            _ => f64::INFINITY,
        }
    }

    /// Whether it, or a part of it, is round.
    #[cfg(feature = "scene")]
    pub(crate) fn can_roll(&self) -> bool {
        match self {
            Self::Compound(compound) => compound.parts().iter().any(|part| part.shape().can_roll()),
            _ => self.rolling_radius().is_finite(),
        }
    }

    /// Whether it is made of triangles, and has no inside.
    pub(crate) fn is_triangles(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::Heightfield(_))
    }

    /// Whether it has no mass of its own.
    pub(crate) fn is_surface(&self) -> bool {
        self.is_triangles() || matches!(self, Self::Plane)
    }

    /// Whether it is one of those that only the general narrow phase knows.
    pub(crate) fn is_general(&self) -> bool {
        !matches!(self, Self::Sphere { .. } | Self::Box { .. } | Self::Plane)
    }

    /// Where the solver's axes lie in the body's, if they differ.
    pub(crate) fn principal_pose(&self) -> Option<Pose> {
        matches!(self, Self::Hull(_) | Self::Compound(_)).then(|| self.measures().principal)
    }

    /// The same solid, as a compound that has this centre of mass and these principal axes.
    pub(crate) fn about(&self, principal: Pose) -> Result<Self> {
        let parts = match self {
            Self::Compound(compound) => compound.parts().to_vec(),
            whole => vec![Part::new(whole.clone())],
        };
        Compound::new(parts.into_iter(), Some(Measures { principal, ..self.measures() }), self.is_clump())
            .map(Self::Compound)
    }

    #[inline]
    pub(crate) fn measures(&self) -> Measures {
        match *self {
            Self::Sphere { radius } => Measures::ball(radius.into()),
            Self::Box { half_extents } => Measures::cuboid(Vec3::from(half_extents).as_dvec3()),
            Self::Plane => Measures { volume: f64::INFINITY, ..Measures::surface(DVec3::ZERO, 0.0) },
            Self::Capsule { radius, half_height } => Measures::capsule(radius.into(), half_height.into()),
            Self::Cylinder { radius, half_height } => Measures::cylinder(radius.into(), half_height.into()),
            Self::Hull(ref hull) => hull.0.measures,
            Self::Mesh(ref mesh) => mesh.0.measures,
            Self::Compound(ref compound) => compound.0.measures,
            Self::Heightfield(ref field) => field.0.measures,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match *self {
            Self::Sphere { radius } => validate::number("radius", radius, validate::SIZE),
            Self::Box { half_extents } => validate::vector("half_extents", half_extents, validate::SIZE),
            Self::Capsule { radius, half_height } | Self::Cylinder { radius, half_height } => {
                let least = if matches!(self, Self::Capsule { .. }) { 0.0 } else { *validate::SIZE.start() };
                validate::number("radius", radius, validate::SIZE)?;
                validate::number("half_height", half_height, least..=*validate::SIZE.end())
            }
            // These were checked when they were made.
            Self::Plane | Self::Hull(_) | Self::Mesh(_) | Self::Compound(_) | Self::Heightfield(_) => Ok(()),
        }
    }
}
