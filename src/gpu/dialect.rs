//! The few declarations that kernels are given in another form where a driver runs that faster.

use wgpu::Features;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Portable,
    Lavapipe,
}

impl Dialect {
    /// The fastest for a driver that has these features.
    pub fn of(info: &wgpu::AdapterInfo, features: Features) -> Self {
        let suits_lavapipe = info.driver == "llvmpipe" && features.contains(Self::Lavapipe.features());
        if suits_lavapipe { Self::Lavapipe } else { Self::Portable }
    }

    pub fn features(self) -> Features {
        match self {
            Self::Portable => Features::empty(),
            Self::Lavapipe => Features::SUBGROUP | Features::SHADER_INT64,
        }
    }

    /// The whole WGSL of a kernel, from what the build composed.
    pub fn complete(self, composed: &str) -> String {
        let declarations = match self {
            Self::Portable => include_str!("../../shaders/dialects/portable.wesl"),
            Self::Lavapipe => include_str!("../../shaders/dialects/lavapipe.wesl"),
        };
        [composed, declarations].concat()
    }
}

#[test]
fn lavapipe_has_its_dialect_unless_it_is_held_to_the_portable_limits() -> crate::Result<()> {
    use crate::{Gpu, GpuOptions};
    let own = Gpu::new()?;
    assert_eq!(own.0.dialect == Dialect::Lavapipe, own.info().name.starts_with("llvmpipe"));
    assert_eq!(Gpu::with_options(&GpuOptions::default().with_portable_limits(true))?.0.dialect, Dialect::Portable);
    Ok(())
}
