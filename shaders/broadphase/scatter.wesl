// For each slot: files the body at its place. Neighbours in space become neighbours in memory for the rest of the step.

import package::buffers::read::{bodies, bounds, cells, parameters};
import package::buffers::write::{entries, entry_bounds, placements, ranges};
import package::common::maths::item;
import package::common::records::Listing;
import package::common::texels::{texel_layer, texel_spot};
import package::constants::{NONE, WORKGROUP};

fn set_bounds_texel(number: u32, value: vec4<u32>) {
    textureStore(entry_bounds, texel_spot(number), texel_layer(number), value);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || placements[slot].place == NONE {
        return;
    }
    let place = cells[placements[slot].bucket] + placements[slot].place;
    placements[slot].place = place;
    let found = bounds[slot];
    entries[place] = Listing(slot, found.flags, bodies[slot].groups, bodies[slot].collides_with);
    set_bounds_texel(2u * place, bitcast<vec4<u32>>(vec4(found.centre, found.radius)));
    set_bounds_texel(2u * place + 1u, vec4(bitcast<vec3<u32>>(found.half), bodies[slot].world));
    ranges[place].count = 0u;
    ranges[place].tally = 0u;
}
