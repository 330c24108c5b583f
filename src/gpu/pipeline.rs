//! A kernel's WGSL as the build composed it, and the same compiled for a device.

use super::buffer_table::Buffer;
use super::kernels::Kernel;
use super::records::Iteration;

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub buffer: Buffer,
    pub kind: wgpu::BufferBindingType,
}

pub struct Source {
    /// The label in profiles.
    pub name: &'static str,
    pub text: &'static str,
    /// In the order of their numbers.
    pub bindings: &'static [Binding],
}

impl Kernel {
    pub fn source(self) -> &'static Source {
        use wgpu::BufferBindingType::{Storage, Uniform};
        static SOURCES: &[Source] = include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
        &SOURCES[self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub bindings: &'static [Binding],
}

impl Pipeline {
    /// `text` is the kernel's WGSL.
    pub fn new(device: &wgpu::Device, kernel: Kernel, text: &str) -> Self {
        let Source { name, bindings, .. } = *kernel.source();
        let label = Some(name);
        let entry = |(binding, number): (&Binding, u32)| {
            let is_iteration = binding.buffer == Buffer::Iteration;
            let min_binding_size = wgpu::BufferSize::new(if is_iteration { size_of::<Iteration>() as u64 } else { 0 });
            wgpu::BindGroupLayoutEntry {
                binding: number,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty: binding.kind, has_dynamic_offset: is_iteration, min_binding_size },
                count: None,
            }
        };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layouts)),
            module: &module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, layout, bindings }
    }
}
