//! What the project's own program, Python package and `scripts/probe.rs` use. It is no part of the API, and changes with the
//! engine.

use crate::gpu::Variant;
use crate::model::validate::invalid;
pub use crate::platform::mesa::mesa_variables;
#[cfg(feature = "scene")]
pub use crate::scene::build::entries;
use crate::world::Backend;
use crate::{Result, World};

/// Each kernel's name and WGSL.
pub fn kernels() -> impl Iterator<Item = (&'static str, &'static str)> {
    Variant::all().map(|variant| (variant.source().name, variant.source().text))
}

/// Each slot's place, and each manifold's two, in the order that the last step left them in memory.
pub fn memory_order(world: &mut World) -> Result<(Vec<u32>, Vec<[u32; 2]>)> {
    world.wait()?;
    let Backend::Gpu(world) = &mut world.backend else { return Err(invalid("world", "must be on a GPU")) };
    world.memory_order()
}

/// As [`Gpu::prepare`](crate::Gpu::prepare), until `goes_on` returns false.
pub fn prepare_while(gpu: &crate::Gpu, goes_on: impl FnMut(usize, usize) -> bool) -> crate::Result<()> {
    pollster::block_on(gpu.prepare_while(goes_on))
}
