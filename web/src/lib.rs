//! What `web/page` calls: thin wrappers of Jostle's public API.

#![cfg(target_arch = "wasm32")]

mod self_test;

use std::time::Duration;

use jostle::scene::BuiltIn;
use jostle::viewer::{Page, PageEvent, PageStatus, Source, parse_bodies};
use jostle::{Gpu, GpuOptions};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use web_sys::js_sys::{Date, Uint8Array};

#[wasm_bindgen(typescript_custom_section)]
const LISTENER: &str = "export interface Listener {
    status(status: Status): void;
    screenshot(png: Uint8Array<ArrayBuffer>): void;
    failed(cause: string): void;
    panelLeft(): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Listener")]
    #[derive(Clone)]
    pub type Listener;
    #[wasm_bindgen(method)]
    fn status(this: &Listener, status: Status);
    #[wasm_bindgen(method)]
    fn screenshot(this: &Listener, png: Vec<u8>);
    #[wasm_bindgen(method)]
    fn failed(this: &Listener, cause: String);
    #[wasm_bindgen(method, js_name = panelLeft)]
    fn panel_left(this: &Listener);

    #[wasm_bindgen(typescript_type = "(task: string, share: number) => void")]
    pub type Progress;
    #[wasm_bindgen(method, js_name = call)]
    fn tell(this: &Progress, receiver: JsValue, task: &str, share: f64);
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// As `PageStatus`. Whoever is given one frees it.
#[wasm_bindgen(getter_with_clone)]
pub struct Status {
    pub scene: String,
    pub is_built_in: bool,
    pub size: Option<usize>,
    pub bodies: usize,
    pub steps: f64,
    pub is_paused: bool,
    pub can_drive: bool,
    pub is_loading: bool,
    /// The share of the kernels that are compiled, while that goes on.
    pub compiled: Option<f64>,
    pub problem: Option<String>,
    pub has_stopped: bool,
    /// One on each line.
    pub warnings: String,
}

impl From<PageStatus> for Status {
    fn from(status: PageStatus) -> Self {
        let PageStatus { scene, is_built_in, size, bodies, is_paused, is_loading, problem, has_stopped, .. } = status;
        let (steps, compiled) = (status.steps as f64, status.compiling.map(|[done, all]| done as f64 / all as f64));
        Self {
            scene,
            is_built_in,
            size,
            bodies,
            steps,
            is_paused,
            can_drive: status.can_drive,
            is_loading,
            compiled,
            problem,
            has_stopped,
            warnings: status.warnings.join("\n"),
        }
    }
}

/// With no name it is the opening scene. `bodies` is as the user typed it.
fn built_in(gpu: &Gpu, name: Option<String>, bodies: Option<String>) -> Result<Source, JsError> {
    let scene = name.map_or(Ok(BuiltIn::all()[0]), |name| BuiltIn::named(&name))?;
    Ok(Source::BuiltIn(scene, bodies.map(|text| parse_bodies(&text, gpu)).transpose()?))
}

#[wasm_bindgen]
pub struct Device(Gpu);

#[wasm_bindgen]
impl Device {
    pub async fn request() -> Result<Device, JsError> {
        Ok(Self(Gpu::request(&GpuOptions::default()).await?))
    }

    /// Plays a built-in scene in the canvas.
    pub fn show(
        &self,
        canvas: HtmlCanvasElement,
        listener: Listener,
        scene: Option<String>,
        bodies: Option<String>,
    ) -> Result<Viewer, JsError> {
        let mourner = listener.clone();
        let listen = move |event: PageEvent| match event {
            PageEvent::Status(status) => listener.status(status.into()),
            PageEvent::Screenshot(picture) => {
                let mut png = Vec::new();
                picture
                    .write_png(&mut png)
                    .map_or_else(|error| listener.failed(error.to_string()), |()| listener.screenshot(png));
            }
            PageEvent::Failed(error) => listener.failed(error.to_string()),
            PageEvent::PanelLeft => listener.panel_left(),
            _ => {}
        };
        let page = Page::open(&self.0, canvas, built_in(&self.0, scene, bodies)?, listen)?;
        jostle::interop::device(&self.0)
            .set_device_lost_callback(move |_, _| mourner.failed(jostle::Error::DeviceLost.to_string()));
        Ok(Viewer { page, gpu: self.0.clone() })
    }

    /// The JSON of `jostle bench --report`, with so many seconds for the timing.
    pub async fn report(&self, seconds: u32, progress: Progress) -> Result<String, JsError> {
        let tell = |task: &str, share: f64| progress.tell(JsValue::UNDEFINED, task, share);
        Ok(jostle::bench::report(&self.0, Duration::from_secs(seconds.into()), tell).await?)
    }

    /// The ms that each of `steps` of a built-in scene takes after `warmup`, timed as by `jostle bench`.
    pub async fn time_steps(
        &self,
        scene: &str,
        bodies: Option<usize>,
        warmup: u32,
        steps: u32,
    ) -> Result<f64, JsError> {
        let mut scene = BuiltIn::named(scene)?.build(bodies)?;
        scene.settings = scene.settings.with_sleep(false);
        let mut run = scene.start(Some(&self.0))?;
        run.world.prepare_async(|_, _| ()).await?;
        run.advance_async(warmup.into()).await?;
        run.world.wait_async().await?;
        let start = Date::now();
        run.advance_async(steps.into()).await?;
        run.world.wait_async().await?;
        Ok((Date::now() - start) / f64::from(steps))
    }

    /// What the library got wrong when it was used as a program in a browser would use it.
    pub async fn test_library(&self) -> Result<Vec<String>, JsError> {
        Ok(self_test::failures(&self.0).await?)
    }
}

#[wasm_bindgen]
pub struct Viewer {
    page: Page,
    gpu: Gpu,
}

#[wasm_bindgen]
impl Viewer {
    pub fn play(&self, scene: Option<String>, bodies: Option<String>) -> Result<(), JsError> {
        built_in(&self.gpu, scene, bodies).map(|source| self.page.load(source))
    }

    /// Gives the files of earlier drops that are used with these.
    pub fn drop_files(&self, paths: Vec<String>, contents: Vec<Uint8Array>) -> Result<Vec<String>, JsError> {
        let files = paths.into_iter().zip(contents).map(|(path, bytes)| (path.into(), bytes.to_vec()));
        Ok(self.page.drop_files(files)?.iter().map(|path| path.display().to_string()).collect())
    }

    /// False if there is none.
    pub fn play_last_dropped(&self) -> bool {
        self.page.last_dropped().map(|source| self.page.load(source)).is_some()
    }

    pub fn dismiss(&self) {
        self.page.dismiss();
    }

    pub fn set_tap(&self, letter: char) {
        self.page.set_tap(letter);
    }

    pub fn magnify(&self, factor: f32) {
        self.page.magnify(factor);
    }

    pub fn press(&self, letter: char) {
        self.page.press(letter);
    }

    pub async fn states(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.page.states().await?)
    }

    pub async fn saved_world(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.page.saved_world().await?)
    }
}
