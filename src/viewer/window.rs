//! The window and its events.

use std::sync::Arc;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowAttributes, WindowId};

use super::controls::Controls;
use super::interface::Interface;
use super::panel::Panel;
use super::renderer::Renderer;
use super::surface::Surface;
use super::{Painter, Picture, ViewerError};
use crate::{Gpu, interop};

#[derive(Debug)]
pub enum Signal {
    NewMoment,
    /// The key of this letter.
    #[cfg(target_arch = "wasm32")]
    Key(char),
    /// From now on a tap stands for the key of this letter.
    #[cfg(target_arch = "wasm32")]
    Tap(char),
    #[cfg(target_arch = "wasm32")]
    Magnify(f32),
}

/// What a desktop and a page do in their own ways.
pub trait Host {
    fn attributes(&self) -> WindowAttributes;
    /// Gives what the panel is to say of it.
    fn keep_screenshot(&self, picture: impl Future<Output = crate::Result<Picture>> + 'static) -> Option<String>;
    /// Tab has gone past the panel's end.
    fn pass_focus_on(&self) {}
    /// The window closes after this.
    fn fail(&mut self, error: ViewerError);
}

pub fn event_loop() -> Result<EventLoop<Signal>, ViewerError> {
    EventLoop::with_user_event().build().map_err(|error| {
        // winit's message begins with the place in its own source.
        let text = error.to_string();
        ViewerError::NoDisplay(text.split_once(": ").map_or(&*text, |parts| parts.1).trim_end_matches('.').to_owned())
    })
}

struct Screen {
    surface: Surface,
    renderer: Renderer,
    interface: Interface,
    window: Arc<Window>,
}

pub struct Viewer<H> {
    gpu: Gpu,
    controls: Controls,
    panel: Panel,
    frames_left: Option<u64>,
    screen: Option<Screen>,
    /// Files that are dropped together come as an event each.
    #[cfg(not(target_arch = "wasm32"))]
    dropped: Vec<std::path::PathBuf>,
    pub host: H,
}

impl<H: Host> Viewer<H> {
    pub fn new(gpu: &Gpu, controls: Controls, frames: Option<u64>, host: H) -> Self {
        Self {
            gpu: gpu.clone(),
            controls,
            panel: Panel::new(gpu),
            frames_left: frames,
            screen: None,
            #[cfg(not(target_arch = "wasm32"))]
            dropped: Vec::new(),
            host,
        }
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), ViewerError> {
        let attributes = self.host.attributes().with_title("Jostle");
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
        #[cfg(not(target_arch = "wasm32"))]
        let turn = surface.is_stale().then(|| controls.simulation.hold());
        let Some(image) = surface.next_image()? else { return Ok(()) };
        #[cfg(not(target_arch = "wasm32"))]
        drop(turn);
        controls.refresh(image.texture.width() as f32 / image.texture.height() as f32);
        if std::mem::take(&mut controls.wants_screenshot) {
            self.panel.notice =
                self.host.keep_screenshot(screenshot(gpu, controls, [image.texture.width(), image.texture.height()]));
        }
        gpu.guarded(|| {
            let mut encoder = interop::device(gpu).create_command_encoder(&Default::default());
            let view = wgpu::TextureViewDescriptor { format: Some(surface.format()), ..Default::default() };
            let target = image.texture.create_view(&view);
            renderer.draw(&mut encoder, &target, &controls.camera, controls.style, &controls.moment.drawable);
            let uploads = interface.draw(gpu, window, &mut encoder, &target, |ui| self.panel.show(ui, controls));
            interop::queue(gpu).submit(uploads.into_iter().chain([encoder.finish()]));
            interop::queue(gpu).present(image);
        })?;
        self.panel.frame_time = (3 * self.panel.frame_time + start.elapsed()) / 4;
        window.set_title(&title(controls));
        if std::mem::take(&mut self.panel.is_left) {
            self.host.pass_focus_on();
        }
        if let Some(left) = &mut self.frames_left {
            *left = left.saturating_sub(1);
            self.controls.wants_to_close |= *left == 0;
            window.request_redraw();
        }
        Ok(())
    }

    fn settle(&mut self, events: &ActiveEventLoop, outcome: Result<(), ViewerError>) {
        if outcome.is_err() || self.controls.wants_to_close {
            outcome.unwrap_or_else(|error| self.host.fail(error));
            events.exit();
        }
    }
}

impl<H: Host> ApplicationHandler<Signal> for Viewer<H> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = if self.screen.is_none() { self.open(events) } else { Ok(()) };
        self.settle(events, outcome);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::NewMoment => {}
            #[cfg(target_arch = "wasm32")]
            Signal::Key(letter) => self.controls.act(letter),
            #[cfg(target_arch = "wasm32")]
            Signal::Tap(letter) => self.controls.tap = letter,
            #[cfg(target_arch = "wasm32")]
            Signal::Magnify(factor) => self.controls.camera.magnify(factor),
        }
        self.screen.iter().for_each(|screen| screen.window.request_redraw());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Screen { window, interface, .. }) = &mut self.screen else { return };
        #[cfg(not(target_arch = "wasm32"))]
        if let WindowEvent::DroppedFile(path) = event {
            return self.dropped.push(path);
        }
        let outcome = if event == WindowEvent::RedrawRequested {
            self.draw()
        } else {
            let size = glam::Vec2::from(<[f32; 2]>::from(window.inner_size()));
            self.controls.react(&event, size, interface.takes(window, &event));
            // On a slow adapter, a frame for each move of an idle pointer would leave no time for steps.
            let is_idle =
                matches!(event, WindowEvent::CursorMoved { position, .. } if interface.ignores_pointer(position));
            if !is_idle || self.controls.is_dragging() {
                window.request_redraw();
            }
            Ok(())
        };
        self.settle(events, outcome);
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        use super::moment::Command;
        if !self.dropped.is_empty() {
            self.controls.simulation.send(match super::dropped::source_among(&std::mem::take(&mut self.dropped)) {
                Ok(source) => Command::Load(source, self.controls.moment.is_reference),
                Err(error) => Command::Complain(Some(error.to_string())),
            });
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        self.screen = None;
    }
}

fn title(Controls { moment, is_paused, .. }: &Controls) -> String {
    let state = if *is_paused { "paused" } else { "running" };
    let held = moment.hand.held.map_or(String::new(), |body| format!(", holding body {}", body.slot()));
    let problem = moment.problem.as_ref().map_or(String::new(), |(problem, _)| format!(": {problem}"));
    format!(
        "Jostle: {}, {} bodies, step {}, {state}{held}{problem}",
        moment.source.name(),
        moment.figures.bodies,
        moment.steps
    )
}

/// The view, without the panel.
fn screenshot(gpu: &Gpu, controls: &Controls, size: [u32; 2]) -> impl Future<Output = crate::Result<Picture>> + use<> {
    let (painter, style, camera, drawable) =
        (Painter::new(gpu, size), controls.style, controls.camera, controls.moment.drawable.clone());
    async move {
        let mut painter = painter?;
        painter.style = style;
        painter.paint_drawable(&drawable, &camera).await
    }
}
