//! Draws worlds: in a window with `show`, in a browser's canvas with a `Page`, or into pictures with a [`Painter`].

mod batches;
mod camera;
#[cfg(not(target_arch = "wasm32"))]
mod compiler;
mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod drawable;
pub(crate) mod driver;
mod dropped;
mod figures;
mod file_kinds;
mod fingers;
mod framing;
mod gauge;
mod hands;
mod instances;
mod interface;
mod limits;
mod models;
mod moment;
mod origin;
mod pacing;
#[cfg(target_arch = "wasm32")]
mod page;
mod painter;
mod panel;
mod picture;
mod pipelines;
mod player;
mod pour;
mod readouts;
mod renderer;
mod schedule;
#[cfg_attr(target_arch = "wasm32", path = "page_simulation.rs")]
mod simulation;
mod source;
mod style;
mod surface;
mod swipes;
mod textures;
mod tweaks;
mod upload;
mod wall_colours;
mod walls;
mod window;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{WindowOptions, show};
pub use limits::parse_bodies;
#[cfg(target_arch = "wasm32")]
pub use page::{Page, PageEvent, PageStatus};
pub use painter::Painter;
pub use picture::{Animation, Picture};
pub use source::Source;
pub use style::Colouring;

/// Why nothing could be shown.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewerError {
    /// There is no screen to open a window on.
    #[error("no display: {0}")]
    NoDisplay(String),
    /// The window could not be opened or drawn in.
    #[error("cannot draw in the window: {0}")]
    Window(String),
    /// The scene could not be read.
    #[error(transparent)]
    Scene(#[from] crate::scene::SceneError),
    /// The world or the device failed.
    #[error(transparent)]
    World(#[from] crate::Error),
}
