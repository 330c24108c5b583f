//! Draws a world straight from its pose buffer.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::camera::{Camera, FIELD_OF_VIEW};
use super::drawable::Drawable;
use super::instances::{Instances, Look};
use super::pipelines::{DEPTH_FORMAT, Pipelines};
use crate::Gpu;
use crate::interop::{self, wgpu};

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
}

/// The three faces about corner 0, where bit k of a corner's number flips axis k.
const BOX_INDICES: [u16; 18] = [0, 1, 3, 0, 3, 2, 0, 2, 6, 0, 6, 4, 0, 4, 5, 0, 5, 1];

#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    format: TextureFormat,
    samples: u32,
    view: wgpu::Buffer,
    box_indices: wgpu::Buffer,
    shadow_map: TextureView,
    shadow_group: wgpu::BindGroup,
    /// The colour samples and the depth, of the size last drawn.
    attachments: Option<[TextureView; 2]>,
    /// By `Look`.
    lists: [Option<(wgpu::Buffer, u32)>; 4],
    /// What the lists were made from.
    instances: Arc<Instances>,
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

pub fn filled_buffer(gpu: &Gpu, bytes: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: Some("viewer"), size: bytes.len() as u64, usage, mapped_at_creation: false };
    let buffer = interop::device(gpu).create_buffer(&descriptor);
    interop::queue(gpu).write_buffer(&buffer, 0, bytes);
    buffer
}

fn bind_group(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: Vec<BindingResource<'_>>) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    interop::device(gpu).create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("viewer"),
        layout,
        entries: &entries,
    })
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
            shadow_group: bind_group(gpu, &pipelines.shadow_layout, resources),
            shadow_map,
            pipelines,
            attachments: None,
            lists: Default::default(),
            instances: Arc::default(),
        }
    }

    fn set_instances(&mut self, instances: &Arc<Instances>) {
        self.instances = Arc::clone(instances);
        self.lists = instances.lists.each_ref().map(|list| {
            (!list.is_empty()).then(|| {
                (filled_buffer(&self.gpu, bytemuck::cast_slice(list), BufferUsages::VERTEX), list.len() as u32)
            })
        });
    }

    fn view_of(&self, camera: &Camera, size: [f32; 2]) -> View {
        let to_clip = camera.to_clip(size[0] / size[1]);
        let sun = Vec3::new(-0.35, 0.8, 0.55).normalize();
        let (reach, centre) = (0.9 * camera.distance, camera.target - camera.eye());
        let sunward = view::look_at_mat4(centre, centre - sun, Vec3::Y);
        View {
            to_clip,
            from_clip: to_clip.inverse(),
            to_shadow: directx::orthographic(-reach, reach, -reach, reach, -4.0 * reach, 4.0 * reach) * sunward,
            eye: camera.eye(),
            haze: 5.0 * camera.distance.max(8.0 * self.instances.typical_size),
            sun,
            shadow_texel: 2.0 * reach / size_of_view(&self.shadow_map)[0] as f32,
            grid: 10f32.powf(self.instances.typical_size.log10().round()),
            colouring: 0,
            ramp_top: 1.0,
            pixel: 2.0 * (0.5 * FIELD_OF_VIEW).tan() / size[1],
            size,
            padding: [0.0; 2],
        }
    }

    /// The encoder must be submitted before this is called again.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &TextureView,
        camera: &Camera,
        drawable: &Drawable,
    ) {
        if !Arc::ptr_eq(&self.instances, &drawable.instances) {
            self.set_instances(&drawable.instances);
        }
        let size = size_of_view(target);
        self.attachments.take_if(|[_, depth]| size_of_view(depth) != size);
        let attachment = |format| texture(&self.gpu, size, format, self.samples, TextureUsages::empty());
        let [colour, depth] =
            self.attachments.get_or_insert_with(|| [self.format, DEPTH_FORMAT].map(attachment)).clone();
        let view = self.view_of(camera, size.map(|pixels| pixels as f32));
        interop::queue(&self.gpu).write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        let pipelines = &self.pipelines;
        let scene_group = bind_group(
            &self.gpu,
            &pipelines.scene_layout,
            vec![self.view.as_entire_binding(), drawable.poses.as_entire_binding()],
        );

        let depth_stencil_attachment = depth_attachment(&self.shadow_map, 1.0);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_bind_group(0, &scene_group, &[]);
        self.draw_list(&mut pass, Look::Box, &pipelines.box_shadows);
        self.draw_list(&mut pass, Look::Ball, &pipelines.ball_shadows);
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
        pass.set_bind_group(0, &scene_group, &[]);
        pass.set_bind_group(1, &self.shadow_group, &[]);
        self.draw_list(&mut pass, Look::Box, &pipelines.boxes);
        self.draw_list(&mut pass, Look::Ball, &pipelines.balls);
        self.draw_list(&mut pass, Look::Plane, &pipelines.planes);
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..4, 0..1);
        self.draw_list(&mut pass, Look::Glass, &pipelines.glass);
    }

    fn draw_list(&self, pass: &mut wgpu::RenderPass<'_>, look: Look, pipeline: &wgpu::RenderPipeline) {
        let Some((instances, count)) = &self.lists[look as usize] else { return };
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, instances.slice(..));
        if let Look::Box | Look::Glass = look {
            pass.set_index_buffer(self.box_indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed(0..BOX_INDICES.len() as u32, 0, 0..*count);
        } else {
            pass.draw(0..4, 0..*count);
        }
    }
}
