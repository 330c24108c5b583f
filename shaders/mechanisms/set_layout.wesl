// Writes what `layout.wesl` reads.

import package::buffers::write::layouts;
import package::common::texels::{spot_of, texel_of};

fn set_layout_texel(node: u32, part: u32, value: vec4<u32>) {
    let spot = spot_of(node, 4u);
    textureStore(layouts, texel_of(spot, part), spot.layer, value);
}

fn set_lineage(node: u32, place: u32, carrier: u32, children: vec2<u32>) {
    set_layout_texel(node, 0u, vec4(place, carrier, children));
}

// `axis` and `side` are as in `JointRows`.
fn set_anchor(node: u32, arms: mat2x3<f32>, axis: vec3<f32>, side: vec3<f32>) {
    set_layout_texel(node, 1u, bitcast<vec4<u32>>(vec4(arms[0], arms[1].x)));
    set_layout_texel(node, 2u, bitcast<vec4<u32>>(vec4(arms[1].yz, axis.xy)));
    set_layout_texel(node, 3u, bitcast<vec4<u32>>(vec4(axis.z, side)));
}
