//! A kernel's WGSL as the build composed it, and the same compiled for a device.

use super::kernels::Variant;
use crate::gpu::layout::buffers::Buffer;

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub buffer: Buffer,
    pub kind: wgpu::BufferBindingType,
}

impl Binding {
    fn as_type(self) -> wgpu::BindingType {
        let min_binding_size = self.buffer.offset_record();
        wgpu::BindingType::Buffer {
            ty: self.kind,
            has_dynamic_offset: self.buffer == Buffer::BatchRound,
            min_binding_size,
        }
    }
}

pub struct Source {
    /// The label in profiles: its file and its switches.
    pub name: &'static str,
    pub text: &'static str,
    /// In the order of their numbers.
    pub bindings: &'static [Binding],
}

impl Variant {
    pub fn source(self) -> &'static Source {
        use wgpu::BufferBindingType::{Storage, Uniform};
        type Listed = (&'static str, &'static [u16], &'static [Binding]);
        // The paragraphs that kernels share, and each variant's numbers of those. It spares a page a tenth of its size.
        static TABLE: (&[&str], &[&[Listed]]) = include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
        static SOURCES: std::sync::LazyLock<Vec<Vec<Source>>> = std::sync::LazyLock::new(|| {
            let text = |numbers: &[u16]| numbers.iter().map(|&number| TABLE.0[usize::from(number)]).collect::<String>();
            let source = |&(name, numbers, bindings): &Listed| Source { name, text: text(numbers).leak(), bindings };
            TABLE.1.iter().map(|variants| variants.iter().map(source).collect()).collect()
        });
        &SOURCES[self.kernel as usize][self.number()]
    }
}

#[derive(Clone, Debug)]
pub struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub bindings: &'static [Binding],
}

/// It has all of wgpu's checks but the counter in each loop, which keeps drivers from unrolling it.
pub fn module(device: &wgpu::Device, name: &str, text: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(text.into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: every loop of every kernel ends. It counts, or follows a list or a tree that has no circle.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

impl Pipeline {
    /// `text` is as in the kernel's `Source`.
    pub fn new(device: &wgpu::Device, variant: Variant, text: &str) -> Self {
        let Source { name, bindings, .. } = *variant.source();
        let label = Some(name);
        let entry = |(binding, number): (&Binding, u32)| wgpu::BindGroupLayoutEntry {
            binding: number,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: binding.as_type(),
            count: None,
        };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let module = module(device, name, text);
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
