//! Tables that are textures. `shaders/common/texels.wesl` says why, and how their texels are numbered.

use super::buffer_table::Buffer;
use super::constants::{TEXEL_COLUMNS, TEXEL_ROWS};
use super::context::Gpu;
use crate::model::Result;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const TEXEL_BYTES: u32 = 16;

/// The least that holds so many bytes, in rows that can be copied to a buffer.
fn extent_for(bytes: u64) -> wgpu::Extent3d {
    let columns = bytes.div_ceil(4 * u64::from(TEXEL_BYTES)) as u32;
    let rows = 4 * columns.div_ceil(TEXEL_COLUMNS);
    wgpu::Extent3d {
        width: columns.min(TEXEL_COLUMNS).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / TEXEL_BYTES),
        height: rows.min(TEXEL_ROWS),
        depth_or_array_layers: rows.div_ceil(TEXEL_ROWS),
    }
}

/// The bytes that a texture takes, if it is to hold so many.
pub fn rounded_size(bytes: u64) -> u64 {
    let wgpu::Extent3d { width, height, depth_or_array_layers } = extent_for(bytes);
    [width, height, depth_or_array_layers, TEXEL_BYTES].into_iter().map(u64::from).product()
}

#[derive(Clone, Debug)]
pub struct Texels {
    pub view: wgpu::TextureView,
    /// Bytes.
    pub size: u64,
}

impl Texels {
    pub fn new(gpu: &Gpu, table: Buffer, bytes: u64) -> Result<Self> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(table.name()),
            size: extent_for(bytes),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let layers =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        let size = rounded_size(bytes);
        let texture = gpu.allocate(table.name(), size, || gpu.0.device.create_texture(&descriptor))?;
        Ok(Self { view: gpu.guarded(|| texture.create_view(&layers))?, size })
    }

    /// Row by row, into a buffer of its size.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(texture.width() * TEXEL_BYTES),
            rows_per_image: Some(texture.height()),
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
    }
}

/// One texel of such a copy.
pub fn texel_at(copy: &[u8], number: u32) -> [u32; 4] {
    let row = number / (4 * TEXEL_COLUMNS) * 4 + number % 4;
    let at = (row * extent_for(copy.len() as u64).width + number / 4 % TEXEL_COLUMNS) as usize * TEXEL_BYTES as usize;
    bytemuck::pod_read_unaligned(&copy[at..at + TEXEL_BYTES as usize])
}
