//! When kernels are compiled, and on which threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::context::Gpu;
use crate::gpu::GpuWorld;
use crate::gpu::jobs::work::Work;
use crate::gpu::pipeline::kernels::{Kernel, Variant};
use crate::gpu::pipeline::source::Pipeline;
use crate::model::{Result, Settings};
use crate::platform::waiting::{IN_BROWSER, in_place, refuse_in_browser};

/// The few large kernels set the time, so more threads than this would gain nothing.
const MOST_THREADS: usize = 4;
/// Drivers' compilers recurse, and expect a main thread's stack, bytes.
const STACK: usize = 8 << 20;

#[cfg(test)]
thread_local! {
    /// The kernels that this thread has asked for.
    pub static USED: std::cell::RefCell<std::collections::HashSet<Variant>> = Default::default();
}

pub fn compiler_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK)
}

impl Gpu {
    /// Compiles every kernel, so that no world on this device stalls when it first uses a feature. Before each,
    /// `progress` is given the number done and the number in all. Other threads may step worlds meanwhile.
    pub fn prepare(&self, progress: impl FnMut(usize, usize)) -> Result<()> {
        refuse_in_browser()?;
        in_place(self.prepare_async(progress))
    }

    /// As [`prepare`](Self::prepare), [for a browser](crate).
    pub async fn prepare_async(&self, mut progress: impl FnMut(usize, usize)) -> Result<()> {
        self.prepare_while(|done, all| {
            progress(done, all);
            true
        })
        .await
    }

    /// Each kernel is run once too, on no bodies, as some drivers compile it only then.
    pub(crate) async fn prepare_while(&self, mut goes_on: impl FnMut(usize, usize) -> bool) -> Result<()> {
        let (settings, all) = (Settings::default(), Variant::all().count());
        let mut world = GpuWorld::new(self, &settings)?;
        for (_, kernel) in Variant::all().enumerate().take_while(|&(done, _)| goes_on(done, all)) {
            // It ends every job by itself.
            if kernel.kernel != Kernel::Confirm {
                world.push(Work::RehearseKernel(world.conditions(&settings), kernel));
                world.wait_async().await?;
            }
        }
        Ok(())
    }

    fn compiled(&self, variant: Variant) -> &OnceLock<Result<Pipeline>> {
        &self.0.pipelines[variant.kernel as usize][variant.number()]
    }

    /// Compiled on first use, so that a world pays only for the kernels that it runs.
    pub(crate) fn pipeline(&self, kernel: Variant) -> Result<&Pipeline> {
        #[cfg(test)]
        USED.with_borrow_mut(|used| used.insert(kernel));
        let compiled = self
            .compiled(kernel)
            .get_or_init(|| self.guarded(|| Pipeline::new(&self.0.device, kernel, kernel.source().text)));
        compiled.as_ref().map_err(Clone::clone)
    }

    /// Those of these that are not yet compiled, each once.
    fn due(&self, kernels: &[Variant]) -> Vec<Variant> {
        let is_due = |kernel: &Variant| kernels.contains(kernel) && self.compiled(*kernel).get().is_none();
        Variant::all().filter(is_due).collect()
    }

    /// Does `work` while spare cores compile these, from the last. A kernel that fails says so when it is used.
    pub(crate) fn compile_beside<T>(&self, kernels: &[Variant], work: impl FnOnce() -> T) -> T {
        let (due, taken) = (self.due(kernels), AtomicUsize::new(0));
        let next = || due.iter().nth_back(taken.fetch_add(1, Ordering::Relaxed));
        let help = || std::iter::from_fn(next).for_each(|&kernel| _ = self.pipeline(kernel));
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(due.len());
        thread::scope(|scope| {
            // What a thread that cannot start would have done is done on first use.
            (1..threads).for_each(|_| _ = compiler_thread().spawn_scoped(scope, help));
            work()
        })
    }

    /// Compiles those of these that are not yet compiled. Before each, `progress` is given the numbers done and in all.
    pub(crate) async fn compile(&self, kernels: &[Variant], mut progress: impl FnMut(usize, usize)) -> Result<()> {
        let due = self.due(kernels);
        let mut compile = |done: usize| {
            progress(done, due.len());
            self.pipeline(due[done]).map(drop)
        };
        if !IN_BROWSER {
            return self.compile_beside(&due, || (0..due.len()).try_for_each(compile));
        }
        for done in 0..due.len() {
            compile(done)?;
            self.finish().await?;
        }
        Ok(())
    }
}
