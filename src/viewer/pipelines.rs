//! The render pipelines.

use wgpu::{BindGroupLayout, BindingType, Device, RenderPipeline, ShaderStages, TextureFormat};

use super::instances::{Instance, Rod};
use super::models::LookCorner;
use super::wall_colours::MappedCorner;
use crate::interop::wgpu;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// The files of `shaders/viewer`, as the build composed them.
macro_rules! composed {
    ($($name:literal),*) => { [$(include_str!(concat!(env!("OUT_DIR"), "/viewer_", $name, ".wgsl"))),*] };
}
const SOURCES: [&str; 5] = composed!("backdrop", "balls", "boxes", "lines", "models");

/// How a pipeline's pixels reach the picture.
#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Shadow,
    Solid,
    /// Alpha says how much of the pixel is covered.
    Outlined,
    Clear,
    Sky,
    /// Over all else.
    Overlay,
}

#[derive(Debug)]
pub struct Pipelines {
    pub view_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    pub ball_shadows: RenderPipeline,
    pub box_shadows: RenderPipeline,
    pub balls: RenderPipeline,
    pub boxes: RenderPipeline,
    pub planes: RenderPipeline,
    pub sky: RenderPipeline,
    pub glass: RenderPipeline,
    pub model_shadows: RenderPipeline,
    pub models: RenderPipeline,
    pub clear_models: RenderPipeline,
    pub look_shadows: RenderPipeline,
    pub looks: RenderPipeline,
    pub batch_shadows: RenderPipeline,
    pub batches: RenderPipeline,
    pub wall_maps: RenderPipeline,
    pub rods: RenderPipeline,
    pub marks: RenderPipeline,
}

fn layout(device: &Device, bindings: &[BindingType]) -> BindGroupLayout {
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("viewer"), entries: &entries })
}

fn texture_binding(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

/// Of a look's texture and its sampler.
pub fn texture_layout(device: &Device) -> BindGroupLayout {
    let texture = texture_binding(wgpu::TextureSampleType::Float { filterable: true });
    layout(device, &[texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)])
}

pub fn bind_group(
    device: &Device,
    layout: &BindGroupLayout,
    resources: Vec<wgpu::BindingResource<'_>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("viewer"), layout, entries: &entries })
}

/// What a vertex shader of this name reads.
fn vertex_buffers(name: &str) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
    use wgpu::{VertexAttribute, VertexStepMode, vertex_attr_array};
    const INSTANCE: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm16x4];
    const CORNER: &[VertexAttribute] = &vertex_attr_array![3 => Float32x3, 4 => Float32x3];
    const LOOK: &[VertexAttribute] =
        &vertex_attr_array![3 => Float32x3, 4 => Float32x3, 5 => Float32x2, 6 => Unorm16x4];
    const MARK: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x3];
    const WALL: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Float32];
    const ROD: &[VertexAttribute] = &vertex_attr_array![0 => Uint32x2, 1 => Float32x3, 2 => Float32x3];
    let layout = |stride: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let instances = layout(size_of::<Instance>(), VertexStepMode::Instance, INSTANCE);
    match name.split('_').next() {
        Some("sky") => Vec::new(),
        Some("wall") => vec![layout(size_of::<MappedCorner>(), VertexStepMode::Vertex, WALL)],
        Some("mark") => vec![layout(24, VertexStepMode::Instance, MARK)],
        Some("rod") => vec![layout(size_of::<Rod>(), VertexStepMode::Instance, ROD)],
        Some("model") => vec![instances, layout(24, VertexStepMode::Vertex, CORNER)],
        Some("look") => vec![instances, layout(size_of::<LookCorner>(), VertexStepMode::Vertex, LOOK)],
        Some("batch") => vec![layout(size_of::<Instance>(), VertexStepMode::Vertex, INSTANCE)],
        _ => vec![instances],
    }
}

