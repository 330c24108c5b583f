//! The speed of the adapter's memory, which the solver's traffic is compared with.

use web_time::Instant;

use crate::interop::wgpu::BufferUsages;
use crate::{Gpu, Result};

/// Bytes read plus bytes written in a second, by copies too large for any cache.
pub async fn copy_speed(gpu: &Gpu) -> Result<f64> {
    const SIZE: u64 = 128 << 20;
    let buffer = || gpu.buffer("timed copy", SIZE, BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
    let (buffers, mut speed) = ([buffer()?, buffer()?], 0.0);
    // The first copies pay for touching the memory.
    for copies in [2, 32] {
        let start = Instant::now();
        gpu.submit(|encoder| {
            (0..copies)
                .for_each(|copy| encoder.copy_buffer_to_buffer(&buffers[copy % 2], 0, &buffers[1 - copy % 2], 0, SIZE))
        })?;
        gpu.finish().await?;
        speed = (2 * SIZE * copies as u64) as f64 / start.elapsed().as_secs_f64();
    }
    Ok(speed)
}
