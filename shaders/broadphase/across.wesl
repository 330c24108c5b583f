// As `search.wesl`, for the neighbours that a body has only across periodic sides. Each of its images near a side
// searches the coarser levels, and its own. There the pair is left to the body that moves up its first axis, unless
// that sleeps.

import package::broadphase::grid::{cell_size, level_of};
import package::broadphase::lookup::{Block, block_around, may_collide, overlaps, run_at, runs_in};
import package::broadphase::records::{Aabb, Proxy};
import package::buffers::atomics::counters;
import package::buffers::read::{cells, grid, parameters, proxies};
import package::common::maths::has;
import package::common::periods::{is_repeating, shift_to_image, sides_near};
import package::common::threads::were_loops_cut_short;
import package::constants::{NEIGHBOUR_LIMIT, NONE, SLEEPING};

struct ImageSearch {
    own: Proxy,
    sorted_count: u32,
    // A bit for each level that is still to come.
    levels: u32,
    level: u32,
    // Bits of axes: those with a side in reach, and those of the image that comes next.
    near: u32,
    axes: u32,
    // The way to the present image.
    shift: vec3<f32>,
    block: Block,
    // The run that comes next, and what is left of the present one.
    row: u32,
    run: vec2<u32>,
    visited: u32,
    // Those of the last candidate that was taken.
    slot: u32,
    flags: u32,
}

var<private> search: ImageSearch;

fn begin_search(sorted_index: u32, own: Proxy, levels: u32) {
    let searched = select(~0u, ~1u, has(own.aabb.flags, SLEEPING)) << level_of(own.aabb.flags);
    search.own = own;
    search.sorted_count = cells[parameters.buckets];
    search.levels = select(0u, levels & grid.repeating_levels & searched, is_repeating(own.aabb.flags));
}

// Each image on each level counts as a level.
fn next_level() -> bool {
    let aabb = search.own.aabb;
    while search.axes == 0u {
        if search.levels == 0u || search.visited > NEIGHBOUR_LIMIT {
            return false;
        }
        search.level = firstTrailingBit(search.levels);
        search.levels &= search.levels - 1u;
        search.near = sides_near(aabb.centre, aabb.half + cell_size(search.level));
        search.axes = search.near;
    }
    search.shift = shift_to_image(aabb.centre, search.axes);
    search.axes = (search.axes - 1u) & search.near;
    search.block = block_around(aabb.centre + search.shift, aabb.half, search.level, search.own.world);
    search.row = 0u;
    search.run = vec2(0u);
    return true;
}

fn has_candidate() -> bool {
    if search.run.x < search.run.y {
        return true;
    }
    if search.row >= runs_in(search.block) {
        return false;
    }
    search.run = run_at(search.block, search.row);
    search.row++;
    search.visited += search.run.y - search.run.x;
    return search.visited <= NEIGHBOUR_LIMIT;
}

fn take_candidate() -> u32 {
    let index = search.run.x;
    if index >= search.run.y {
        return NONE;
    }
    search.run.x++;
    let other = select(index, index - search.sorted_count, index >= search.sorted_count);
    let own = search.own.aabb;
    // The last term covers the rounding of the image.
    let rounding = 2.4e-7 * abs(search.shift);
    let image = Aabb(own.centre + search.shift, own.radius + length(rounding), own.half + rounding, 0u);
    if !overlaps(image, other, search.level) || overlaps(own, other, search.level) {
        return NONE;
    }
    let proxy = proxies[other];
    search.slot = proxy.slot;
    search.flags = proxy.aabb.flags;
    let is_nearest = all(round((image.centre - proxy.aabb.centre) * parameters.inverse_periods) == vec3(0.0));
    let is_mine = search.level != level_of(own.flags) || has(search.flags, SLEEPING) || dot(sign(search.shift), vec3(4.0, 2.0, 1.0)) > 0.0;
    return select(NONE, other, is_nearest && is_mine && is_repeating(search.flags) && level_of(search.flags) == search.level && may_collide(search.own, proxy));
}

fn end_search() {
    if search.visited > NEIGHBOUR_LIMIT || were_loops_cut_short() {
        atomicMax(&counters.crowded, search.own.slot + 1u);
    }
}
