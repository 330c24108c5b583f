// A contact's feature says which two pieces touch: the node of each in its body's BVH, and `FLATTENED`. Of a
// heightfield's it has only the low bits, for `touched_node`.

import package::constants::FLATTENED;
import package::tuning::FIRST_NODE_SHIFT;

fn feature_from(nodes: vec2<u32>) -> u32 {
    return (nodes.x << FIRST_NODE_SHIFT) | (nodes.y & ((1u << FIRST_NODE_SHIFT) - 1u));
}

// The same for as long as the two pieces touch.
fn lasting_feature(feature: u32) -> u32 {
    return feature & ~FLATTENED;
}

fn nodes_of(feature: u32) -> vec2<u32> {
    return vec2(lasting_feature(feature) >> FIRST_NODE_SHIFT, feature & ((1u << FIRST_NODE_SHIFT) - 1u));
}
