// Reads a body as the grid has it.

import package::buffers::read::{entries, entry_bounds, parameters};
import package::common::records::{Bounds, Entry};
import package::common::texels::{spot_of, texel_of};

fn bounds_texel(place: u32, part: u32) -> vec4<u32> {
    let spot = spot_of(place, 3u);
    return textureLoad(entry_bounds, texel_of(spot, part), spot.layer);
}

fn entry_at(place: u32) -> Entry {
    let ball = bitcast<vec4<f32>>(bounds_texel(place, 0u));
    let box = bounds_texel(place, 1u);
    let rest = bounds_texel(place, 2u);
    var flags = rest.y;
    // Waking changes them.
    if parameters.may_sleep != 0u {
        flags = entries[place].flags;
    }
    return Entry(Bounds(ball.xyz, ball.w, bitcast<vec3<f32>>(box.xyz), flags), rest.x, box.w, rest.z, rest.w);
}
