//! Draws worlds: in a window with [`show`], or into pictures with a [`Painter`].

mod camera;
mod controls;
mod drawable;
mod hands;
mod instances;
mod interface;
mod painter;
mod panel;
mod picture;
mod pipelines;
mod player;
mod renderer;
mod simulation;
mod source;
mod style;
mod surface;
mod upload;
mod window;

pub use painter::Painter;
pub use picture::{Animation, Picture};
pub use source::Source;
pub use style::Colouring;
pub use window::{WindowOptions, show};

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
