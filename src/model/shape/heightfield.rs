//! Terrain as a grid of heights. Its triangles are made as they are needed, and found through an implicit quadtree.

use std::sync::Arc;

use glam::{DVec3, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::mass::Measures;
use super::mesh::Triangle;
use crate::model::tuning::{FINEST_BLOCK, FIRST_NODE_SHIFT};
use crate::model::{Result, validate};

/// A grid of heights along y, with its middle over the origin, made by [`Shape::heightfield`](super::Shape::heightfield).
#[derive(Clone)]
pub struct Heightfield(pub(crate) Arc<Terrain>);

#[derive(PartialEq)]
pub(crate) struct Terrain {
    /// Along x and z, as `spacing` is, m.
    pub cells: UVec2,
    pub spacing: Vec2,
    /// Row by row, m.
    pub heights: Vec<f32>,
    /// For each level from `FINEST_BLOCK` up: the least and greatest height in each block of 2^level cells squared.
    pub levels: Vec<Vec<[f32; 2]>>,
    pub measures: Measures,
}

impl PartialEq for Heightfield {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl std::fmt::Debug for Heightfield {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Heightfield({} by {})", self.columns(), self.rows())
    }
}

impl Heightfield {
    /// The most heights along one side.
    pub const MAX_SIDE: usize = 16_385;
    /// The most heights in all. Each takes under 5 bytes of the buffer that a world's shapes share.
    pub const MAX_HEIGHTS: usize = 8193 * 8193;

    /// The number of heights along x.
    pub fn columns(&self) -> usize {
        self.0.cells.x as usize + 1
    }

    /// The number of heights along z.
    pub fn rows(&self) -> usize {
        self.0.cells.y as usize + 1
    }

    /// Between neighbours along x and along z, m.
    pub fn spacing(&self) -> [f32; 2] {
        self.0.spacing.into()
    }

    /// Row by row, m.
    pub fn heights(&self) -> &[f32] {
        &self.0.heights
    }

    pub(crate) fn check_counts(columns: usize, rows: usize) -> Result<()> {
        let sides = 2..=Self::MAX_SIDE;
        if sides.contains(&columns) && sides.contains(&rows) && columns * rows <= Self::MAX_HEIGHTS {
            return Ok(());
        }
        let limits = format!("from 2 to {} along each side, and at most {} in all", Self::MAX_SIDE, Self::MAX_HEIGHTS);
        Err(validate::invalid("heights", format!("number {columns} by {rows}, and must be {limits}")))
    }

    pub(crate) fn new(heights: Vec<f32>, columns: usize, spacing: [f32; 2]) -> Result<Self> {
        if !heights.len().is_multiple_of(columns) {
            return Err(validate::invalid("heights", format!("must fill whole rows of {columns}")));
        }
        let rows = heights.len() / columns.max(1);
        Self::check_counts(columns, rows)?;
        heights.iter().try_for_each(|&height| validate::number("heights", height, validate::OFFSET))?;
        let (cells, spacing) = (UVec2::new(columns as u32, rows as u32) - 1, Vec2::from(spacing));
        let half = 0.5 * spacing * cells.as_vec2();
        [spacing, half]
            .iter()
            .flat_map(Vec2::to_array)
            .try_for_each(|size| validate::number("size", size, validate::SIZE))?;

        let blocks = |level: u32| (cells + (1 << level) - 1) >> level;
        let bound = |[low, high]: [f32; 2], [one, other]: [f32; 2]| [low.min(one), high.max(other)];
        // Of each block's values, from so many before to so many after its corner.
        let level_from = |level: u32, step: u32, span: u32, ends: UVec2, at: &dyn Fn(usize) -> [f32; 2]| {
            let block = |x: u32, z: u32| {
                let (low, high) = (UVec2::new(x, z) * step, (UVec2::new(x, z) * step + span).min(ends));
                let inside = (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| (z * ends.x + x) as usize));
                inside.map(at).fold([f32::MAX, f32::MIN], bound)
            };
            (0..blocks(level).y).flat_map(|z| (0..blocks(level).x).map(move |x| block(x, z))).collect::<Vec<_>>()
        };
        let width = 1 << FINEST_BLOCK;
        let mut levels = vec![level_from(FINEST_BLOCK, width, width + 1, cells + 1, &|index| [heights[index]; 2])];
        while let Some(last) = levels.last().filter(|last| last.len() > 1) {
            let level = FINEST_BLOCK + levels.len() as u32;
            levels.push(level_from(level, 2, 2, blocks(level - 1), &|index| last[index]));
        }
        let [low, high] = levels[levels.len() - 1][0];
        let half = Vec3::new(half.x, high.max(-low), half.y).as_dvec3();
        Ok(Self(Arc::new(Terrain {
            cells,
            spacing,
            heights,
            levels,
            measures: Measures::surface(half, half.length()),
        })))
    }
}

