// Tables that one kernel writes and many read are textures. A software adapter loads a texel at once, and a buffer one
// number at a time; a GPU takes either alike. No kernel can both read and write one.
//
// Texels run down columns of four, so that neighbours share a cache line however a GPU tiles its textures.
// `src/gpu/texels.rs` has the same rule.

import package::constants::{TEXEL_COLUMNS, TEXEL_ROWS};

fn texel_row(number: u32) -> u32 {
    return number / (4u * TEXEL_COLUMNS) * 4u + number % 4u;
}

// The column and the row, within its layer.
fn texel_spot(number: u32) -> vec2<u32> {
    return vec2(number / 4u % TEXEL_COLUMNS, texel_row(number) % TEXEL_ROWS);
}

fn texel_layer(number: u32) -> u32 {
    return number / (TEXEL_COLUMNS * TEXEL_ROWS);
}

// It has no twin for writing, as wgpu stores to no texture that is an argument.
fn texel_at(table: texture_storage_2d_array<rgba32uint, read>, number: u32) -> vec4<u32> {
    return textureLoad(table, texel_spot(number), texel_layer(number));
}

fn floats_at(table: texture_storage_2d_array<rgba32uint, read>, number: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(texel_at(table, number));
}