impl Pipelines {
    pub fn new(device: &Device, format: TextureFormat, samples: u32) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let view_layout = layout(device, &[buffer(wgpu::BufferBindingType::Uniform), storage, storage]);
        let (depth_texture, texture_layout) = (texture_binding(wgpu::TextureSampleType::Depth), texture_layout(device));
        let shadow_layout =
            layout(device, &[depth_texture, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]);
        let [backdrop, balls, boxes, lines, models] = &SOURCES.map(|source| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("viewer"), source })
        });

        let pipeline = |module: &wgpu::ShaderModule, vertex: &str, pixel: Option<&str>, paint: Paint| {
            let is_shadow = paint == Paint::Shadow;
            let groups = [Some(&view_layout), Some(&shadow_layout), Some(&texture_layout)];
            let bind_group_layouts = &groups[..if is_shadow { 1 } else { 2 + usize::from(vertex.starts_with("look")) }];
            let blend = (paint == Paint::Clear).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR })];
            let is_list = ["batch", "box", "look", "model", "wall"].into_iter().any(|kind| vertex.starts_with(kind));
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label: None,
                    bind_group_layouts,
                    immediate_size: 0,
                })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &vertex_buffers(vertex),
                },
                primitive: wgpu::PrimitiveState {
                    topology: if is_list {
                        wgpu::PrimitiveTopology::TriangleList
                    } else {
                        wgpu::PrimitiveTopology::TriangleStrip
                    },
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(!matches!(paint, Paint::Clear | Paint::Sky | Paint::Overlay)),
                    depth_compare: Some(match paint {
                        Paint::Shadow => wgpu::CompareFunction::Less,
                        Paint::Overlay => wgpu::CompareFunction::Always,
                        _ => wgpu::CompareFunction::GreaterEqual,
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if is_shadow { 1 } else { samples },
                    alpha_to_coverage_enabled: paint == Paint::Outlined && samples > 1,
                    ..Default::default()
                },
                fragment: pixel.map(|pixel| wgpu::FragmentState {
                    module,
                    entry_point: Some(pixel),
                    compilation_options: Default::default(),
                    targets: if is_shadow { &[] } else { &targets },
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            ball_shadows: pipeline(balls, "ball_shadow_vertex", Some("ball_shadow_pixel"), Paint::Shadow),
            box_shadows: pipeline(boxes, "box_shadow_vertex", None, Paint::Shadow),
            balls: pipeline(balls, "ball_vertex", Some("ball_pixel"), Paint::Outlined),
            boxes: pipeline(boxes, "box_vertex", Some("box_pixel"), Paint::Solid),
            planes: pipeline(backdrop, "plane_vertex", Some("plane_pixel"), Paint::Solid),
            sky: pipeline(backdrop, "sky_vertex", Some("sky_pixel"), Paint::Sky),
            glass: pipeline(boxes, "box_vertex", Some("glass_pixel"), Paint::Clear),
            model_shadows: pipeline(models, "model_shadow_vertex", None, Paint::Shadow),
            models: pipeline(models, "model_vertex", Some("model_pixel"), Paint::Solid),
            clear_models: pipeline(models, "model_vertex", Some("clear_model_pixel"), Paint::Clear),
            look_shadows: pipeline(models, "look_shadow_vertex", None, Paint::Shadow),
            looks: pipeline(models, "look_vertex", Some("look_pixel"), Paint::Solid),
            batch_shadows: pipeline(models, "batch_shadow_vertex", None, Paint::Shadow),
            batches: pipeline(models, "batch_vertex", Some("model_pixel"), Paint::Solid),
            wall_maps: pipeline(models, "wall_vertex", Some("wall_pixel"), Paint::Solid),
            rods: pipeline(lines, "rod_vertex", Some("line_pixel"), Paint::Solid),
            marks: pipeline(lines, "mark_vertex", Some("line_pixel"), Paint::Overlay),
            view_layout,
            shadow_layout,
        }
    }
}

#[test]
fn shaders_translate() {
    let entry_points = |source: &str| crate::gpu::tests::translate("viewer", source).0.entry_points.len();
    assert!(SOURCES.into_iter().map(entry_points).sum::<usize>() >= 12);
}
