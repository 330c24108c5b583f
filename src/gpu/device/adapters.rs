//! The adapters of a machine, and which of them will do.

use crate::model::{Error, Result, validate};
use crate::platform::waiting::IN_BROWSER;

const HOW_TO_GET_AN_ADAPTER: &str = "install a Vulkan, Metal or Direct3D 12 driver (on Debian or Ubuntu without a GPU: \
                                     `apt install mesa-vulkan-drivers libvulkan1`)";

/// Describes a GPU, or a driver that stands in for one on the CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdapterInfo {
    /// The device's name.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// The graphics API, such as `vulkan`.
    pub api: String,
    /// Whether it runs on the CPU.
    pub is_software: bool,
    /// Whether it is built into the processor.
    pub is_integrated: bool,
    /// Its maker's number on the PCI bus, such as 0x10de for NVIDIA.
    pub vendor: u32,
    /// Where it sits on the PCI bus, such as `0000:01:00.0`, if the driver says.
    pub pci_address: Option<String>,
}

impl AdapterInfo {
    pub(super) fn new(info: wgpu::AdapterInfo) -> Self {
        Self {
            name: info.name,
            pci_address: Some(info.device_pci_bus_id).filter(|address| !address.is_empty()),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            api: info.backend.to_str().to_owned(),
            is_integrated: info.device_type == wgpu::DeviceType::IntegratedGpu,
            vendor: info.vendor,
            is_software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }
}

impl std::fmt::Display for AdapterInfo {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // A browser keeps the names to itself.
        let parts = [&*self.name, &self.driver, &self.api].into_iter().filter(|part| !part.is_empty());
        formatter.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}

pub fn instance() -> wgpu::Instance {
    // Indirect dispatches are sized by the kernels to fit; wgpu's own check would add a dispatch to each.
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

pub async fn adapters_by_preference(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
    if IN_BROWSER {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        return instance.request_adapter(&options).await.into_iter().collect();
    }
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::PRIMARY).await;
    let order = [DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu];
    adapters.sort_by_key(|adapter| order.iter().position(|&kind| kind == adapter.get_info().device_type));
    adapters
}

/// What the kernels need that these limits do not allow.
pub fn lack_in(limits: &wgpu::Limits) -> Option<&'static str> {
    let needs = [
        (limits.max_storage_buffers_per_shader_stage >= 8, "8 storage buffers in a shader"),
        (
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) >= 128,
            "128 threads in a workgroup",
        ),
        (limits.max_compute_workgroups_per_dimension >= 32768, "32,768 workgroups along an axis"),
        (limits.max_uniform_buffer_binding_size >= 16384, "uniform buffers of 16 KiB"),
    ];
    needs.into_iter().find(|need| !need.0).map(|need| need.1)
}

/// WebGPU's defaults, as far as they are offered, and unless `is_portable` the largest buffers.
pub fn limits_within(offered: &wgpu::Limits, is_portable: bool) -> wgpu::Limits {
    let mut limits = wgpu::Limits::default().or_worse_values_from(offered);
    if !is_portable {
        limits.max_buffer_size = offered.max_buffer_size;
        limits.max_storage_buffer_binding_size = offered.max_storage_buffer_binding_size;
    }
    limits
}

/// Opens the adapter that is wished for, or else the first that can be opened. `open` takes an index among `names`.
pub async fn open_one<T>(
    names: &[String],
    wish: Option<&str>,
    open: impl AsyncFn(usize) -> std::result::Result<T, String>,
) -> Result<T> {
    if names.is_empty() {
        let advice = if IN_BROWSER { "this browser offers none through WebGPU" } else { HOW_TO_GET_AN_ADAPTER };
        return Err(Error::NoAdapter(advice.to_owned()));
    }
    let mut causes = Vec::new();
    for index in wish.map_or(Ok(0..names.len()), |wish| choose(names, wish).map(|index| index..index + 1))? {
        match open(index).await {
            Ok(opened) => return Ok(opened),
            Err(cause) => causes.push(format!("{} could not be opened: {cause}", names[index])),
        }
    }
    Err(Error::NoAdapter(causes.join("; ")))
}

fn choose(names: &[String], wish: &str) -> Result<usize> {
    let by_name = || names.iter().position(|name| name.to_lowercase().contains(&wish.to_lowercase()));
    let index = wish.parse::<usize>().ok().filter(|&index| index < names.len() || wish.len() < 3).or_else(by_name);
    index.filter(|&index| index < names.len()).ok_or_else(|| {
        let listed: Vec<_> = names.iter().enumerate().map(|(index, name)| format!("{index}: {name}")).collect();
        validate::invalid("adapter", format!("{wish:?} matches none of: {}", listed.join("; ")))
    })
}

#[test]
fn adapter_is_passed_over_only_for_what_the_kernels_need() {
    let small_textures = wgpu::Limits { max_texture_dimension_2d: 4096, ..Default::default() };
    let few_buffers = wgpu::Limits { max_storage_buffers_per_shader_stage: 4, ..Default::default() };
    assert!(limits_within(&small_textures, false).check_limits(&small_textures));

    let (names, offered) =
        (["old", "small", "software"].map(String::from), [few_buffers, small_textures, Default::default()]);
    let open = async |index: usize| lack_in(&offered[index]).map_or(Ok(index), |lack| Err(lack.to_owned()));
    let opened = |wish| pollster::block_on(open_one(&names, wish, open));
    assert_eq!([opened(None), opened(Some("soft"))], [Ok(1), Ok(2)]);
    assert!(opened(Some("old")).unwrap_err().to_string().contains("8 storage buffers"));
}
