//! The window and its events.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::controls::Controls;
use super::renderer::Renderer;
use super::simulation::Simulation;
use super::surface::Surface;
use super::{Source, ViewerError};
use crate::{Gpu, interop};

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
    let events = EventLoop::new().map_err(|error| {
        // winit's message begins with the place in its own source.
        let text = error.to_string();
        ViewerError::NoDisplay(text.split_once(": ").map_or(&*text, |parts| parts.1).trim_end_matches('.').to_owned())
    })?;
    let proxy = events.create_proxy();
    let announce = move || _ = proxy.send_event(());
    let simulation = Simulation::start(gpu, source, options.is_reference, options.is_paused, announce)?;
    let controls = Controls::new(simulation.latest().camera, options.is_paused);
    let mut viewer =
        Viewer { gpu: gpu.clone(), simulation, controls, frames_left: options.frames, screen: None, outcome: Ok(()) };
    events.run_app(&mut viewer).map_err(|error| ViewerError::Window(error.to_string()))?;
    viewer.outcome
}

struct Screen {
    surface: Surface,
    renderer: Renderer,
    window: Arc<Window>,
}

struct Viewer {
    gpu: Gpu,
    simulation: Simulation,
    controls: Controls,
    frames_left: Option<u64>,
    screen: Option<Screen>,
    outcome: Result<(), ViewerError>,
}

impl Viewer {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), ViewerError> {
        let size = winit::dpi::LogicalSize::new(1200, 750);
        let attributes = Window::default_attributes().with_title("Jostle").with_inner_size(size);
        let window =
            Arc::new(events.create_window(attributes).map_err(|error| ViewerError::Window(error.to_string()))?);
        let surface = Surface::new(&self.gpu, Arc::clone(&window))?;
        let renderer = self.gpu.guarded(|| Renderer::new(&self.gpu, surface.format(), self.gpu.info().is_software))?;
        self.screen = Some(Screen { surface, renderer, window });
        Ok(())
    }

    fn draw(&mut self) -> Result<(), ViewerError> {
        let Some(Screen { surface, renderer, window }) = &mut self.screen else { return Ok(()) };
        let turn = surface.is_stale().then(|| self.simulation.hold());
        let Some(image) = surface.next_image()? else { return Ok(()) };
        drop(turn);
        let moment = self.simulation.latest();
        self.gpu.guarded(|| {
            let mut encoder = interop::device(&self.gpu).create_command_encoder(&Default::default());
            let target = image.texture.create_view(&Default::default());
            renderer.draw(&mut encoder, &target, &self.controls.camera, &moment.drawable);
            interop::queue(&self.gpu).submit([encoder.finish()]);
            interop::queue(&self.gpu).present(image);
        })?;
        let state = moment.problem.as_deref().unwrap_or(if self.controls.is_paused { "paused" } else { "running" });
        window.set_title(&format!("Jostle: {}, step {}, {state}", moment.name, moment.steps));
        if let Some(left) = &mut self.frames_left {
            *left = left.saturating_sub(1);
            self.controls.wants_to_close |= *left == 0;
            window.request_redraw();
        }
        Ok(())
    }

    fn settle(&mut self, events: &ActiveEventLoop, outcome: Result<(), ViewerError>) {
        if outcome.is_err() || self.controls.wants_to_close {
            self.outcome = self.outcome.clone().and(outcome);
            events.exit();
        }
    }
}

impl ApplicationHandler for Viewer {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = if self.screen.is_none() { self.open(events) } else { Ok(()) };
        self.settle(events, outcome);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.screen.iter().for_each(|screen| screen.window.request_redraw());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Screen { window, .. }) = &self.screen else { return };
        let outcome = if event == WindowEvent::RedrawRequested {
            self.draw()
        } else {
            self.controls.react(&event, window.inner_size().height.max(1) as f32, &self.simulation);
            window.request_redraw();
            Ok(())
        };
        self.settle(events, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        self.screen = None;
    }
}
