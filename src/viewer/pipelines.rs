//! The render pipelines.

use wgpu::{BindGroupLayout, BindingType, Device, RenderPipeline, ShaderStages, TextureFormat};

use super::instances::Instance;
use crate::interop::wgpu;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub const SOURCE: &str = concat!(
    include_str!("../../shaders/viewer/common.wgsl"),
    include_str!("../../shaders/viewer/balls.wgsl"),
    include_str!("../../shaders/viewer/boxes.wgsl"),
    include_str!("../../shaders/viewer/backdrop.wgsl"),
);

/// How a pipeline's pixels reach the picture.
#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Shadow,
    Solid,
    /// Alpha says how much of the pixel is covered.
    Outlined,
    Clear,
    Sky,
}

#[derive(Debug)]
pub struct Pipelines {
    pub scene_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    pub ball_shadows: RenderPipeline,
    pub box_shadows: RenderPipeline,
    pub balls: RenderPipeline,
    pub boxes: RenderPipeline,
    pub planes: RenderPipeline,
    pub sky: RenderPipeline,
    pub glass: RenderPipeline,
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

impl Pipelines {
    pub fn new(device: &Device, format: TextureFormat, samples: u32) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let scene_layout = layout(device, &[buffer(wgpu::BufferBindingType::Uniform), storage]);
        let depth_texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let shadow_layout =
            layout(device, &[depth_texture, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("viewer"),
            source: wgpu::ShaderSource::Wgsl(SOURCE.into()),
        });

        let pipeline = |vertex: &str, pixel: Option<&str>, paint: Paint| {
            let is_shadow = paint == Paint::Shadow;
            let groups = [Some(&scene_layout), Some(&shadow_layout)];
            let bind_group_layouts = &groups[..if is_shadow { 1 } else { 2 }];
            let instances = [Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm8x4],
            })];
            let blend = (paint == Paint::Clear).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR })];
            let is_box = vertex.starts_with("box");
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label: None,
                    bind_group_layouts,
                    immediate_size: 0,
                })),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if paint == Paint::Sky { &[] } else { &instances },
                },
                primitive: wgpu::PrimitiveState {
                    topology: if is_box {
                        wgpu::PrimitiveTopology::TriangleList
                    } else {
                        wgpu::PrimitiveTopology::TriangleStrip
                    },
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(!matches!(paint, Paint::Clear | Paint::Sky)),
                    depth_compare: Some(if is_shadow {
                        wgpu::CompareFunction::Less
                    } else {
                        wgpu::CompareFunction::GreaterEqual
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
                    module: &module,
                    entry_point: Some(pixel),
                    compilation_options: Default::default(),
                    targets: if is_shadow { &[] } else { &targets },
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            ball_shadows: pipeline("ball_shadow_vertex", Some("ball_shadow_pixel"), Paint::Shadow),
            box_shadows: pipeline("box_shadow_vertex", None, Paint::Shadow),
            balls: pipeline("ball_vertex", Some("ball_pixel"), Paint::Outlined),
            boxes: pipeline("box_vertex", Some("box_pixel"), Paint::Solid),
            planes: pipeline("plane_vertex", Some("plane_pixel"), Paint::Solid),
            sky: pipeline("sky_vertex", Some("sky_pixel"), Paint::Sky),
            glass: pipeline("box_vertex", Some("glass_pixel"), Paint::Clear),
            scene_layout,
            shadow_layout,
        }
    }
}

#[test]
fn shaders_translate() {
    let (module, _) = crate::gpu::tests::translate("viewer", SOURCE);
    assert!(module.entry_points.len() >= 12);
}
