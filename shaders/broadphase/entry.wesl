// Reads a body as the grid has it.

import package::buffers::read::{entries, entry_bounds};
import package::common::records::{Bounds, Entry};
import package::common::texels::{floats_at, spot_of, texel_at};

fn entry_at(place: u32) -> Entry {
    let ball = floats_at(entry_bounds, spot_of(place, 2u), 0u);
    let rest = texel_at(entry_bounds, spot_of(place, 2u), 1u);
    let listing = entries[place];
    let bounds = Bounds(ball.xyz, ball.w, bitcast<vec3<f32>>(rest.xyz), listing.flags);
    return Entry(bounds, listing.slot, rest.w, listing.groups, listing.collides_with);
}
