// The hashed grid. A body is filed under the cell of its bounds' centre, at the level that suits its width.

import package::buffers::read::{grid, parameters};
import package::constants::{LEVEL_SHIFT, PLANE_LEVEL, Y_STRIDE, Z_STRIDE};

fn level_of(flags: u32) -> u32 {
    return (flags >> LEVEL_SHIFT) & 31u;
}

fn cell_size(level: u32) -> f32 {
    return grid.cell_sizes[level / 4u][level % 4u];
}

// Planes have no centre, and share one cell.
fn cell_of(point: vec3<f32>, level: u32) -> vec3<i32> {
    let cell = clamp(floor(point / max(cell_size(level), 1e-20)), vec3(-1e9), vec3(1e9));
    return select(vec3<i32>(cell), vec3(0), level == PLANE_LEVEL);
}

// The hash is linear, so a row of cells along x is one run of buckets and neighbouring rows never share a bucket.
fn row_strides() -> vec2<u32> {
    return vec2(Y_STRIDE, Z_STRIDE) >> vec2(32u - firstLeadingBit(parameters.buckets));
}

// Not yet wrapped to the size of the table.
fn bucket_of(cell: vec3<i32>, level: u32, world: u32) -> u32 {
    let start = (world * 0x9e3779b9u + level * 0x6a09e667u) >> (32u - firstLeadingBit(parameters.buckets));
    return start + u32(cell.x) + dot(vec2<u32>(cell.yz), row_strides());
}
