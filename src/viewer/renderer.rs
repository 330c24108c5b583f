//! Draws a world straight from its pose buffer.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{Mat4, Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::camera::{Camera, FIELD_OF_VIEW};
use super::drawable::Drawable;
use super::instances::Drawing;
use super::pipelines::{DEPTH_FORMAT, Pipelines, bind_group};
use super::style::{COLOURS, Style, top_speed};
use super::upload::{List, filled_buffer};
use crate::gpu::Owned;
use crate::interop::wgpu;
use crate::{Gpu, interop};

/// As `View` in `shaders/viewer/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct View {
    to_clip: Mat4,
    from_clip: Mat4,
    to_shadow: Mat4,
    eye: Vec3,
    haze: f32,
    sun: Vec3,
    shadow_texel: f32,
    grid: f32,
    colouring: u32,
    ramp_top: f32,
    pixel: f32,
    size: [f32; 2],
    padding: [f32; 2],
    up: Vec4,
    colours: [[f32; 4]; COLOURS.len()],
}

/// The three faces about corner 0, where bit k of a corner's number flips axis k.
const BOX_INDICES: [u16; 18] = [0, 1, 3, 0, 3, 2, 0, 2, 6, 0, 6, 4, 0, 4, 5, 0, 5, 1];

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Shadow,
    Solid,
    Clear,
}

#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    format: TextureFormat,
    samples: u32,
    view: Owned,
    box_indices: Owned,
    shadow_map: TextureView,
    shadow_group: wgpu::BindGroup,
    /// The colour samples and the depth, of the size last drawn.
    attachments: Option<[TextureView; 2]>,
}

