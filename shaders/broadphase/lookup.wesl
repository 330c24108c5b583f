// Reading the finished grid.

import package::broadphase::grid::{bucket_of, cell_of, cell_size, row_strides};
import package::buffers::read::{cells, entries, parameters};
import package::common::maths::has;
import package::common::records::{Bounds, Entry};
import package::constants::{PLANE_LEVEL, TILT_BITS};

// The places of `count` buckets in a row. If the run wraps round the table, its end is past the number of places.
fn run_of(bucket: u32, count: u32) -> vec2<u32> {
    let first = bucket & (parameters.buckets - 1u);
    let last = (bucket + count) & (parameters.buckets - 1u);
    var run = vec2(cells[first], cells[last]);
    if last < first {
        run.y += cells[parameters.buckets];
    }
    return run;
}

// The cells of a level that can hold the centre of a body which reaches into a box.
struct Block {
    bucket: u32,
    size: vec3<u32>,
}

// At most `widest` cells along each axis.
fn wide_block_around(centre: vec3<f32>, half: vec3<f32>, level: u32, world: u32, widest: u32) -> Block {
    let reach = half + 0.5 * cell_size(level);
    let low = cell_of(centre - reach, level);
    let size = vec3<u32>(cell_of(centre + reach, level) - low) + 1u;
    return Block(bucket_of(low, level, world), min(size, vec3(widest)));
}

// For a box at most three cells wide.
fn block_around(centre: vec3<f32>, half: vec3<f32>, level: u32, world: u32) -> Block {
    return wide_block_around(centre, half, level, world, 6u);
}

fn row_of(block: Block, row: u32) -> vec2<u32> {
    // Some devices divide integers slowly.
    let z = u32((f32(row) + 0.5) / f32(block.size.y));
    return run_of(block.bucket + dot(vec2(row - z * block.size.y, z), row_strides()), block.size.x);
}

// Whether finite bounds overlap those at a place, if the body there is of `level`. Reads no more than it must.
fn overlaps(bounds: Bounds, place: u32, level: u32) -> bool {
    let apart = bounds.centre - entries[place].bounds.centre;
    let reach = bounds.radius + entries[place].bounds.radius;
    if level == PLANE_LEVEL {
        let plane = entries[place].bounds;
        let tilt = bitcast<f32>(plane.flags & TILT_BITS) * (length(apart) + bounds.radius);
        // The last term covers rounding, where the plane's origin is far away.
        let margin = plane.radius + tilt + 3e-7 * dot(abs(plane.half), abs(apart));
        return dot(plane.half, apart) <= min(bounds.radius, dot(bounds.half, abs(plane.half))) + margin;
    }
    if dot(apart, apart) > reach * reach {
        return false;
    }
    return all(abs(apart) <= bounds.half + entries[place].bounds.half);
}

fn may_collide(one: Entry, other: Entry) -> bool {
    return one.world == other.world && has(one.groups, other.collides_with) && has(other.groups, one.collides_with);
}
