// Visits the neighbours of one body: those after it on its own level, and all on coarser levels. So each pair is met
// once, by its smaller body. Sleepers do not search their own level, so there the others look for them on every side.
//
// After `begin_search`, loop over `next_level`, and within that call `take_candidate` while `has_candidate`.

import package::broadphase::grid::{cell_like, level_of, offset_of};
import package::broadphase::lookup::{Block, block_around, is_near, may_collide, meets, part_at, part_of, parts_in};
import package::broadphase::records::Proxy;
import package::buffers::atomics::counters;
import package::buffers::read::{cells, grid, parameters, placements, proxies};
import package::common::maths::has;
import package::common::threads::were_loops_cut_short;
import package::constants::{NEIGHBOUR_LIMIT, NONE, PLANE_LEVEL, SLEEPING};

struct GridSearch {
    sorted_index: u32,
    own: Proxy,
    sorted_count: u32,
    // A bit for each level that is still to come.
    levels: u32,
    level: u32,
    block: Block,
    // The row that comes next, and the part of it.
    across: vec2<u32>,
    part: u32,
    // What is left of the present one.
    run: vec2<u32>,
    // From here on, the run comes after this body.
    after: u32,
    visited: u32,
    // Those of the last candidate that was taken.
    slot: u32,
    flags: u32,
}

var<private> search: GridSearch;

// `levels` has a bit for each level worth searching.
fn begin_search(sorted_index: u32, own: Proxy, levels: u32) {
    let own_level = level_of(own.aabb.flags);
    search.sorted_index = sorted_index;
    search.own = own;
    search.sorted_count = cells[parameters.buckets];
    search.levels = select(levels & (select(~0u, ~1u, has(own.aabb.flags, SLEEPING)) << own_level), 0u, own_level == PLANE_LEVEL || min(own.groups, own.collides_with) == 0u);
}

fn next_level() -> bool {
    if search.levels == 0u || search.visited > NEIGHBOUR_LIMIT {
        return false;
    }
    let own = search.own;
    search.level = firstTrailingBit(search.levels);
    search.levels &= search.levels - 1u;
    search.across = vec2(0u);
    search.part = 0u;
    search.run = vec2(0u);
    if search.level == level_of(own.aabb.flags) {
        // Any cell that lies as this one does in its tile will serve. Working it out again might round another way.
        let cell = cell_like(placements[own.slot].cell);
        search.block = Block(placements[own.slot].bucket - offset_of(cell), cell - 1u, vec3(3u));
        if !has(grid.sleeping_levels, 1u << search.level) {
            search.across = vec2(1u);
            search.part = part_at(search.block, cell.x);
        }
    } else {
        search.block = block_around(own.aabb.centre, own.aabb.half, search.level, own.world);
    }
    return true;
}

fn next_row() {
    let block = search.block;
    search.run = part_of(block, search.across, search.part);
    let is_own_level = search.level == level_of(search.own.aabb.flags);
    let number = 2u * (3u * search.across.y + search.across.x) + search.part;
    let own_number = 8u + part_at(block, block.low.x + 1u);
    let is_own_run = is_own_level & (number == own_number);
    let after_own = search.sorted_index + 1u + select(0u, search.sorted_count, search.sorted_index < search.run.x);
    search.after = select(select(0u, NONE, is_own_level & (number < own_number)), after_own, is_own_run);
    search.run.x = select(search.run.x, after_own, is_own_run & !has(grid.sleeping_levels, 1u << search.level));
    let ends_row = search.part + 1u == parts_in(block);
    search.part = select(search.part + 1u, 0u, ends_row);
    search.across.x += u32(ends_row);
    search.across = select(search.across, vec2(0u, search.across.y + 1u), search.across.x == block.size.y);
    search.visited += search.run.y - search.run.x;
}

// False at the end of the level. One loop takes rows and bodies, so that threads do not wait for each other at each
// row.
fn has_candidate() -> bool {
    return ((search.run.x < search.run.y) | (search.across.y < search.block.size.z)) & (search.visited <= NEIGHBOUR_LIMIT);
}

// The next body's sorted index, or `NONE` unless its AABB overlaps and the pair is this search's to meet.
fn take_candidate() -> u32 {
    if search.run.x >= search.run.y {
        next_row();
    }
    let index = search.run.x;
    search.run.x++;
    let other = select(index, index - search.sorted_count, index >= search.sorted_count);
    var found = NONE;
    if (index < search.run.y) & is_near(search.own.aabb, other, search.level) {
        let proxy = proxies[other];
        search.slot = proxy.slot;
        search.flags = proxy.aabb.flags;
        let is_mine = (index >= search.after) | has(proxy.aabb.flags, SLEEPING);
        // Buckets are shared by chance, so the level and the world must be checked too.
        let is_met = (level_of(proxy.aabb.flags) == search.level) & may_collide(search.own, proxy);
        found = select(NONE, other, is_mine & is_met & meets(search.own.aabb, proxy.aabb, search.level));
    }
    return found;
}

// Reports a search that could not be finished.
fn end_search() {
    if search.visited > NEIGHBOUR_LIMIT || were_loops_cut_short() {
        atomicMax(&counters.crowded, search.own.slot + 1u);
    }
}
