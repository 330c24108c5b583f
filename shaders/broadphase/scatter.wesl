// For each slot: files the body at its place. Neighbours in space become neighbours in memory for the rest of the step.

import package::buffers::read::{bodies, bounds, cells, parameters};
import package::buffers::write::{entries, entry_bounds, placements, ranges};
import package::common::maths::item;
import package::common::records::Listing;
import package::common::texels::{spot_of, texel_of};
import package::constants::{NONE, WORKGROUP};
import package::dialects::portable::Thread;

fn set_bounds_texel(place: u32, part: u32, value: vec4<u32>) {
    let spot = spot_of(place, 3u);
    textureStore(entry_bounds, texel_of(spot, part), spot.layer, value);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || placements[slot].place == NONE {
        return;
    }
    let place = cells[placements[slot].bucket] + placements[slot].place;
    placements[slot].place = place;
    let found = bounds[slot];
    entries[place] = Listing(slot, found.flags);
    set_bounds_texel(place, 0u, bitcast<vec4<u32>>(vec4(found.centre, found.radius)));
    set_bounds_texel(place, 1u, vec4(bitcast<vec3<u32>>(found.half), bodies[slot].world));
    set_bounds_texel(place, 2u, vec4(slot, found.flags, bodies[slot].groups, bodies[slot].collides_with));
    ranges[place].count = 0u;
    ranges[place].tally = 0u;
}
