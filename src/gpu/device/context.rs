//! Opening a device.

use std::sync::{Arc, OnceLock};

use super::adapters::{AdapterInfo, adapters_by_preference, instance, lack_in, limits_within, open_one};
use super::owned::Owned;
use crate::gpu::pipeline::kernels::{Kernel, Variant};
use crate::gpu::pipeline::source::Pipeline;
use crate::model::{Error, Result};
use crate::platform::waiting::{IN_BROWSER, refuse_in_browser};

/// Which device to open, and how much of it to use.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GpuOptions {
    adapter: Option<String>,
    portable_limits: bool,
    buffer_limit: Option<u64>,
}

impl GpuOptions {
    /// Chooses an adapter by its index in [`Gpu::adapters`], or by a part of its description in any case.
    /// Without this, the first that can be opened is taken.
    pub fn with_adapter(self, index_or_name: impl Into<String>) -> Self {
        Self { adapter: Some(index_or_name.into()), ..self }
    }

    /// Keeps to WebGPU's default limits, such as buffers of 128 MiB, even where the adapter offers more.
    pub fn with_portable_limits(self, portable_limits: bool) -> Self {
        Self { portable_limits, ..self }
    }

    /// Lets no buffer grow beyond this many bytes (at least 128 KiB).
    pub fn with_buffer_limit(self, bytes: u64) -> Self {
        Self { buffer_limit: Some(bytes.max(1 << 17)), ..self }
    }
}

/// A device and the kernels compiled for it. Clones are cheap, and any number of worlds can share one.
#[derive(Clone, Debug)]
pub struct Gpu(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// `None` for a device that the caller opened.
    pub origin: Option<(wgpu::Instance, wgpu::Adapter)>,
    /// Bytes.
    pub buffer_limit: u64,
    /// The first that a browser has told of, or that of work which the driver cut short.
    pub late_error: OnceLock<Error>,
    is_software: bool,
    /// By kernel.
    pub pipelines: Vec<[OnceLock<Result<Pipeline>>; Variant::MOST]>,
}

impl Gpu {
    /// Opens the best adapter: a discrete GPU if there is one, and a software driver if there is nothing else.
    pub fn new() -> Result<Self> {
        Self::with_options(&GpuOptions::default())
    }

    /// Opens a chosen adapter.
    pub fn with_options(options: &GpuOptions) -> Result<Self> {
        refuse_in_browser()?;
        pollster::block_on(Self::request(options))
    }

    /// As [`with_options`](Self::with_options), without blocking.
    pub async fn request(options: &GpuOptions) -> Result<Self> {
        let instance = instance();
        let adapters = adapters_by_preference(&instance).await;
        let names: Vec<_> = adapters.iter().map(|adapter| AdapterInfo::new(adapter.get_info()).to_string()).collect();
        let open = async |index: usize| {
            let adapter = adapters[index].clone();
            lack_in(&adapter.limits()).map_or(Ok(()), |lack| Err(format!("it does not offer {lack}")))?;
            let descriptor = wgpu::DeviceDescriptor {
                label: Some("jostle"),
                required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
                required_limits: limits_within(&adapter.limits(), options.portable_limits),
                memory_hints: wgpu::MemoryHints::MemoryUsage,
                ..Default::default()
            };
            let opened = adapter.request_device(&descriptor).await;
            opened.map(|(device, queue)| (device, queue, adapter)).map_err(|error| error.to_string())
        };
        let (device, queue, adapter) = open_one(&names, options.adapter.as_deref(), open).await?;
        Ok(Self::from_parts(device, queue, Some((instance, adapter)), options.buffer_limit))
    }

    pub(crate) fn from_parts(
        device: wgpu::Device,
        queue: wgpu::Queue,
        origin: Option<(wgpu::Instance, wgpu::Adapter)>,
        buffer_limit: Option<u64>,
    ) -> Self {
        let limits = device.limits();
        // Shaders index bytes with 32 bits, which some drivers take as signed.
        let offered = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(i32::MAX as u64);
        let buffer_limit = offered.min(buffer_limit.unwrap_or(u64::MAX)) / 256 * 256;
        let pipelines = Kernel::ALL.iter().map(|_| Default::default()).collect();
        let is_software = AdapterInfo::new(device.adapter_info()).is_software;
        Self(Arc::new(Shared {
            device,
            queue,
            origin,
            buffer_limit,
            late_error: OnceLock::new(),
            is_software,
            pipelines,
        }))
    }

    /// The adapters on this machine, the best first. A browser lists none, and offers one to [`request`](Self::request).
    pub fn adapters() -> Vec<AdapterInfo> {
        if IN_BROWSER {
            return Vec::new();
        }
        let adapters = pollster::block_on(adapters_by_preference(&instance()));
        adapters.iter().map(|adapter| AdapterInfo::new(adapter.get_info())).collect()
    }

    /// Whether the device has been lost. A `Gpu` that is opened anew may then work again.
    pub fn is_lost(&self) -> bool {
        self.0.late_error.get().is_some() || !self.is_alive()
    }

    /// The adapter in use.
    pub fn info(&self) -> AdapterInfo {
        AdapterInfo::new(self.0.device.adapter_info())
    }

    /// The same device, with other WGSL for one kernel.
    #[cfg(test)]
    pub(crate) fn with_kernel(&self, variant: Variant, text: &str) -> Result<Self> {
        let mut pipelines = self.0.pipelines.clone();
        pipelines[variant.kernel as usize][variant.number()] =
            Ok(self.guarded(|| Pipeline::new(&self.0.device, variant, text))?).into();
        let (device, queue) = (self.0.device.clone(), self.0.queue.clone());
        Ok(Self(Arc::new(Shared { device, queue, origin: None, late_error: OnceLock::new(), pipelines, ..*self.0 })))
    }

    /// Submits what `record` puts in a new encoder.
    pub(crate) fn submit<T>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> T,
    ) -> Result<(T, wgpu::SubmissionIndex)> {
        self.guarded(|| {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("jostle") };
            let mut encoder = self.0.device.create_command_encoder(&descriptor);
            (record(&mut encoder), self.0.queue.submit([encoder.finish()]))
        })
    }

    pub(crate) fn buffer(&self, name: &'static str, size: u64, usage: wgpu::BufferUsages) -> Result<Owned> {
        let descriptor = wgpu::BufferDescriptor { label: Some(name), size, usage, mapped_at_creation: false };
        if self.0.is_software && !IN_BROWSER && !has_address_space(size) {
            return Err(Error::OutOfMemory { buffer: name, needed_bytes: size });
        }
        self.guarded(|| Owned::new(self.0.device.create_buffer(&descriptor))).map_err(|error| match error {
            Error::OutOfMemory { .. } => Error::OutOfMemory { buffer: name, needed_bytes: size },
            other => other,
        })
    }
}

/// A software driver's memory is this process's, and lavapipe 26 crashes where it cannot map more. So a large buffer's
/// room is asked of the system first, with enough to spare for the block that wgpu may round it up to.
fn has_address_space(bytes: u64) -> bool {
    const SPARE: usize = 64 << 20;
    let mut room = Vec::<u8>::new();
    let has_room = bytes < 1 << 20 || room.try_reserve_exact(bytes as usize + SPARE).is_ok();
    std::hint::black_box(room);
    has_room
}
