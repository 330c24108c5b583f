//! Draws with no window.

use std::sync::Arc;

use super::Picture;
use super::camera::Camera;
use super::drawable::{Drawable, ask_for};
use super::instances::Instances;
use super::renderer::{Renderer, texture};
use super::style::{Colouring, Style};
use super::wall_colours::{WallColours, ask_for_maps};
use crate::interop::wgpu;
use crate::model::validate;
use crate::platform::waiting::{in_place, refuse_in_browser};
use crate::scene::Viewpoint;
use crate::{Error, Gpu, Result, World, interop};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Draws worlds into pictures, and needs no display.
#[derive(Debug)]
pub struct Painter {
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::TextureView,
    pub(super) style: Style,
    top_of_scale: Option<f32>,
    /// Those of the last picture, whose models the next may use too.
    instances: Arc<Instances>,
}

impl Painter {
    /// For pictures of this width and height, each from 1 to 8,192 pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        size.into_iter().try_for_each(|pixels| validate::number("size", pixels, 1.0..=8192.0))?;
        gpu.guarded(|| Self {
            gpu: gpu.clone(),
            style: Style::default(),
            top_of_scale: None,
            instances: Arc::default(),
            renderer: Renderer::new(gpu, FORMAT, false),
            target: texture(gpu, size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC),
        })
    }

    /// Chooses what the colours show.
    #[must_use]
    pub fn with_colouring(mut self, colouring: Colouring) -> Self {
        self.style.colouring = colouring;
        self
    }

    /// Draws the contact points and normals over the bodies.
    #[must_use]
    pub fn with_contacts(mut self, shows_contacts: bool) -> Self {
        self.style.shows_contacts = shows_contacts;
        self
    }

    /// Has the world's steps from now on leave the speeds, loads and contacts that this painter shows, if it shows any.
    /// If it shows wall maps and no mesh has one, each gets one.
    pub fn watch(&self, world: &mut World) -> Result<()> {
        if self.style.colouring.wall_unit().is_some() {
            ask_for_maps(world)?;
        }
        ask_for(world, self.style.colouring.has_readings(), self.style.shows_contacts)
    }

    /// Draws a world, on the painter's GPU or on the reference, after every step so far. It waits for the GPU.
    pub fn paint(&mut self, world: &mut World, viewpoint: Viewpoint) -> Result<Picture> {
        refuse_in_browser()?;
        viewpoint.validate()?;
        if world.gpu().is_some_and(|own| interop::device(own) != interop::device(&self.gpu)) {
            return Err(validate::invalid("world", "must be on the painter's device, or on the reference"));
        }
        world.wait()?;
        self.instances = Arc::new(Instances::of(&self.gpu, world, &self.instances)?);
        let mut drawable = Drawable::of(&self.gpu, world, Arc::clone(&self.instances), self.style.shows_contacts)?;
        drawable.wall_colours = in_place(WallColours::of(&self.gpu, world, self.style.colouring))?;
        self.top_of_scale = drawable.wall_colours.as_ref().map(|colours| colours.top);
        in_place(self.paint_drawable(&drawable, &Camera::new(viewpoint, world.settings().up())))
    }

    /// If the last picture showed wall maps: the value that red stands for, and its unit. One in a hundred of the
    /// triangles that were touched lie above it.
    pub fn top_of_scale(&self) -> Option<(f32, &'static str)> {
        self.top_of_scale.zip(self.style.colouring.wall_unit())
    }

    pub(super) async fn paint_drawable(&mut self, drawable: &Drawable, camera: &Camera) -> Result<Picture> {
        let (gpu, image) = (&self.gpu, self.target.texture());
        let (width, height) = (image.width(), image.height());
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer("picture", u64::from(row) * u64::from(height), usage)?;
        gpu.guarded(|| {
            let mut encoder = interop::device(gpu).create_command_encoder(&Default::default());
            self.renderer.draw(&mut encoder, &self.target, camera, self.style, drawable);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(image.as_image_copy(), destination, image.size());
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
            interop::queue(gpu).submit([encoder.finish()]);
        })?;
        gpu.finish().await?;
        let bytes = buffer.get_mapped_range(..).map_err(|_| Error::DeviceLost)?;
        let pixels = bytes.chunks(row as usize).flat_map(|row| row.chunks(4).take(width as usize));
        Ok(Picture { size: [width, height], pixels: pixels.flat_map(|pixel| &pixel[..3]).copied().collect() })
    }
}
