// Reading the finished grid.

import package::broadphase::grid::{cell_size, filed_cell_of, offset_of, origin_of};
import package::broadphase::half_space::half_space_in;
import package::broadphase::records::{Aabb, Proxy};
import package::buffers::read::{cells, parameters, proxies};
import package::common::maths::has;
import package::constants::PLANE_LEVEL;

// The sorted indices of `count` buckets in a row. If the run wraps round the table, its end is past the number of
// sorted indices.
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
    origin: u32,
    // Biased.
    low: vec3<u32>,
    size: vec3<u32>,
}

// At most `widest` cells along each axis.
fn wide_block_around(centre: vec3<f32>, half: vec3<f32>, level: u32, world: u32, widest: u32) -> Block {
    let reach = half + 0.5 * cell_size(level);
    let low = filed_cell_of(centre - reach, level);
    return Block(origin_of(level, world), low, min(filed_cell_of(centre + reach, level) - low + 1u, vec3(widest)));
}

// For a box at most three cells wide.
fn block_around(centre: vec3<f32>, half: vec3<f32>, level: u32, world: u32) -> Block {
    return wide_block_around(centre, half, level, world, 6u);
}

// A row of cells along x is a run of buckets in each tile that it crosses. This gives the run of the cell at `x`.
fn part_at(block: Block, x: u32) -> u32 {
    return (x >> parameters.tile_shifts.x) - (block.low.x >> parameters.tile_shifts.x);
}

fn parts_in(block: Block) -> u32 {
    return part_at(block, block.low.x + block.size.x - 1u) + 1u;
}

// The sorted indices of one part of the row that is `across` from the block's first.
fn part_of(block: Block, across: vec2<u32>, part: u32) -> vec2<u32> {
    let shift = parameters.tile_shifts.x;
    let tile = (block.low.x >> shift) + part;
    let start = max(block.low.x, tile << shift);
    let end = min(block.low.x + block.size.x, (tile + 1u) << shift);
    return run_of(block.origin + offset_of(vec3(start, block.low.yz + across)), end - start);
}

// For a search that takes a block's runs by number.
fn runs_in(block: Block) -> u32 {
    return block.size.y * block.size.z * parts_in(block);
}

fn run_at(block: Block, number: u32) -> vec2<u32> {
    let row = number / parts_in(block);
    return part_of(block, vec2(row % block.size.y, row / block.size.y), number % parts_in(block));
}

// False if a finite AABB is clear of the ball of that at a sorted index, which is of `level`. It reads a third of the
// proxy.
fn is_near(aabb: Aabb, sorted_index: u32, level: u32) -> bool {
    let apart = aabb.centre - proxies[sorted_index].aabb.centre;
    let reach = aabb.radius + proxies[sorted_index].aabb.radius;
    return (level == PLANE_LEVEL) | !(dot(apart, apart) > reach * reach);
}

// Whether AABBs that are near overlap.
fn meets(aabb: Aabb, other: Aabb, level: u32) -> bool {
    let plane = half_space_in(other);
    let apart = aabb.centre - other.centre;
    // The last term covers rounding, where a plane's origin is far away.
    let margin = plane.margin + plane.tilt * (length(apart) + aabb.radius) + 3e-7 * dot(abs(plane.normal), abs(apart));
    let meets_plane = dot(plane.normal, apart) <= min(aabb.radius, dot(aabb.half, abs(plane.normal))) + margin;
    return select(all(abs(apart) <= aabb.half + other.half), meets_plane, level == PLANE_LEVEL);
}

// Both.
fn overlaps(aabb: Aabb, sorted_index: u32, level: u32) -> bool {
    return is_near(aabb, sorted_index, level) && meets(aabb, proxies[sorted_index].aabb, level);
}

fn may_collide(one: Proxy, other: Proxy) -> bool {
    return (one.world == other.world) & has(one.groups, other.collides_with) & has(other.groups, one.collides_with);
}
