//! The window and its events.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::controls::Controls;
use super::interface::Interface;
use super::panel::Panel;
use super::player::Player;
use super::renderer::Renderer;
use super::simulation::Simulation;
use super::surface::Surface;
use super::{Painter, Source, ViewerError};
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
    let mut panel = Panel::new(gpu.info());
    panel.file = matches!(source, Source::File(_)).then(|| source.clone());
    let mut player = Player::new(gpu, source, options.is_reference)?;
    player.is_paused = options.is_paused;
    let controls = Controls::new(Simulation::start(player, announce), options.is_paused);
    let mut viewer =
        Viewer { gpu: gpu.clone(), controls, panel, frames_left: options.frames, screen: None, outcome: Ok(()) };
    events.run_app(&mut viewer).map_err(|error| ViewerError::Window(error.to_string()))?;
    viewer.outcome
}

struct Screen {
    surface: Surface,
    renderer: Renderer,
    interface: Interface,
    window: Arc<Window>,
}

struct Viewer {
    gpu: Gpu,
    controls: Controls,
    panel: Panel,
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
        let interface = self.gpu.guarded(|| Interface::new(&self.gpu, &window, surface.format()))?;
        self.screen = Some(Screen { surface, renderer, interface, window });
        Ok(())
    }

    fn draw(&mut self) -> Result<(), ViewerError> {
        let Some(Screen { surface, renderer, interface, window }) = &mut self.screen else { return Ok(()) };
        let (gpu, controls, start) = (&self.gpu, &mut self.controls, Instant::now());
        let turn = surface.is_stale().then(|| controls.simulation.hold());
        let Some(image) = surface.next_image()? else { return Ok(()) };
        drop(turn);
        controls.refresh();
        if std::mem::take(&mut controls.wants_screenshot) {
            let saved = screenshot(gpu, controls, [image.texture.width(), image.texture.height()]);
            self.panel.notice = Some(saved.unwrap_or_else(|error| format!("No screenshot was saved: {error}")));
        }
        gpu.guarded(|| {
            let mut encoder = interop::device(gpu).create_command_encoder(&Default::default());
            let target = image.texture.create_view(&Default::default());
            renderer.draw(&mut encoder, &target, &controls.camera, controls.style, &controls.moment.drawable);
            let uploads = interface.draw(gpu, window, &mut encoder, &target, |ui| self.panel.show(ui, controls));
            interop::queue(gpu).submit(uploads.into_iter().chain([encoder.finish()]));
            interop::queue(gpu).present(image);
        })?;
        self.panel.frame_time = (3 * self.panel.frame_time + start.elapsed()) / 4;
        window.set_title(&title(controls));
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
        let Some(Screen { window, interface, .. }) = &mut self.screen else { return };
        let outcome = if event == WindowEvent::RedrawRequested {
            self.draw()
        } else {
            let size = glam::Vec2::from(<[f32; 2]>::from(window.inner_size()));
            self.controls.react(&event, size, interface.takes(window, &event));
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

fn title(Controls { moment, is_paused, .. }: &Controls) -> String {
    let state = if *is_paused { "paused" } else { "running" };
    let held = moment.held.0.map_or(String::new(), |body| format!(", holding body {}", body.slot()));
    let problem = moment.problem.as_ref().map_or(String::new(), |(problem, _)| format!(": {problem}"));
    format!(
        "Jostle: {}, {} bodies, step {}, {state}{held}{problem}",
        moment.source.name(),
        moment.figures.bodies,
        moment.steps
    )
}

/// Saves the view, without the panel, under the first name that is free in the current folder.
fn screenshot(gpu: &Gpu, controls: &Controls, size: [u32; 2]) -> io::Result<String> {
    let mut painter = Painter::new(gpu, size).map_err(io::Error::other)?;
    painter.style = controls.style;
    let picture = painter.paint_drawable(&controls.moment.drawable, &controls.camera).map_err(io::Error::other)?;
    let name = (1..)
        .map(|number| format!("jostle-{number}.png"))
        .find(|name| std::fs::symlink_metadata(name).is_err())
        .unwrap_or_default();
    let mut file = crate::export::AtomicFile::create(&name)?;
    picture.write_png(&mut file).and_then(|()| file.flush()).and_then(|()| file.commit())?;
    Ok(format!("Saved {name}"))
}
