//! The viewer in a browser's canvas.

use std::rc::Rc;

use web_sys::HtmlCanvasElement;
use winit::event_loop::EventLoopProxy;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::controls::Controls;
use super::player::{Command, Player};
use super::simulation::{Export, Simulation, Word};
use super::window::{Host, Signal, Viewer, event_loop};
use super::{Picture, Source, ViewerError};
use crate::{Gpu, Result};

/// How a [`Page`] stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PageStatus {
    /// The name of the built-in scene, or of the file.
    pub scene: String,
    /// Whether the scene is built in.
    pub is_built_in: bool,
    /// The number of bodies that a built-in scene was made for, if it can be scaled.
    pub size: Option<usize>,
    /// All that are in the world.
    pub bodies: usize,
    /// Those taken so far.
    pub steps: u64,
    /// Whether the user has paused it.
    pub is_paused: bool,
    /// Whether another scene is being read.
    pub is_loading: bool,
    /// While kernels are compiled: the number done, and the number in all.
    pub compiling: Option<[usize; 2]>,
    /// What went wrong last.
    pub problem: Option<String>,
    /// Whether the scene has stopped for that.
    pub has_stopped: bool,
    /// The [scene's warnings](crate::scene::Scene::warnings).
    pub warnings: Vec<String>,
}

/// What a [`Page`] tells its owner.
#[derive(Debug)]
#[non_exhaustive]
pub enum PageEvent {
    /// After each step or change.
    Status(PageStatus),
    /// The user asked for a screenshot.
    Screenshot(Picture),
    /// Nothing more can be drawn.
    Failed(ViewerError),
}

/// The viewer, playing in a canvas. It stands still while its tab is hidden.
#[derive(Debug)]
pub struct Page {
    simulation: Simulation,
    proxy: EventLoopProxy<Signal>,
}

struct Canvas {
    canvas: HtmlCanvasElement,
    listen: Rc<dyn Fn(PageEvent)>,
}

impl Page {
    /// Starts a scene, and returns at once. The page's styles set the canvas's size. Only one can be opened in a page,
    /// but after an error in the scene it may be tried again.
    pub fn open(
        gpu: &Gpu,
        canvas: HtmlCanvasElement,
        source: Source,
        listen: impl Fn(PageEvent) + 'static,
    ) -> Result<Self, ViewerError> {
        let (player, events) = (Player::new(gpu, source, false)?, event_loop()?);
        let (host, is_software) = (Canvas { canvas, listen: Rc::new(listen) }, gpu.info().is_software);
        let (listen, proxy) = (Rc::clone(&host.listen), events.create_proxy());
        let simulation = Simulation::start(player, move |word| {
            listen(PageEvent::Status(status(&word, is_software)));
            let _ = proxy.send_event(Signal::NewMoment);
        });
        let page = Self { simulation: simulation.clone(), proxy: events.create_proxy() };
        events.spawn_app(Viewer::new(gpu, Controls::new(simulation, false), None, host));
        Ok(page)
    }

    /// Plays another scene. If that cannot be read, the present one stays, and the status has the problem.
    pub fn load(&self, source: Source) {
        self.simulation.send(Command::Load(source, false));
    }

    /// Does what the key of this letter does, such as `' '` to pause and `'h'` to hide the panel.
    pub fn press(&self, letter: char) {
        let _ = self.proxy.send_event(Signal::Key(letter));
    }

    /// The present states, [as CSV](crate::export::write_csv).
    pub async fn states(&self) -> Result<Vec<u8>> {
        self.simulation.export(Export::States).await
    }

    /// The run, [as it would be saved](crate::scene::Run::to_bytes).
    pub async fn saved_world(&self) -> Result<Vec<u8>> {
        self.simulation.export(Export::SavedWorld).await
    }
}

fn status(&Word { moment, is_paused, compiling }: &Word<'_>, is_software: bool) -> PageStatus {
    let usual = if let Source::BuiltIn(scene, _) = moment.source { scene.bodies_to_watch(is_software) } else { None };
    PageStatus {
        scene: moment.source.name(),
        is_built_in: moment.source.file().is_none(),
        size: moment.source.bodies().or(usual),
        bodies: moment.figures.bodies,
        steps: moment.steps,
        is_paused,
        is_loading: moment.is_loading,
        compiling,
        problem: moment.problem.as_ref().map(|problem| problem.0.clone()),
        has_stopped: moment.problem.as_ref().is_some_and(|problem| problem.1),
        warnings: moment.warnings.clone(),
    }
}

impl Host for Canvas {
    fn attributes(&self) -> WindowAttributes {
        // The browser keeps its own keys, such as those that reload.
        Window::default_attributes().with_canvas(Some(self.canvas.clone())).with_prevent_default(false)
    }

    fn keep_screenshot(&self, picture: impl Future<Output = Result<Picture>> + 'static) -> Option<String> {
        let listen = Rc::clone(&self.listen);
        wasm_bindgen_futures::spawn_local(async move {
            listen(picture.await.map_or_else(|error| PageEvent::Failed(error.into()), PageEvent::Screenshot));
        });
        None
    }

    fn fail(&mut self, error: ViewerError) {
        (self.listen)(PageEvent::Failed(error));
    }
}