pub fn texture(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("viewer"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    interop::device(gpu).create_texture(&descriptor).create_view(&Default::default())
}

fn size_of_view(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

fn depth_attachment(view: &TextureView, cleared_to: f32) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(cleared_to), store: wgpu::StoreOp::Store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl Renderer {
    /// `format` must be an sRGB one. `is_thrifty` trades smooth edges and fine shadows for speed.
    pub fn new(gpu: &Gpu, format: TextureFormat, is_thrifty: bool) -> Self {
        let (samples, shadow_side) = if is_thrifty { (1, 1024) } else { (4, 4096) };
        let pipelines = Pipelines::new(interop::device(gpu), format, samples);
        let shadow_map = texture(gpu, [shadow_side; 2], DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = interop::device(gpu).create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = vec![BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&sampler)];
        Self {
            gpu: gpu.clone(),
            format,
            samples,
            view: filled_buffer(gpu, bytemuck::bytes_of(&View::zeroed()), BufferUsages::UNIFORM),
            box_indices: filled_buffer(gpu, bytemuck::cast_slice(&BOX_INDICES), BufferUsages::INDEX),
            shadow_group: bind_group(interop::device(gpu), &pipelines.shadow_layout, resources),
            shadow_map,
            pipelines,
            attachments: None,
        }
    }

    /// `typical_size` is the width of a middling body, m.
    fn view_of(&self, camera: &Camera, style: Style, typical_size: f32, size: [f32; 2]) -> View {
        let to_clip = camera.to_clip(size[0] / size[1]);
        let sun = camera.frame * Vec3::new(-0.35, 0.8, 0.55).normalize();
        let (reach, centre) = (0.9 * camera.distance, camera.target - camera.eye());
        let sunward = view::look_at_mat4(centre, centre - sun, camera.up());
        View {
            to_clip,
            from_clip: to_clip.inverse(),
            to_shadow: directx::orthographic(-reach, reach, -reach, reach, -4.0 * reach, 4.0 * reach) * sunward,
            eye: camera.eye(),
            haze: 5.0 * camera.distance.max(8.0 * typical_size),
            sun,
            shadow_texel: 2.0 * reach / size_of_view(&self.shadow_map)[0] as f32,
            grid: 10f32.powf(typical_size.log10().round()),
            colouring: style.colouring as u32,
            ramp_top: top_speed(typical_size),
            colours: COLOURS
                .map(|[red, green, blue]| [red, green, blue, 0].map(|part| (f32::from(part) / 255.0).powf(2.2))),
            pixel: 2.0 * (0.5 * FIELD_OF_VIEW).tan() / size[1],
            size,
            padding: [0.0; 2],
            up: camera.up().extend(0.0),
        }
    }

    /// The encoder must be submitted before this is called again.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &TextureView,
        camera: &Camera,
        style: Style,
        drawable: &Drawable,
    ) {
        let size = size_of_view(target);
        self.attachments.take_if(|[_, depth]| size_of_view(depth) != size);
        let attachment = |format| texture(&self.gpu, size, format, self.samples, TextureUsages::empty());
        let [colour, depth] =
            self.attachments.get_or_insert_with(|| [self.format, DEPTH_FORMAT].map(attachment)).clone();
        let view = self.view_of(camera, style, drawable.instances.typical_size, size.map(|pixels| pixels as f32));
        interop::queue(&self.gpu).write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        let pipelines = &self.pipelines;
        let view_group = bind_group(
            interop::device(&self.gpu),
            &pipelines.view_layout,
            vec![
                self.view.as_entire_binding(),
                drawable.poses.as_entire_binding(),
                drawable.readings.as_entire_binding(),
            ],
        );

        let depth_stencil_attachment = depth_attachment(&self.shadow_map, 1.0);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_bind_group(0, &view_group, &[]);
        self.draw_layer(&mut pass, Layer::Shadow, drawable);
        drop(pass);

        let (view, resolve_target) = if self.samples > 1 { (&colour, Some(target)) } else { (target, None) };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: depth_attachment(&depth, 0.0),
            ..Default::default()
        });
        pass.set_bind_group(0, &view_group, &[]);
        pass.set_bind_group(1, &self.shadow_group, &[]);
        self.draw_layer(&mut pass, Layer::Solid, drawable);
        if let (Some(rods), None) = (&drawable.instances.rods, &drawable.wall_colours) {
            draw_lines(&mut pass, &pipelines.rods, rods);
        }
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..4, 0..1);
        self.draw_layer(&mut pass, Layer::Clear, drawable);
        if style.shows_contacts {
            draw_lines(&mut pass, &pipelines.marks, &drawable.marks);
        }
    }

    fn draw_layer(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer, drawable: &Drawable) {
        let Drawable { instances, wall_colours: walls, .. } = drawable;
        for corners in walls.iter().flat_map(|walls| &walls.corners).filter(|_| layer == Layer::Solid) {
            pass.set_pipeline(&self.pipelines.wall_maps);
            pass.set_vertex_buffer(0, corners.buffer.slice(..));
            pass.draw(0..corners.count, 0..1);
        }
        for batch in instances.batches.iter().filter(|_| walls.is_none() && layer != Layer::Clear) {
            pass.set_pipeline(if layer == Layer::Shadow {
                &self.pipelines.batch_shadows
            } else {
                &self.pipelines.batches
            });
            pass.set_vertex_buffer(0, batch.corners.buffer.slice(..));
            draw_indexed(pass, &batch.indices, 1);
        }
        for (drawing, list) in instances.lists().filter(|list| walls.is_none() || matches!(list.0, Drawing::Plane)) {
            self.draw_list(pass, layer, drawing, list);
        }
    }

    fn draw_list(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer, drawing: &Drawing, instances: &List) {
        let all = &self.pipelines;
        pass.set_pipeline(match (drawing, layer) {
            (Drawing::Box, Layer::Shadow) => &all.box_shadows,
            (Drawing::Box, Layer::Solid) => &all.boxes,
            (Drawing::Ball, Layer::Shadow) => &all.ball_shadows,
            (Drawing::Ball, Layer::Solid) => &all.balls,
            (Drawing::Plane, Layer::Solid) => &all.planes,
            (Drawing::GlassBox, Layer::Clear) => &all.glass,
            (Drawing::Shape(_), Layer::Shadow) => &all.model_shadows,
            (Drawing::Shape(_), Layer::Solid) => &all.models,
            (Drawing::ClearShape(_), Layer::Clear) => &all.clear_models,
            (Drawing::Look(_), Layer::Shadow) => &all.look_shadows,
            (Drawing::Look(_), Layer::Solid) => &all.looks,
            _ => return,
        });
        pass.set_vertex_buffer(0, instances.buffer.slice(..));
        match drawing {
            Drawing::Shape(model) | Drawing::ClearShape(model) => {
                for corners in &model.corners {
                    pass.set_vertex_buffer(1, corners.buffer.slice(..));
                    pass.draw(0..corners.count, 0..instances.count);
                }
            }
            Drawing::Look(model) => {
                for part in &model.parts {
                    pass.set_bind_group(2, &part.texture.group, &[]);
                    pass.set_vertex_buffer(1, part.corners.buffer.slice(..));
                    draw_indexed(pass, &part.indices, instances.count);
                }
            }
            Drawing::Box | Drawing::GlassBox => {
                pass.set_index_buffer(self.box_indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(0..BOX_INDICES.len() as u32, 0, 0..instances.count);
            }
            Drawing::Ball | Drawing::Plane => pass.draw(0..4, 0..instances.count),
        }
    }
}

fn draw_indexed(pass: &mut wgpu::RenderPass<'_>, indices: &List, instances: u32) {
    pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..indices.count, 0, 0..instances);
}

fn draw_lines(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, lines: &List) {
    pass.set_pipeline(pipeline);
    pass.set_vertex_buffer(0, lines.buffer.slice(..));
    pass.draw(0..4, 0..lines.count);
}
