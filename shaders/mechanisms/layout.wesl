// Reads where a node lies in its tree, and where its joint is. Both are in a texture, which `set_layout.wesl` writes.

import package::buffers::read::layouts;
import package::common::maths::has;
import package::common::texels::{spot_of, texel_of};
import package::constants::NODE_REVERSED;
import package::joints::joint::own_axes;

struct Lineage {
    place: u32,
    // The node that it hangs from, or `NONE` for the ground or for nothing.
    carrier: u32,
    // The nodes that hang from it.
    children: vec2<u32>,
}

fn layout_texel(node: u32, part: u32) -> vec4<u32> {
    let spot = spot_of(node, 4u);
    return textureLoad(layouts, texel_of(spot, part), spot.layer);
}

fn lineage_of(node: u32) -> Lineage {
    let texel = layout_texel(node, 0u);
    return Lineage(texel.x, texel.y, texel.zw);
}

// To the joint's anchor, in world axes: from the node's centre of mass, and from its carrier's.
fn arms_of(node: u32) -> mat2x3<f32> {
    let own = bitcast<vec4<f32>>(layout_texel(node, 1u));
    return mat2x3(own.xyz, vec3(own.w, bitcast<vec2<f32>>(layout_texel(node, 2u).xy)));
}

// The joint's own axes, reversed if need be so that they measure this node's motion against its carrier's.
fn node_axes(node: u32, free: u32) -> mat3x3<f32> {
    let last = bitcast<vec4<f32>>(layout_texel(node, 3u));
    return own_axes(vec3(bitcast<vec2<f32>>(layout_texel(node, 2u).zw), last.x), last.yzw) * select(1.0, -1.0, has(free, NODE_REVERSED));
}
