// The hashed grid. A body is filed under the cell of its AABB's centre, at the level that suits its width.

import package::buffers::read::{grid, parameters};
import package::constants::{EXTENT_BIAS, FEW_BODIES, GOLDEN, LEVEL_SHIFT, PLANE_LEVEL};

fn level_of(flags: u32) -> u32 {
    return (flags >> LEVEL_SHIFT) & 31u;
}

fn with_level(flags: u32, level: u32) -> u32 {
    return flags | (level << LEVEL_SHIFT);
}

fn cell_size(level: u32) -> f32 {
    return grid.cell_sizes[level / 4u][level % 4u];
}

// Planes have no centre, and share one cell.
fn cell_of(point: vec3<f32>, level: u32) -> vec3<i32> {
    let cell = clamp(floor(point / max(cell_size(level), 1e-20)), vec3(-1e9), vec3(1e9));
    return select(vec3<i32>(cell), vec3(0), level == PLANE_LEVEL);
}

// The cell whose bucket holds a point's bodies, biased so that no number is negative.
// To look at a few bodies costs less than to look for them.
fn filed_cell_of(point: vec3<f32>, level: u32) -> vec3<u32> {
    if grid.counts[level / 4u][level % 4u] <= FEW_BODIES {
        return vec3(EXTENT_BIAS);
    }
    return vec3<u32>(cell_of(point, level)) + EXTENT_BIAS;
}

// The last byte of each of a cell's numbers, which is enough to tell how it lies in its tile.
fn packed_cell(cell: vec3<u32>) -> u32 {
    return dot(cell & vec3(255u), vec3(1u, 256u, 65536u));
}

// One that lies so, and has neighbours on every side.
fn cell_like(packed: u32) -> vec3<u32> {
    return ((vec3(packed) >> vec3(0u, 8u, 16u)) & vec3(255u)) + 256u;
}

// Where a level of a world begins in the table. `src/gpu/broadphase/grid.rs` has the layout from there on.
fn origin_of(level: u32, world: u32) -> u32 {
    return (world * GOLDEN + level * 0x6a09e667u) >> (32u - firstLeadingBit(parameters.buckets));
}

// The buckets from the origin to a biased cell, not yet wrapped to the size of the table.
fn offset_of(cell: vec3<u32>) -> u32 {
    return dot(cell, parameters.cell_strides) + dot(cell >> parameters.tile_shifts, parameters.tile_jumps);
}
