//! Bytes on their way from the GPU, which nobody has to wait for.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use futures_channel::oneshot;
use futures_util::future::{FutureExt, Shared};

use crate::gpu::device::context::Gpu;
use crate::gpu::device::owned::Owned;
use crate::model::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Arrived,
    Failed,
    /// The encoder was dropped, and never submitted.
    Dropped,
}

/// Goes with an encoder, and tells if that is dropped.
struct Messenger {
    fate: Arc<OnceLock<Fate>>,
    /// The staging buffers that are not yet mapped.
    awaited: AtomicUsize,
    /// Being dropped, once the fate is known, it wakes whoever awaits that.
    _bell: oneshot::Sender<()>,
}

impl Messenger {
    fn hear(&self, is_mapped: bool) {
        if !is_mapped || self.awaited.fetch_sub(1, Ordering::AcqRel) == 1 {
            let _ = self.fate.set(if is_mapped { Fate::Arrived } else { Fate::Failed });
        }
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        let _ = self.fate.set(Fate::Dropped);
    }
}

/// Staging buffers that have been read, for later jobs to use again. Their sizes are powers of two.
#[derive(Debug, Default)]
pub struct Ring(VecDeque<Owned>);

impl Ring {
    /// More than there are jobs in flight.
    const LENGTH: usize = 16;
    /// A larger read is so slow that a new buffer adds little, bytes.
    const LARGEST: u64 = 16 << 20;

    fn take(&mut self, gpu: &Gpu, size: u64) -> Result<Owned> {
        let rounded = size.next_power_of_two().max(4096);
        let size = if rounded <= Self::LARGEST.min(gpu.0.buffer_limit) { rounded } else { size };
        let kept = self.0.iter().position(|buffer| buffer.size() == size).and_then(|index| self.0.remove(index));
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        kept.map_or_else(|| gpu.buffer("readback", size, usage), Ok)
    }

    /// The download has arrived.
    pub fn put_back(&mut self, gpu: &Gpu, download: Download) {
        for buffer in download.stagings.into_iter().filter(|buffer| buffer.size() <= Self::LARGEST) {
            self.0.extend(gpu.guarded(|| buffer.unmap()).map(|()| buffer));
        }
        self.0.drain(..self.0.len().saturating_sub(Self::LENGTH));
    }
}

/// What was read from the GPU. Clones are cheap.
#[derive(Clone, Debug)]
pub enum Bytes {
    Copied(Arc<Vec<u8>>),
    /// A part of a staging buffer that is too large to be used again, and so need not be copied out of.
    Mapped(Arc<(wgpu::BufferView, Owned)>, Range<usize>),
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Copied(Arc::new(bytes))
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Copied(bytes) => bytes,
            Self::Mapped(view, range) => &view.0[range.clone()],
        }
    }
}

/// Rings when a download's fate is known. Only a browser finds that out with no poll of the device.
pub type Bell = Shared<oneshot::Receiver<()>>;

#[derive(Debug)]
pub struct Download {
    /// As few as the device's limit on a buffer's size allows.
    stagings: Vec<Owned>,
    sources: Vec<(Owned, Range<u64>)>,
    /// For each source: its staging buffer, and where its bytes lie in that.
    parts: Vec<(usize, Range<u64>)>,
    pub fate: Arc<OnceLock<Fate>>,
    pub bell: Option<Bell>,
}

impl Download {
    /// Makes room for a range of bytes of each source.
    pub fn new(gpu: &Gpu, ring: &mut Ring, sources: Vec<(Owned, Range<u64>)>) -> Result<Self> {
        let mut sizes = vec![0];
        let mut take = |length: u64| {
            if sizes.last().is_some_and(|&size| size > 0 && size + length > gpu.0.buffer_limit) {
                sizes.push(0);
            }
            let last = sizes.len() - 1;
            sizes[last] += length;
            (last, sizes[last] - length..sizes[last])
        };
        let parts = sources.iter().map(|(_, range)| take(range.end - range.start)).collect();
        let stagings = sizes.into_iter().map(|size| ring.take(gpu, size)).collect::<Result<_>>()?;
        Ok(Self { stagings, sources, parts, fate: Arc::default(), bell: None })
    }

    pub fn record(mut self, encoder: &mut wgpu::CommandEncoder) -> Self {
        for ((source, range), (index, part)) in self.sources.iter().zip(&self.parts) {
            if !part.is_empty() {
                let staging = &self.stagings[*index];
                encoder.copy_buffer_to_buffer(source, range.start, staging, part.start, part.end - part.start);
            }
        }
        let ((ringer, bell), awaited) = (oneshot::channel(), AtomicUsize::new(self.stagings.len()));
        self.bell = Some(bell.shared());
        let messenger = Arc::new(Messenger { fate: Arc::clone(&self.fate), awaited, _bell: ringer });
        for (staging, messenger) in self.stagings.iter().zip(std::iter::repeat(messenger)) {
            encoder
                .map_buffer_on_submit(staging, wgpu::MapMode::Read, .., move |result| messenger.hear(result.is_ok()));
        }
        self
    }

    pub fn stagings(&self) -> &[Owned] {
        &self.stagings
    }

    /// The bytes of each source, once they have arrived.
    pub fn parts(&self) -> Result<Option<Vec<Bytes>>> {
        match self.fate.get() {
            None => Ok(None),
            Some(Fate::Failed | Fate::Dropped) => Err(Error::DeviceLost),
            Some(Fate::Arrived) => {
                let views = self
                    .stagings
                    .iter()
                    .map(|staging| staging.get_mapped_range(..).map(|view| Arc::new((view, staging.clone()))));
                let views: Vec<_> = views.collect::<Result<_, _>>().map_err(|_| Error::DeviceLost)?;
                let bytes = |(index, part): &(usize, Range<u64>)| {
                    let (view, range) = (&views[*index], part.start as usize..part.end as usize);
                    let is_kept = self.stagings[*index].size() > Ring::LARGEST;
                    if is_kept { Bytes::Mapped(Arc::clone(view), range) } else { view.0[range].to_vec().into() }
                };
                Ok(Some(self.parts.iter().map(bytes).collect()))
            }
        }
    }
}

/// The records in bytes of any alignment.
pub fn records<T: bytemuck::Pod>(bytes: &[u8]) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
