//! Looks into the engine for `cache_model.py` and `registers.py`.
//!
//! - `probe order BOXES` settles a pile, and writes 32-bit words: the numbers of slots and of manifolds, each slot's
//!   sorted index, and each manifold's two sorted indices.
//! - `probe compile` compiles each kernel on the first Vulkan adapter, after writing its name to standard error.

use std::error::Error;
use std::io::Write;

use ash::vk;
use jostle::scene::BuiltIn;
use jostle::{BodyKind, Gpu, internals};
use naga::back::spv;
use naga::valid::{ValidationFlags, Validator};

fn write_order(gpu: &Gpu, boxes: usize) -> Result<(), Box<dyn Error>> {
    let mut scene = BuiltIn::named("box-pile")?.build(Some(boxes))?;
    scene.settings = scene.settings.with_sleep(false);
    // Each layer starts where it would land, which spares a million boxes some minutes of falling.
    for body in scene.bodies.iter_mut().filter(|body| body.kind() == BodyKind::Dynamic) {
        let [x, y, z] = body.position();
        *body = body.clone().with_precise_position([x, 0.5 + ((y - 0.6) / 1.1).round(), z]);
    }
    let mut run = scene.start(Some(gpu))?;
    run.advance(3)?;
    let (sorted_indices, manifolds) = internals::memory_order(&mut run.world)?;
    let counts = [sorted_indices.len() as u32, manifolds.len() as u32];
    let words = [&counts[..], &sorted_indices, manifolds.as_flattened()].concat();
    Ok(std::io::stdout().write_all(bytemuck::cast_slice(&words))?)
}

/// It goes straight to Vulkan, as wgpu cannot open a device that runs nothing. The process's end frees what it makes.
fn compile() -> Result<(), Box<dyn Error>> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
    // SAFETY: here and below, each call gets live handles and structures that are filled in as Vulkan asks.
    let (_library, device) = unsafe {
        let library = ash::Entry::load()?;
        let instance =
            library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let adapter = *instance.enumerate_physical_devices()?.first().ok_or("there is no adapter")?;
        let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        (library, instance.create_device(adapter, &wanted, None)?)
    };
    for (name, text) in internals::kernels() {
        eprintln!("kernel {name}");
        let module = naga::front::wgsl::parse_str(text)?;
        let info = Validator::new(ValidationFlags::all(), Default::default()).validate(&module)?;
        let options = spv::Options { lang_version: (1, 3), force_loop_bounding: false, ..Default::default() };
        let code = spv::write_vec(&module, &info, &options, None)?;
        let binding = |(_, global): (_, &naga::GlobalVariable)| {
            let kind = match global.space {
                naga::AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
                _ => vk::DescriptorType::STORAGE_BUFFER,
            };
            let entry = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1);
            Some(entry.binding(global.binding?.binding).stage_flags(vk::ShaderStageFlags::COMPUTE))
        };
        let bindings: Vec<_> = module.global_variables.iter().filter_map(binding).collect();
        unsafe {
            let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set, None)?];
            let layout =
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let shader = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let pipeline =
                vk::ComputePipelineCreateInfo::default().stage(stage.module(shader).name(c"main")).layout(layout);
            device
                .create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None)
                .map_err(|failure| failure.1)?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [task, boxes] if task == "order" => write_order(&Gpu::new()?, boxes.parse()?),
        [task] if task == "compile" => compile(),
        _ => Err("usage: probe order BOXES, or probe compile".into()),
    }
}
