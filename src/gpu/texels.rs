//! Tables that are textures. `shaders/common/texels.wesl` says why, and how their texels are numbered.

use super::buffer_table::Buffer;
use super::constants::{TEXEL_COLUMNS, TEXEL_ROWS};
use super::context::Gpu;
use crate::model::Result;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const TEXEL_BYTES: u32 = 16;

/// The texels of one record, and the records down a layer.
fn shape_of(table: Buffer) -> (u32, u32) {
    let height = table.stride() as u32 / TEXEL_BYTES;
    (height, TEXEL_ROWS / height.min(2))
}

/// The least that holds so many bytes, in rows that can be copied to a buffer.
fn extent_for(table: Buffer, bytes: u64) -> wgpu::Extent3d {
    let (records, (height, most_rows)) = ((bytes / table.stride()) as u32, shape_of(table));
    let rows = records.div_ceil(TEXEL_COLUMNS);
    wgpu::Extent3d {
        width: records.clamp(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / TEXEL_BYTES, TEXEL_COLUMNS).next_power_of_two(),
        height: height * rows.min(most_rows),
        depth_or_array_layers: rows.div_ceil(most_rows),
    }
}

/// The bytes that a table takes, if it is to hold so many.
pub fn rounded_size(table: Buffer, bytes: u64) -> u64 {
    size_of_extent(extent_for(table, bytes))
}

fn size_of_extent(wgpu::Extent3d { width, height, depth_or_array_layers }: wgpu::Extent3d) -> u64 {
    [width, height, depth_or_array_layers, TEXEL_BYTES].into_iter().map(u64::from).product()
}

#[derive(Clone, Debug)]
pub struct Texels {
    pub view: wgpu::TextureView,
    /// What is in use.
    extent: wgpu::Extent3d,
}

impl Texels {
    pub fn new(gpu: &Gpu, table: Buffer, bytes: u64) -> Result<Self> {
        let extent = extent_for(table, bytes);
        // Lavapipe compiles a kernel anew when a side starts or stops being a power of two. So only the width ever is.
        let height = if extent.height.is_power_of_two() { extent.height.max(2) + 1 } else { extent.height };
        let descriptor = wgpu::TextureDescriptor {
            label: Some(table.name()),
            size: wgpu::Extent3d { height, ..extent },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let layers =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        let texture =
            gpu.allocate(table.name(), size_of_extent(extent), || gpu.0.device.create_texture(&descriptor))?;
        Ok(Self { view: gpu.guarded(|| texture.create_view(&layers))?, extent })
    }

    /// Bytes.
    pub fn size(&self) -> u64 {
        size_of_extent(self.extent)
    }

    /// Row by row, into a buffer of its size.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(self.extent.width * TEXEL_BYTES),
            rows_per_image: Some(self.extent.height),
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.extent,
        );
    }
}

/// The texels of one record, from such a copy of a table that has so many in each.
pub fn record_at<const HEIGHT: usize>(copy: &[u8], index: u32) -> [[u32; 4]; HEIGHT] {
    let (columns, texel) = (TEXEL_COLUMNS as usize, TEXEL_BYTES as usize);
    let (width, index) = ((copy.len() / texel / HEIGHT).min(columns), index as usize);
    let start = |part: usize| ((index / columns * HEIGHT + part) * width + index % columns) * texel;
    std::array::from_fn(|part| bytemuck::pod_read_unaligned(&copy[start(part)..][..texel]))
}
