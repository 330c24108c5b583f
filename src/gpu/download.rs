//! Bytes on their way from the GPU, which nobody has to wait for.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Gpu;
use crate::model::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Arrived,
    Failed,
    /// The encoder was dropped, and never submitted.
    Dropped,
}

/// Goes with an encoder, and tells if that is dropped.
struct Messenger(Arc<OnceLock<Fate>>);

impl Messenger {
    fn tell(&self, fate: Fate) {
        let _ = self.0.set(fate);
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        self.tell(Fate::Dropped);
    }
}

#[derive(Debug)]
pub struct Download {
    staging: wgpu::Buffer,
    sources: Vec<(wgpu::Buffer, Range<u64>)>,
    /// Where each source's bytes lie in the staging buffer.
    parts: Vec<Range<usize>>,
    pub fate: Arc<OnceLock<Fate>>,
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
        Ok(Self { staging, sources, parts, fate: Arc::default() })
    }

    pub fn record(mut self, encoder: &mut wgpu::CommandEncoder) -> Self {
        for ((source, range), part) in self.sources.drain(..).zip(&self.parts).filter(|(_, part)| !part.is_empty()) {
            encoder.copy_buffer_to_buffer(&source, range.start, &self.staging, part.start as u64, part.len() as u64);
        }
        let messenger = Messenger(Arc::clone(&self.fate));
        encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |result| {
            messenger.tell(if result.is_ok() { Fate::Arrived } else { Fate::Failed });
        });
        self
    }

    /// The bytes of each source, once they have arrived.
    pub fn parts(&self) -> Result<Option<Vec<Vec<u8>>>> {
        match self.fate.get() {
            None => Ok(None),
            Some(Fate::Failed | Fate::Dropped) => Err(Error::DeviceLost),
            Some(Fate::Arrived) => {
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
