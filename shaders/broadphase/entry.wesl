// Reads a body as the grid has it.

import package::buffers::read::{entries, entry_bounds, parameters};
import package::common::records::{Bounds, Entry};
import package::common::texels::{spot_of, texel_of};

fn bounds_texel(place: u32, part: u32) -> vec4<u32> {
    let spot = spot_of(place, 3u);
    return textureLoad(entry_bounds, texel_of(spot, part), spot.layer);
}

// The centre and the radius of its bounds.
fn ball_at(place: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(bounds_texel(place, 0u));
}

// For one who has its `ball_at`.
fn entry_with(place: u32, ball: vec4<f32>) -> Entry {
    let box = bounds_texel(place, 1u);
    let rest = bounds_texel(place, 2u);
    var flags = rest.y;
    // Waking changes them, and so does being part of a mechanism.
    if (parameters.may_sleep | parameters.joints) != 0u {
        flags = entries[place].flags;
    }
    return Entry(Bounds(ball.xyz, ball.w, bitcast<vec3<f32>>(box.xyz), flags), rest.x, box.w, rest.z, rest.w);
}

fn entry_at(place: u32) -> Entry {
    return entry_with(place, ball_at(place));
}
