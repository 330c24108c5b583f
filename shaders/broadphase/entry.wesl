// Reads a body as the grid has it.

import package::buffers::read::{entries, entry_bounds, parameters};
import package::common::records::{Bounds, Entry};
import package::common::texels::{floats_at, spot_of, texel_at};

fn entry_at(place: u32) -> Entry {
    let spot = spot_of(place, 3u);
    let ball = floats_at(entry_bounds, spot, 0u);
    let box = texel_at(entry_bounds, spot, 1u);
    let rest = texel_at(entry_bounds, spot, 2u);
    var flags = rest.y;
    // Waking changes them.
    if parameters.may_sleep != 0u {
        flags = entries[place].flags;
    }
    return Entry(Bounds(ball.xyz, ball.w, bitcast<vec3<f32>>(box.xyz), flags), rest.x, box.w, rest.z, rest.w);
}
