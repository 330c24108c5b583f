//! Turns a device's failures into errors, and waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures_channel::oneshot;
use wgpu::ErrorFilter::{OutOfMemory, Validation};

use super::context::Gpu;
use crate::model::{Error, Result};
use crate::platform::waiting::IN_BROWSER;

impl Gpu {
    /// Runs wgpu calls, whose errors would otherwise be panics.
    pub(crate) fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        // A lost device shows only as invalid objects, which a probe tells from a mistake.
        self.scoped(calls).map_err(|error| if self.is_alive() { error } else { Error::DeviceLost })
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn scoped<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        let [validation, internal, memory] =
            [Validation, wgpu::ErrorFilter::Internal, OutOfMemory].map(|filter| self.0.device.push_error_scope(filter));
        let value = calls();
        // Native devices answer at once.
        let errors = [memory, internal, validation].map(|scope| pollster::block_on(scope.pop()));
        match errors.into_iter().flatten().next() {
            None => Ok(value),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory { buffer: "staging", needed_bytes: 0 }),
            Some(error) => Err(Error::Device(error.to_string())),
        }
    }

    /// A browser's errors come later, when more work may have been built on what failed. So the first ends the device's
    /// use.
    #[cfg(target_arch = "wasm32")]
    fn scoped<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        // wgpu panics at an internal error. What that leaves invalid fails validation when it is used.
        let [validation, memory] = [Validation, OutOfMemory].map(|filter| self.0.device.push_error_scope(filter));
        let value = calls();
        let (memory, validation, gpu) = (memory.pop(), validation.pop(), self.clone());
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(error) = memory.await.or(validation.await) {
                let _ = gpu.0.late_error.set(Error::Device(error.to_string()));
            }
        });
        Ok(value)
    }

    /// A lost device reports no errors of its own, but nothing made on it can be mapped.
    pub(crate) fn is_alive(&self) -> bool {
        let usage = wgpu::BufferUsages::COPY_SRC;
        let descriptor = wgpu::BufferDescriptor { label: Some("probe"), size: 4, usage, mapped_at_creation: true };
        let probe = self.scoped(|| self.0.device.create_buffer(&descriptor).get_mapped_range_mut(..).is_ok());
        matches!(probe, Ok(true) | Err(Error::OutOfMemory { .. }))
    }

    /// In a browser it never waits.
    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        // wgpu has no error for a device that is lost during the call: it panics.
        match catch_unwind(AssertUnwindSafe(|| self.0.device.poll(how))) {
            Ok(Ok(_)) => self.0.late_error.get().cloned().map_or(Ok(()), Err),
            _ => Err(Error::DeviceLost),
        }
    }

    /// Waits for all that has been submitted, or asked of the device.
    pub(crate) async fn finish(&self) -> Result<()> {
        if IN_BROWSER {
            let (sender, done) = oneshot::channel();
            self.0.queue.on_submitted_work_done(move || _ = sender.send(()));
            done.await.map_err(|_| Error::DeviceLost)?;
        }
        self.poll(wgpu::PollType::wait_indefinitely())
    }
}
