// A contact's two places and its 16 bits of traits, in two words. `src/gpu/inspect.rs` reads them too.

import package::constants::PLACE_BITS;

fn packed_ends(places: vec2<u32>, traits: u32) -> vec2<u32> {
    return places | (vec2(traits, traits >> 8u) << vec2(PLACE_BITS));
}

fn places_in(ends: vec2<u32>) -> vec2<u32> {
    return ends & vec2((1u << PLACE_BITS) - 1u);
}

fn traits_in(ends: vec2<u32>) -> u32 {
    return (ends.x >> PLACE_BITS) | ((ends.y >> PLACE_BITS) << 8u);
}
