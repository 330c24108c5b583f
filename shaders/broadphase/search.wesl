// Visits the neighbours of one body: those after it on its own level, and all on coarser levels. So each pair is met
// once, by its smaller body. Sleepers do not search their own level, so there the others look for them on every side.
//
// After `begin_search`, loop over `next_level`, within that over `next_row`, and give each index of `search.run` to
// `neighbour_at`.

import package::broadphase::grid::{level_of, row_strides};
import package::broadphase::lookup::{Block, block_around, may_collide, overlaps, row_of};
import package::buffers::atomics::counters;
import package::buffers::read::{cells, entries, grid, parameters, placements};
import package::common::maths::{has, were_loops_cut_short};
import package::common::records::Entry;
import package::constants::{DORMANT, NEIGHBOUR_LIMIT, NONE, PLANE_LEVEL};

struct GridSearch {
    place: u32,
    own: Entry,
    places: u32,
    // A bit for each level that is still to come.
    levels: u32,
    level: u32,
    block: Block,
    row: u32,
    run: vec2<u32>,
    // From here on, the run comes after this body.
    after: u32,
    visited: u32,
}

var<private> search: GridSearch;

// `levels` has a bit for each level worth searching.
fn begin_search(place: u32, own: Entry, levels: u32) {
    let own_level = level_of(own.bounds.flags);
    search.place = place;
    search.own = own;
    search.places = cells[parameters.buckets];
    search.levels = select(levels & (select(~0u, ~1u, has(own.bounds.flags, DORMANT)) << own_level), 0u, own_level == PLANE_LEVEL);
}

fn next_level() -> bool {
    if search.levels == 0u || search.visited > NEIGHBOUR_LIMIT {
        return false;
    }
    let own = search.own;
    search.level = firstTrailingBit(search.levels);
    search.levels &= search.levels - 1u;
    if search.level == level_of(own.bounds.flags) {
        search.block = Block(placements[own.slot].bucket - 1u - dot(row_strides(), vec2(1u)), vec3(3u));
        search.row = select(4u, 0u, has(grid.sleeping_levels, 1u << search.level));
    } else {
        search.block = block_around(own.bounds.centre, own.bounds.half, search.level, own.world);
        search.row = 0u;
    }
    return true;
}

fn next_row() -> bool {
    if search.row >= search.block.size.y * search.block.size.z {
        return false;
    }
    let is_own_level = search.level == level_of(search.own.bounds.flags);
    search.run = row_of(search.block, search.row);
    search.after = select(0u, NONE, is_own_level && search.row < 4u);
    if is_own_level && search.row == 4u {
        search.after = search.place + 1u + select(0u, search.places, search.place < search.run.x);
        search.run.x = select(search.after, search.run.x, has(grid.sleeping_levels, 1u << search.level));
    }
    search.row++;
    search.visited += search.run.y - search.run.x;
    return search.visited <= NEIGHBOUR_LIMIT;
}

// The place of the body at this index, or `NONE` unless its bounds overlap and the pair is this search's to meet.
fn neighbour_at(index: u32) -> u32 {
    let other = select(index, index - search.places, index >= search.places);
    if !overlaps(search.own.bounds, other, search.level) {
        return NONE;
    }
    let entry = entries[other];
    let is_mine = index >= search.after || has(entry.bounds.flags, DORMANT);
    // Buckets are shared by chance, so the level and the world must be checked too.
    return select(NONE, other, is_mine && level_of(entry.bounds.flags) == search.level && may_collide(search.own, entry));
}

// Reports a search that could not be finished.
fn end_search() {
    if search.visited > NEIGHBOUR_LIMIT || were_loops_cut_short() {
        atomicMax(&counters.crowded, search.own.slot + 1u);
    }
}
