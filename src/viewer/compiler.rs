//! Compiles every kernel in the background, so that the first throw or blast does not stall the window.

use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;

use crate::{Gpu, GpuOptions};

/// Dropping it ends the thread, once its present kernel is done.
#[derive(Debug)]
pub struct Compiler(Option<(Sender<()>, JoinHandle<()>)>);

impl Compiler {
    /// A kernel that fails here says so when it is used.
    pub fn start(gpu: &Gpu) -> Self {
        let ((wanted, is_wanted), gpu) = (channel(), gpu.clone());
        let work = move || {
            // A software driver holds its queue while it compiles. So it gets another device, and shares through its cache.
            let apart = || Gpu::with_options(&GpuOptions::default().with_adapter(gpu.info().name));
            let Ok(gpu) = (if gpu.info().is_software { apart() } else { Ok(gpu.clone()) }) else { return };
            let _ = pollster::block_on(gpu.prepare_while(|_, _| is_wanted.try_recv() == Err(TryRecvError::Empty)));
        };
        Self(crate::gpu::compiler_thread().spawn(work).ok().map(|thread| (wanted, thread)))
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some((wanted, thread)) = self.0.take() {
            drop(wanted);
            let _ = thread.join();
        }
    }
}
