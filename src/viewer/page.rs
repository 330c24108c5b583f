//! The viewer in a browser's canvas.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use web_sys::HtmlCanvasElement;
use winit::event_loop::EventLoopProxy;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::controls::Controls;
use super::dropped::Tray;
use super::gauge::Gauge;
use super::moment::Command;
use super::player::Player;
use super::simulation::{Export, Simulation, Word};
use super::window::{Host, Signal, Viewer, event_loop};
use super::{Picture, Source, ViewerError};
use crate::scene::SceneError;
use crate::scene::format::files::Files;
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
    /// Whether it has wheels, which the keys I, J, K and L drive.
    pub can_drive: bool,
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
    /// Tab has gone past the panel's end. A page that keeps Tab in the canvas should now move the focus on.
    PanelLeft,
    /// Nothing more can be drawn.
    Failed(ViewerError),
}

/// The viewer, playing in a canvas. It stands still while its tab is hidden.
#[derive(Debug)]
pub struct Page {
    simulation: Simulation,
    proxy: EventLoopProxy<Signal>,
    tray: RefCell<Tray>,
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
        let (player, events) = (Player::new(gpu, source, false, Gauge::default())?, event_loop()?);
        let host = Canvas { canvas, listen: Rc::new(listen) };
        let (listen, proxy) = (Rc::clone(&host.listen), events.create_proxy());
        let simulation = Simulation::start(player, move |word| {
            listen(PageEvent::Status(status(&word)));
            let _ = proxy.send_event(Signal::NewMoment);
        });
        let page = Self { simulation: simulation.clone(), proxy: events.create_proxy(), tray: RefCell::default() };
        events.spawn_app(Viewer::new(gpu, Controls::new(simulation, false), None, host));
        Ok(page)
    }

    /// Plays another scene. If that cannot be read, the present one stays, and the status has the problem.
    pub fn load(&self, source: Source) {
        self.simulation.send(Command::Load(source, false));
    }

    /// Plays the scene, model or saved world among these files, or else plays the last again if it names one of them. It
    /// gives the files of earlier calls that a new scene or model uses. After an error, the run goes on.
    pub fn drop_files(&self, files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Result<Vec<PathBuf>, SceneError> {
        let in_memory = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        let (source, earlier) = self.tray.borrow_mut().take(Files { in_memory, ..Files::default() })?;
        self.load(source);
        Ok(earlier)
    }

    /// What [`drop_files`](Self::drop_files) was last to play.
    pub fn last_dropped(&self) -> Option<Source> {
        self.tray.borrow().last()
    }

    /// Takes the problem out of the status, unless the scene has stopped for it.
    pub fn dismiss(&self) {
        self.simulation.send(Command::Complain(None));
    }

    /// Has a tap do what the key of this letter does. At first that is `'t'`.
    pub fn set_tap(&self, letter: char) {
        let _ = self.proxy.send_event(Signal::Tap(letter));
    }

    /// Zooms in by this factor.
    pub fn magnify(&self, factor: f32) {
        let _ = self.proxy.send_event(Signal::Magnify(factor));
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

fn status(&Word { moment, is_paused, compiling }: &Word<'_>) -> PageStatus {
    PageStatus {
        scene: moment.source.name(),
        is_built_in: moment.source.file().is_none(),
        size: moment.size,
        can_drive: moment.travel.is_some(),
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

    fn pass_focus_on(&self) {
        (self.listen)(PageEvent::PanelLeft);
    }

    fn fail(&mut self, error: ViewerError) {
        (self.listen)(PageEvent::Failed(error));
    }
}
