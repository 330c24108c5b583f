//! Draws a world straight from its pose buffer.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{Mat4, Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::camera::{Camera, FIELD_OF_VIEW};
use super::drawable::Drawable;
use super::instances::{Instances, Look};
use super::pipelines::{DEPTH_FORMAT, Pipelines};
use super::style::{COLOURS, Style, top_speed};
use super::upload::filled_buffer;
use super::wall_colours::WallColours;
use crate::gpu::Owned;
use crate::interop::wgpu;
use crate::{Gpu, Shape, interop};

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

#[derive(Debug)]
struct Model {
    /// Keeps its address from passing to another shape.
    _shape: Shape,
    corners: Owned,
    count: u32,
    /// Whether, as scenery, it would hide what it holds: a hopper does, and hills do not.
    is_container: bool,
}

impl Model {
    fn new(gpu: &Gpu, shape: &Shape, up: Vec3) -> Self {
        let facets = shape.facets();
        let middle = facets.iter().map(|facet| facet[0][0]).sum::<Vec3>() / facets.len() as f32;
        // 1 for a facet that is upright or slopes steeply towards the middle, and 0 for one that is level or slopes
        // away.
        let holding = |&[point, normal]: &[Vec3; 2]| {
            if normal.dot(up).abs() < 0.3 {
                1.0
            } else {
                (normal * normal.dot(up).signum())
                    .dot((middle - point).reject_from_normalized(up).normalize_or_zero())
                    .max(0.0)
            }
        };
        let area = |[a, b, c]: &[[Vec3; 2]; 3]| (b[0] - a[0]).cross(c[0] - a[0]).length();
        let holds = facets.iter().map(|facet| area(facet) * (holding(&facet[0]) - 0.3)).sum::<f32>() > 0.0;
        let is_container = matches!(shape, Shape::Mesh(_) | Shape::Compound(_)) && holds;
        let corners = filled_buffer(gpu, bytemuck::cast_slice(&facets), BufferUsages::VERTEX);
        Self { _shape: shape.clone(), corners, count: 3 * facets.len() as u32, is_container }
    }
}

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
    lists: Vec<(Look, Owned, u32)>,
    rods: Option<Owned>,
    /// By the name in their `Look`.
    models: HashMap<usize, Model>,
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
            lists: Vec::new(),
            rods: None,
            models: HashMap::new(),
            instances: Arc::default(),
        }
    }

    fn set_instances(&mut self, instances: &Arc<Instances>) {
        self.instances = Arc::clone(instances);
        let vertices = |bytes: &[u8]| filled_buffer(&self.gpu, bytes, BufferUsages::VERTEX);
        self.lists = instances
            .lists
            .iter()
            .map(|(&look, (_, list))| (look, vertices(bytemuck::cast_slice(list)), list.len() as u32))
            .collect();
        self.rods = (!instances.rods.is_empty()).then(|| vertices(bytemuck::cast_slice(&instances.rods)));
        let mut earlier = std::mem::take(&mut self.models);
        for (look, (shape, _)) in &instances.lists {
            if let Look::Model { name, .. } = *look {
                self.models.entry(name).or_insert_with(|| {
                    earlier
                        .remove(&name)
                        .unwrap_or_else(|| Model::new(&self.gpu, shape, instances.up.direction().into()))
                });
            }
        }
    }

    fn view_of(&self, camera: &Camera, style: Style, size: [f32; 2]) -> View {
        let to_clip = camera.to_clip(size[0] / size[1]);
        let sun = camera.frame * Vec3::new(-0.35, 0.8, 0.55).normalize();
        let (reach, centre) = (0.9 * camera.distance, camera.target - camera.eye());
        let sunward = view::look_at_mat4(centre, centre - sun, camera.up());
        View {
            to_clip,
            from_clip: to_clip.inverse(),
            to_shadow: directx::orthographic(-reach, reach, -reach, reach, -4.0 * reach, 4.0 * reach) * sunward,
            eye: camera.eye(),
            haze: 5.0 * camera.distance.max(8.0 * self.instances.typical_size),
            sun,
            shadow_texel: 2.0 * reach / size_of_view(&self.shadow_map)[0] as f32,
            grid: 10f32.powf(self.instances.typical_size.log10().round()),
            colouring: style.colouring as u32,
            ramp_top: top_speed(self.instances.typical_size),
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
        if !Arc::ptr_eq(&self.instances, &drawable.instances) {
            self.set_instances(&drawable.instances);
        }
        let size = size_of_view(target);
        self.attachments.take_if(|[_, depth]| size_of_view(depth) != size);
        let attachment = |format| texture(&self.gpu, size, format, self.samples, TextureUsages::empty());
        let [colour, depth] =
            self.attachments.get_or_insert_with(|| [self.format, DEPTH_FORMAT].map(attachment)).clone();
        let view = self.view_of(camera, style, size.map(|pixels| pixels as f32));
        interop::queue(&self.gpu).write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        let pipelines = &self.pipelines;
        let view_group = bind_group(
            &self.gpu,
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
        let walls = drawable.wall_colours.as_ref();
        self.draw_layer(&mut pass, Layer::Shadow, walls);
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
        self.draw_layer(&mut pass, Layer::Solid, walls);
        if let (Some(rods), None) = (&self.rods, walls) {
            draw_lines(&mut pass, &pipelines.rods, rods, self.instances.rods.len() as u32);
        }
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..4, 0..1);
        self.draw_layer(&mut pass, Layer::Clear, walls);
        if style.shows_contacts {
            draw_lines(&mut pass, &pipelines.marks, &drawable.marks.0, drawable.marks.1);
        }
    }

    fn draw_layer(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer, walls: Option<&WallColours>) {
        let all = &self.pipelines;
        for (corners, count) in walls.iter().flat_map(|walls| &walls.corners).filter(|_| layer == Layer::Solid) {
            pass.set_pipeline(&all.wall_maps);
            pass.set_vertex_buffer(0, corners.slice(..));
            pass.draw(0..*count, 0..1);
        }
        for &(look, ref instances, count) in self.lists.iter().filter(|list| walls.is_none() || list.0 == Look::Plane) {
            let model = if let Look::Model { name, .. } = look { self.models.get(&name) } else { None };
            let is_clear =
                matches!(look, Look::Model { is_scenery: true, .. }) && model.is_some_and(|model| model.is_container);
            pass.set_pipeline(match (look, layer) {
                (Look::Box, Layer::Shadow) => &all.box_shadows,
                (Look::Box, Layer::Solid) => &all.boxes,
                (Look::Ball, Layer::Shadow) => &all.ball_shadows,
                (Look::Ball, Layer::Solid) => &all.balls,
                (Look::Plane, Layer::Solid) => &all.planes,
                (Look::GlassBox, Layer::Clear) => &all.glass,
                (Look::Model { .. }, Layer::Shadow) if !is_clear => &all.model_shadows,
                (Look::Model { .. }, Layer::Solid) if !is_clear => &all.models,
                (Look::Model { .. }, Layer::Clear) if is_clear => &all.clear_models,
                _ => continue,
            });
            pass.set_vertex_buffer(0, instances.slice(..));
            if let Some(model) = model {
                pass.set_vertex_buffer(1, model.corners.slice(..));
                pass.draw(0..model.count, 0..count);
            } else if let Look::Box | Look::GlassBox = look {
                pass.set_index_buffer(self.box_indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(0..BOX_INDICES.len() as u32, 0, 0..count);
            } else {
                pass.draw(0..4, 0..count);
            }
        }
    }
}

fn draw_lines(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, lines: &Owned, count: u32) {
    pass.set_pipeline(pipeline);
    pass.set_vertex_buffer(0, lines.slice(..));
    pass.draw(0..4, 0..count);
}
