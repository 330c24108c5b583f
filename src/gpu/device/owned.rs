//! Buffers that are freed as soon as they are let go of.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::platform::waiting::IN_BROWSER;

/// A browser frees a buffer only when it next collects garbage, which the GPU's memory does not prompt. So there the
/// last clone destroys it, and one must be kept until all that was recorded with it has been submitted.
#[derive(Clone, Debug)]
pub struct Owned(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    buffer: wgpu::Buffer,
    is_given_away: AtomicBool,
}

impl Owned {
    pub fn new(buffer: wgpu::Buffer) -> Self {
        Self(Arc::new(Shared { buffer, is_given_away: false.into() }))
    }

    /// For a user, who may keep it for any time. It is then never destroyed.
    pub fn give_away(&self) -> &wgpu::Buffer {
        self.0.is_given_away.store(true, Ordering::Relaxed);
        self
    }
}

impl std::ops::Deref for Owned {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0.buffer
    }
}

impl PartialEq for Owned {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if IN_BROWSER && !*self.is_given_away.get_mut() {
            self.buffer.destroy();
        }
    }
}
