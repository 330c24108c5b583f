//! The speed of the adapter's memory, which the solver's traffic is compared with.

use std::time::Instant;

use jostle::Gpu;
use jostle::interop::{self, wgpu};

use crate::failure::{Failure, Outcome};

/// Bytes read plus bytes written in a second, by copies too large for any cache.
pub fn copy_speed(gpu: &Gpu) -> Outcome<f64> {
    const SIZE: u64 = 128 << 20;
    let (device, queue) = (interop::device(gpu), interop::queue(gpu));
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffers = [(); 2].map(|()| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: SIZE, usage, mapped_at_creation: false })
    });
    if let Some(error) = pollster::block_on(scope.pop()) {
        return Err(Failure::other(format!("no memory for the copy that speeds are compared with: {error}")));
    }
    let speed = |copies: usize| -> Outcome<f64> {
        let mut encoder = device.create_command_encoder(&Default::default());
        (0..copies)
            .for_each(|copy| encoder.copy_buffer_to_buffer(&buffers[copy % 2], 0, &buffers[1 - copy % 2], 0, SIZE));
        let start = Instant::now();
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| Failure::other(error.to_string()))?;
        Ok((2 * SIZE * copies as u64) as f64 / start.elapsed().as_secs_f64())
    };
    // The first copies pay for touching the memory.
    speed(2)?;
    speed(32)
}
