// For each slot: files the body at its place. Neighbours in space become neighbours in memory for the rest of the step.

import package::broadphase::records::Entry;
import package::buffers::read::{bodies, bounds, cells, parameters};
import package::buffers::write::{entries, placements, ranges};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::solver::records::Range;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || placements[slot].place == NONE {
        return;
    }
    let place = cells[placements[slot].bucket] + placements[slot].rank;
    placements[slot].place = place;
    entries[place] = Entry(bounds[slot], slot, bodies[slot].world, bodies[slot].groups, bodies[slot].collides_with);
    ranges[place] = Range();
}
