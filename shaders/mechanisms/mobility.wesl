// How a mechanism's body answers a contact, about its centre of mass. Each node has two records in a texture: 0 for
// lasting contacts, and 1 for impacts.

import package::buffers::read::mobilities;
import package::common::texels::{spot_of, texel_of};
import package::joints::blocks::{Blocks, KeptBlocks, blocks_of};

fn mobility_texel(record: u32, part: u32) -> vec4<f32> {
    let spot = spot_of(record, 6u);
    return bitcast<vec4<f32>>(textureLoad(mobilities, texel_of(spot, part), spot.layer));
}

// `node` is as in `SweptBody`.
fn mobility_of(node: f32, kind: u32) -> Blocks {
    let record = 2u * (u32(abs(node)) - 1u) + kind;
    let linear = mat2x4(mobility_texel(record, 0u), mobility_texel(record, 1u));
    let angular = mat2x4(mobility_texel(record, 2u), mobility_texel(record, 3u));
    let mixed = mat2x4(mobility_texel(record, 4u), mobility_texel(record, 5u));
    let third = vec3(linear[0].w, linear[1].w, angular[0].w);
    return blocks_of(KeptBlocks(mat2x3(linear[0].xyz, linear[1].xyz), mat3x3(mixed[0].xyz, mixed[1].xyz, third), mat2x3(angular[0].xyz, angular[1].xyz)));
}
