//! Bytes on their way from the GPU, which nobody has to wait for.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Gpu;
use crate::model::{Error, Result};

#[derive(Debug)]
pub struct Download {
    staging: wgpu::Buffer,
    sources: Vec<(wgpu::Buffer, Range<u64>)>,
    /// Where each source's bytes lie in the staging buffer.
    parts: Vec<Range<usize>>,
    /// Whether the mapping succeeded, once that is known.
    outcome: Arc<OnceLock<bool>>,
}

impl Download {
    /// Makes room for a range of bytes of each source.
    pub fn new(gpu: &Gpu, sources: Vec<(wgpu::Buffer, Range<u64>)>) -> Result<Self> {
        let mut size = 0;
        let mut take = |length: u64| {
            size += length as usize;
            size - length as usize..size
        };
        let parts = sources.iter().map(|(_, range)| take(range.end - range.start)).collect();
        let staging =
            gpu.buffer("readback", size as u64, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)?;
        Ok(Self { staging, sources, parts, outcome: Arc::default() })
    }

    pub fn record(mut self, encoder: &mut wgpu::CommandEncoder) -> Self {
        for ((source, range), part) in self.sources.drain(..).zip(&self.parts).filter(|(_, part)| !part.is_empty()) {
            encoder.copy_buffer_to_buffer(&source, range.start, &self.staging, part.start as u64, part.len() as u64);
        }
        let outcome = Arc::clone(&self.outcome);
        encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |result| {
            let _ = outcome.set(result.is_ok());
        });
        self
    }

    /// The bytes of each source, once they have arrived.
    pub fn parts(&self) -> Result<Option<Vec<Vec<u8>>>> {
        match self.outcome.get() {
            None => Ok(None),
            Some(false) => Err(Error::DeviceLost),
            Some(true) => {
                let bytes = self.staging.get_mapped_range(..).map_err(|_| Error::DeviceLost)?;
                Ok(Some(self.parts.iter().map(|part| bytes[part.clone()].to_vec()).collect()))
            }
        }
    }
}

/// The records in bytes of any alignment.
pub fn records<T: bytemuck::Pod>(bytes: &[u8]) -> impl ExactSizeIterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