/// A node is a triangle: its cell in Morton's order, twice, plus 1 for the cell's second.
pub fn node_at(cell: UVec2, is_second: bool) -> u32 {
    (0..15).map(|bit| ((cell.x >> bit & 1) | (cell.y >> bit & 1) << 1) << (2 * bit + 1)).sum::<u32>()
        + u32::from(is_second)
}

fn cell_of(node: u32) -> UVec2 {
    UVec2::from([1, 2].map(|first| (0..15).map(|bit| (node >> (2 * bit + first) & 1) << bit).sum()))
}

impl Terrain {
    pub fn top_level(&self) -> u32 {
        FINEST_BLOCK + self.levels.len() as u32 - 1
    }

    pub fn point(&self, at: UVec2) -> Vec3 {
        let place = (at.as_vec2() - 0.5 * self.cells.as_vec2()) * self.spacing;
        Vec3::new(place.x, self.heights[(at.y * (self.cells.x + 1) + at.x) as usize], place.y)
    }

    /// The low and the high corner of the block that begins at a cell. Those below `FINEST_BLOCK` are looser.
    pub fn block(&self, level: u32, cell: UVec2) -> [Vec3; 2] {
        let kept = level.max(FINEST_BLOCK);
        let index = (cell.y >> kept) * self.cells.x.div_ceil(1 << kept) + (cell.x >> kept);
        let [low, high] = self.levels[(kept - FINEST_BLOCK) as usize][index as usize];
        [self.point(cell).with_y(low), self.point((cell + (1 << level)).min(self.cells)).with_y(high)]
    }

    pub fn has(&self, node: u32) -> bool {
        cell_of(node).cmplt(self.cells).all()
    }

    /// As `RayHit::part` counts them.
    pub fn index_of(&self, node: u32) -> u32 {
        2 * (cell_of(node).y * self.cells.x + cell_of(node).x) + node % 2
    }

    /// A contact's feature has room for only a node's low bits. Of the nodes with those, this is the one about a point.
    pub fn whole_node(&self, low_bits: u32, near: DVec3) -> u32 {
        let window = cell_of((1 << FIRST_NODE_SHIFT) - 1).as_ivec2() + 1;
        let middle = (near.as_vec3().xz() / self.spacing + 0.5 * self.cells.as_vec2()).as_ivec2();
        let start = middle.saturating_sub(window / 2).min(self.cells.as_ivec2() - window).max(IVec2::ZERO);
        node_at((start + (cell_of(low_bits).as_ivec2() - start).rem_euclid(window)).as_uvec2(), low_bits % 2 == 1)
    }

    pub fn triangle(&self, node: u32) -> Triangle {
        let (first, sign) = ((cell_of(node) + node % 2).as_ivec2(), 1 - 2 * (node % 2) as i32);
        let at = |way: [i32; 2]| {
            let place = UVec2::try_from(first + sign * IVec2::from(way)).ok();
            place.filter(|place| place.cmple(self.cells).all()).map(|place| self.point(place))
        };
        let mut triangle = Triangle::new([[0, 0], [0, 1], [1, 0]].map(|way| at(way).unwrap_or_default()));
        for (edge, way) in [[-1, 1], [1, 1], [1, -1]].into_iter().enumerate() {
            let Some(beyond) = at(way) else { continue };
            let neighbour = Triangle::new([triangle.corners[edge], triangle.corners[(edge + 1) % 3], beyond]);
            triangle.bend(edge, -neighbour.outward(0));
        }
        triangle
    }
}
