//! The window's images, through resizing, minimising and loss.

use std::sync::Arc;

use winit::window::Window;

use super::ViewerError;
use crate::interop::wgpu;
use crate::{Gpu, interop};

#[derive(Debug)]
pub struct Surface {
    gpu: Gpu,
    /// Comes first, to be dropped before its window.
    surface: wgpu::Surface<'static>,
    window: Arc<Window>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

fn failure(cause: impl std::fmt::Display) -> ViewerError {
    ViewerError::Window(cause.to_string())
}

/// winit names an X11 window in Xlib's terms, and some drivers, such as Chromium's SwiftShader, take only XCB's.
#[cfg(target_os = "linux")]
fn through_xcb(instance: &wgpu::Instance, window: &Window) -> Option<wgpu::Surface<'static>> {
    use wgpu::rwh::{
        HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle, XcbDisplayHandle, XcbWindowHandle,
    };
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(handle)) =
        (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw())
    else {
        return None;
    };
    let library = x11_dl::xlib_xcb::Xlib_xcb::open().ok()?;
    // SAFETY: the display is open for as long as its window is.
    let connection = unsafe { (library.XGetXCBConnection)(display.display?.as_ptr().cast()) };
    let target = wgpu::SurfaceTargetUnsafe::RawHandle {
        raw_display_handle: Some(XcbDisplayHandle::new(std::ptr::NonNull::new(connection), display.screen).into()),
        raw_window_handle: XcbWindowHandle::new(u32::try_from(handle.window).ok()?.try_into().ok()?).into(),
    };
    // SAFETY: `Surface` keeps the window until the surface is gone.
    unsafe { instance.create_surface_unsafe(target) }.ok()
}

impl Surface {
    pub fn new(gpu: &Gpu, window: Arc<Window>) -> Result<Self, ViewerError> {
        let (instance, adapter) = interop::origin(gpu).ok_or_else(|| failure("the device was not opened by Jostle"))?;
        let surface = instance.create_surface(Arc::clone(&window));
        #[cfg(target_os = "linux")]
        let surface = surface.or_else(|error| through_xcb(instance, &window).ok_or(error));
        let surface = surface.map_err(failure)?;
        let unfit = || failure(format_args!("{} cannot show on this display; try another adapter", gpu.info().name));
        let mut configuration = surface.get_default_config(adapter, 1, 1).ok_or_else(unfit)?;
        let formats = surface.get_capabilities(adapter).formats;
        // A canvas has no sRGB format, but can be seen through one.
        let viewable = formats.iter().copied().find(|format| format.add_srgb_suffix().is_srgb());
        configuration.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).or(viewable).ok_or_else(unfit)?;
        configuration
            .view_formats
            .extend(Some(configuration.format.add_srgb_suffix()).filter(|&view| view != configuration.format));
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { gpu: gpu.clone(), window, surface, configuration, is_configured: false })
    }

    /// That which its images are to be viewed in.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format.add_srgb_suffix()
    }

    /// Whether `next_image` would configure the surface, for which the queue must be idle.
    pub fn is_stale(&self) -> bool {
        !self.is_configured || self.size() != [self.configuration.width, self.configuration.height]
    }

    fn size(&self) -> [u32; 2] {
        let most = interop::device(&self.gpu).limits().max_texture_dimension_2d;
        <[u32; 2]>::from(self.window.inner_size()).map(|pixels| pixels.min(most))
    }

    /// `None` while there is nothing to draw on.
    pub fn next_image(&mut self) -> Result<Option<wgpu::SurfaceTexture>, ViewerError> {
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
        if self.size().contains(&0) {
            return Ok(None);
        }
        if self.is_stale() {
            [self.configuration.width, self.configuration.height] = self.size();
            self.gpu.guarded(|| self.surface.configure(interop::device(&self.gpu), &self.configuration))?;
            self.is_configured = true;
        }
        match self.gpu.guarded(|| self.surface.get_current_texture())? {
            Success(image) | Suboptimal(image) => return Ok(Some(image)),
            Occluded => return Ok(None),
            Timeout => {}
            Outdated => self.is_configured = false,
            Lost if self.gpu.is_alive() => *self = Self::new(&self.gpu, Arc::clone(&self.window))?,
            Lost => return Err(crate::Error::DeviceLost.into()),
            Validation => return Err(failure("the surface gave no image")),
        }
        self.window.request_redraw();
        Ok(None)
    }
}
