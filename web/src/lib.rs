//! What `web/page` calls: thin wrappers of Jostle's public API.

#![cfg(target_arch = "wasm32")]

mod self_test;

use std::time::Duration;

use jostle::scene::{BuiltIn, Reader};
use jostle::viewer::{Page, PageEvent, PageStatus, Source};
use jostle::{Gpu, GpuOptions};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use web_sys::js_sys::Date;

#[wasm_bindgen(typescript_custom_section)]
const LISTENER: &str = "export interface Listener {
    status(status: Status): void;
    screenshot(png: Uint8Array<ArrayBuffer>): void;
    failed(cause: string): void;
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
            is_loading,
            compiled,
            problem,
            has_stopped,
            warnings: status.warnings.join("\n"),
        }
    }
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
        scene: &str,
        bodies: Option<usize>,
        listener: Listener,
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
            _ => {}
        };
        let page = Page::open(&self.0, canvas, Source::BuiltIn(BuiltIn::named(scene)?, bodies), listen)?;
        jostle::interop::device(&self.0)
            .set_device_lost_callback(move |_, _| mourner.failed(jostle::Error::DeviceLost.to_string()));
        Ok(Viewer { page, files: Default::default() })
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
    files: std::cell::RefCell<Reader>,
}

#[wasm_bindgen]
impl Viewer {
    /// It stays for later scenes, until another of its name comes.
    pub fn add_file(&self, path: &str, bytes: Vec<u8>) {
        let files = self.files.take().with_file(path, bytes);
        *self.files.borrow_mut() = files;
    }

    pub fn play_file(&self, path: &str) {
        self.page.load(Source::Read(path.into(), self.files.borrow().clone().into()));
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
