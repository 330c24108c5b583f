// Tables that one kernel writes and many read are textures. A software adapter loads a texel at once, and a buffer one
// number at a time. But it loads a texel anew for each call, and no kernel can both read and write a texture.
//
// A record is a column of `height` texels, which a GPU's tiling keeps together. `src/gpu/texels.rs` has the same rule.
// Each table has functions of its own, as wgpu cannot hand such a texture to one.

import package::constants::{TEXEL_COLUMNS, TEXEL_ROWS};

// Where a record begins.
struct Spot {
    texel: vec2<u32>,
    layer: u32,
}

fn spot_of(index: u32, height: u32) -> Spot {
    let rows = TEXEL_ROWS / min(height, 2u);
    let row = index / TEXEL_COLUMNS;
    return Spot(vec2(index % TEXEL_COLUMNS, row % rows * height), row / rows);
}

fn texel_of(spot: Spot, part: u32) -> vec2<u32> {
    return spot.texel + vec2(0u, part);
}
