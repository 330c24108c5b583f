//! The GPU, and keeping it from a forked process, where its driver's threads are gone.

use std::mem::ManuallyDrop;
use std::sync::{Mutex, OnceLock, TryLockError};

use jostle::{AdapterInfo, Gpu, GpuOptions};
use pyo3::prelude::*;

use crate::errors::{Failure, Outcome};

/// The process that first used a driver.
static OWNER: OnceLock<u32> = OnceLock::new();

fn is_forked() -> bool {
    OWNER.get().is_some_and(|&owner| owner != std::process::id())
}

fn claim_driver() -> Outcome {
    OWNER.get_or_init(std::process::id);
    if is_forked() {
        return Err(Failure::runtime(
            "a GPU cannot be used after `fork`: start processes with multiprocessing's \"spawn\" method",
        ));
    }
    Ok(())
}

/// A value that one thread at a time works on, without the interpreter's lock.
pub struct Guarded<T> {
    value: ManuallyDrop<Mutex<T>>,
    is_on_gpu: bool,
}

impl<T: Send> Guarded<T> {
    pub fn new(value: T, is_on_gpu: bool) -> Self {
        Self { value: ManuallyDrop::new(Mutex::new(value)), is_on_gpu }
    }

    pub fn with<R: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> Outcome<R> + Send) -> Outcome<R> {
        py.detach(|| self.lend(work))
    }

    /// For a thread that has let the interpreter's lock go. It never waits for another, which a fork may have left behind.
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        if self.is_on_gpu {
            claim_driver()?;
        }
        match self.value.try_lock() {
            Ok(mut value) => work(&mut value),
            Err(TryLockError::WouldBlock) => Err(Failure::runtime("another thread is using this object")),
            Err(TryLockError::Poisoned(_)) => Err(Failure::runtime("an internal error has left this object unusable")),
        }
    }
}

impl<T> Drop for Guarded<T> {
    fn drop(&mut self) {
        // Freeing a GPU's memory waits for the driver.
        if !(self.is_on_gpu && is_forked()) {
            // SAFETY: nothing uses the value after this.
            unsafe { ManuallyDrop::drop(&mut self.value) };
        }
    }
}

/// An open adapter. It is never closed, so that it can outlive the interpreter or a fork.
#[pyclass(frozen, module = "jostle._engine")]
pub struct Device(ManuallyDrop<Gpu>);

#[pymethods]
impl Device {
    #[new]
    fn new(py: Python<'_>, adapter: Option<String>) -> Outcome<Self> {
        claim_driver()?;
        let options = adapter.into_iter().fold(GpuOptions::default(), GpuOptions::with_adapter);
        Ok(Self(ManuallyDrop::new(py.detach(|| Gpu::with_options(&options))?)))
    }

    fn adapter(&self) -> Outcome<Adapter> {
        Ok(fields_of(self.gpu()?.info()))
    }

    /// `progress` is given the number of kernels done, and the number in all. An error in it, or Ctrl-C, ends the work.
    fn prepare(&self, py: Python<'_>, progress: Py<PyAny>) -> PyResult<()> {
        let (gpu, mut told) = (self.gpu()?, Ok(()));
        let goes_on = |done: usize, all: usize| {
            told = Python::attach(|py| progress.call1(py, (done, all)).and_then(|_| py.check_signals()));
            told.is_ok()
        };
        py.detach(|| jostle::internals::prepare_while(gpu, goes_on)).map_err(Failure::from)?;
        told
    }

    fn is_lost(&self) -> Outcome<bool> {
        Ok(self.gpu()?.is_lost())
    }
}

impl Device {
    pub fn gpu(&self) -> Outcome<&Gpu> {
        claim_driver().map(|()| &*self.0)
    }
}

/// The fields of Python's `Adapter`, in order.
type Adapter = (String, String, String, bool, Option<String>, bool, u32);

fn fields_of(info: AdapterInfo) -> Adapter {
    (info.name, info.driver, info.api, info.is_software, info.pci_address, info.is_integrated, info.vendor)
}

#[pyfunction]
pub fn adapters(py: Python<'_>) -> Outcome<Vec<Adapter>> {
    claim_driver()?;
    Ok(py.detach(Gpu::adapters).into_iter().map(fields_of).collect())
}
