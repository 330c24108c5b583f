// A contact's two sorted indices and its 16 bits of traits, in two words. `src/gpu/narrowphase/inspect.rs` reads them
// too.

import package::constants::SORTED_INDEX_BITS;

fn packed_ends(sorted_indices: vec2<u32>, traits: u32) -> vec2<u32> {
    return sorted_indices | (vec2(traits, traits >> 8u) << vec2(SORTED_INDEX_BITS));
}

fn indices_in(ends: vec2<u32>) -> vec2<u32> {
    return ends & vec2((1u << SORTED_INDEX_BITS) - 1u);
}

fn traits_in(ends: vec2<u32>) -> u32 {
    return (ends.x >> SORTED_INDEX_BITS) | ((ends.y >> SORTED_INDEX_BITS) << 8u);
}
