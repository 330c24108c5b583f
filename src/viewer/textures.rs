//! The textures of looks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Cursor;
use std::sync::Arc;

use image::{ImageError, ImageReader, Rgba, RgbaImage};

use super::pipelines::{bind_group, texture_layout};
use super::style::{linear, srgb};
use crate::interop::wgpu;
use crate::model::validate::invalid;
use crate::platform::waiting::IN_BROWSER;
use crate::{Gpu, Result, interop};

/// A texture with a longer side is halved until it fits.
const MOST_SIDE: u32 = 4096;
/// One with more is refused before it is decoded.
const MOST_PIXELS: u64 = 8192 * 8192;

#[derive(Debug)]
pub struct Texture {
    /// Holding it keeps its address from passing to another.
    file: Option<Arc<[u8]>>,
    texture: wgpu::Texture,
    pub group: wgpu::BindGroup,
}

/// By the address of the file's bytes. That for no file is white.
#[derive(Debug, Default)]
pub struct Textures(HashMap<Option<usize>, Arc<Texture>>);

pub fn address_of(file: Option<&Arc<[u8]>>) -> Option<usize> {
    file.map(|file| file.as_ptr().addr())
}

impl Textures {
    pub fn get(&mut self, gpu: &Gpu, file: Option<&Arc<[u8]>>) -> Result<Arc<Texture>> {
        Ok(Arc::clone(match self.0.entry(address_of(file)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Arc::new(Texture::new(gpu, file)?)),
        }))
    }
}

impl<'a> FromIterator<&'a Arc<Texture>> for Textures {
    fn from_iter<I: IntoIterator<Item = &'a Arc<Texture>>>(all: I) -> Self {
        Self(all.into_iter().map(|texture| (address_of(texture.file.as_ref()), Arc::clone(texture))).collect())
    }
}

fn decode(file: &[u8]) -> Result<RgbaImage> {
    let unreadable =
        |error: ImageError| invalid("look", format!("has a texture that is not a whole PNG or JPEG file: {error}"));
    let reader = || ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(ImageError::from);
    let (width, height) = reader().and_then(ImageReader::into_dimensions).map_err(unreadable)?;
    if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        let problem = format!("has a texture of {width} x {height} pixels, and the limit is as many as 8192 x 8192");
        return Err(invalid("look", problem));
    }
    Ok(reader().and_then(ImageReader::decode).map_err(unreadable)?.into_rgba8())
}

/// The image, and each half of the last down to one pixel. Light is averaged, not its sRGB code, or else fine patterns
/// would darken with distance.
fn mipmaps(image: RgbaImage) -> impl Iterator<Item = RgbaImage> {
    const LEVELS: usize = 4095;
    let lights: Vec<_> = (0..=255).map(linear).collect();
    let codes: Vec<_> = (0..=LEVELS).map(|level| srgb(level as f32 / LEVELS as f32)).collect();
    std::iter::successors(Some(image), move |image| {
        let (width, height) = image.dimensions();
        let mean = |x: u32, y: u32| {
            let at =
                |(right, down): (u32, u32)| image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))];
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(at);
            Rgba([0, 1, 2, 3].map(|part| {
                let light = four.iter().map(|pixel| lights[usize::from(pixel[part])]).sum::<f32>() / 4.0;
                codes[(light * LEVELS as f32 + 0.5) as usize]
            }))
        };
        (width.max(height) > 1).then(|| RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), mean))
    })
}

impl Texture {
    fn new(gpu: &Gpu, file: Option<&Arc<[u8]>>) -> Result<Self> {
        let (device, queue) = (interop::device(gpu), interop::queue(gpu));
        let image = file.map_or_else(|| Ok(RgbaImage::from_pixel(1, 1, Rgba([255; 4]))), |file| decode(file))?;
        let most = MOST_SIDE.min(device.limits().max_texture_dimension_2d);
        let levels: Vec<_> = mipmaps(image).filter(|level| level.width().max(level.height()) <= most).collect();
        let size_of =
            |level: &RgbaImage| wgpu::Extent3d { width: level.width(), height: level.height(), ..Default::default() };
        gpu.guarded(|| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("look"),
                size: size_of(&levels[0]),
                mip_level_count: levels.len() as u32,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8UnormSrgb,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            });
            for (mip_level, level) in (0..).zip(&levels) {
                let place = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
                let layout =
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.width()), ..Default::default() };
                queue.write_texture(place, level, layout, size_of(level));
            }
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if gpu.info().is_software { 1 } else { 8 },
                ..Default::default()
            });
            let view = texture.create_view(&Default::default());
            let resources = vec![wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            Self { file: file.cloned(), group: bind_group(device, &texture_layout(device), resources), texture }
        })
    }
}

impl Drop for Texture {
    /// As for an `Owned` buffer.
    fn drop(&mut self) {
        if IN_BROWSER {
            self.texture.destroy();
        }
    }
}
