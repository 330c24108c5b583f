//! The viewer in a window of its own.

use std::io::{self, Write};

use winit::window::{Window, WindowAttributes};

use super::compiler::Compiler;
use super::controls::Controls;
use super::gauge::Gauge;
use super::moment::Command;
use super::player::Player;
use super::simulation::Simulation;
use super::window::{Host, Signal, Viewer, event_loop};
use super::{Picture, Source, ViewerError};
use crate::Gpu;

/// How a window starts.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WindowOptions {
    frames: Option<u64>,
    is_reference: bool,
    is_paused: bool,
}

impl WindowOptions {
    /// Closes the window after this many frames.
    pub fn with_frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Simulates on the CPU reference. The GPU still draws.
    pub fn with_reference(self, is_reference: bool) -> Self {
        Self { is_reference, ..self }
    }

    /// Starts paused.
    pub fn with_paused(self, is_paused: bool) -> Self {
        Self { is_paused, ..self }
    }
}

/// Plays a scene in a window until that is closed. Call it once, from the main thread.
pub fn show(gpu: &Gpu, source: Source, options: WindowOptions) -> Result<(), ViewerError> {
    let events = event_loop()?;
    let proxy = events.create_proxy();
    let announce = move || _ = proxy.send_event(Signal::NewMoment);
    let mut player = pollster::block_on(Player::sized(gpu, source, options.is_reference, &mut Gauge::default()))?;
    player.is_paused = options.is_paused;
    let controls = Controls::new(Simulation::start(player, announce), options.is_paused);
    // Any command has the camera find the bodies of a saved world.
    controls.simulation.send(Command::Pause(options.is_paused));
    // It is made first, so that the window closes before it is waited for.
    let _compiler = (!options.is_reference).then(|| Compiler::start(gpu));
    let mut viewer = Viewer::new(gpu, controls, options.frames, Desktop { failure: None });
    events.run_app(&mut viewer).map_err(|error| ViewerError::Window(error.to_string()))?;
    viewer.host.failure.map_or(Ok(()), Err)
}

struct Desktop {
    failure: Option<ViewerError>,
}

impl Host for Desktop {
    fn attributes(&self) -> WindowAttributes {
        Window::default_attributes().with_inner_size(winit::dpi::LogicalSize::new(1200, 750))
    }

    fn keep_screenshot(&self, picture: impl Future<Output = crate::Result<Picture>>) -> Option<String> {
        let saved = pollster::block_on(picture).map_err(io::Error::other).and_then(|picture| save(&picture));
        Some(saved.map_or_else(|error| format!("No screenshot was saved: {error}"), |name| format!("Saved {name}")))
    }

    fn fail(&mut self, error: ViewerError) {
        self.failure.get_or_insert(error);
    }
}

/// Under the first name that is free in the current folder.
fn save(picture: &Picture) -> io::Result<String> {
    let name = (1..)
        .map(|number| format!("jostle-{number}.png"))
        .find(|name| std::fs::symlink_metadata(name).is_err())
        .unwrap_or_default();
    let mut file = crate::platform::atomic_file::AtomicFile::create(&name)?;
    picture.write_png(&mut file).and_then(|()| file.flush()).and_then(|()| file.commit()).map(|()| name)
}
