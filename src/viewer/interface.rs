//! Joins egui to the window and the device.

use winit::dpi::PhysicalPosition;
use winit::event::WindowEvent;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::swipes::{Intent, Swipes};
use crate::interop::wgpu;
use crate::{Gpu, interop};

pub struct Interface {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    swipes: Swipes,
}

/// One font, as a page fetches all that are linked in.
fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::empty();
    fonts.font_data.insert("text".into(), egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
    fonts.families.values_mut().for_each(|family| family.push("text".into()));
    fonts
}

impl Interface {
    pub fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_fonts(fonts());
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
            // One that floats shows only under a pointer, and so hides that there is more.
            style.spacing.scroll =
                egui::style::ScrollStyle { foreground_color: true, ..egui::style::ScrollStyle::solid() };
            (style.spacing.slider_width, style.interaction.selectable_labels, style.animation_time) =
                (90.0, false, 0.0);
        });
        let state = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        Self {
            state,
            swipes: Swipes::default(),
            renderer: egui_wgpu::Renderer::new(interop::device(gpu), format, Default::default()),
        }
    }

    fn is_at(&self, pixel: PhysicalPosition<f64>) -> bool {
        let context = self.state.egui_ctx();
        let place = egui::pos2(pixel.x as f32, pixel.y as f32) / context.pixels_per_point();
        egui::Popup::is_any_open(context)
            || context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// Whether the panel would look the same with the pointer moved to there.
    pub fn ignores_pointer(&self, pixel: PhysicalPosition<f64>) -> bool {
        let context = self.state.egui_ctx();
        !(self.is_at(pixel) || context.is_pointer_over_egui() || context.egui_is_using_pointer())
    }

    /// Whether the panel has a use for the event.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::Touch(touch) => {
                // A finger does not hover first, so egui cannot yet know what it is on.
                let is_on_panel = self.is_at(touch.location);
                let intents = self.swipes.follow(*touch, is_on_panel, window.scale_factor() as f32);
                intents.into_iter().for_each(|intent| self.follow(window, intent));
                is_on_panel
            }
            WindowEvent::KeyboardInput { event: key, .. } if !self.wants_key(&key.logical_key) => {
                // egui must hear that a key which it took has come up.
                _ = (!key.state.is_pressed()).then(|| self.state.on_window_event(window, event));
                false
            }
            _ => {
                self.state.on_window_event(window, event).consumed || matches!(event, WindowEvent::KeyboardInput { .. })
            }
        }
    }

    /// Unless a number is being typed, the letters and the space bar are the viewer's, wherever the focus is. Escape
    /// closes an open list, or leaves the panel, and only then closes the window.
    fn wants_key(&self, key: &Key) -> bool {
        let context = self.state.egui_ctx();
        match key {
            _ if context.text_edit_focused() => true,
            Key::Named(NamedKey::Tab) => true,
            Key::Named(NamedKey::Space) | Key::Character(_) => false,
            _ => context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context),
        }
    }

    fn follow(&mut self, window: &Window, intent: Intent) {
        let scale = self.state.egui_ctx().pixels_per_point();
        match intent {
            Intent::Touch(touch) => _ = self.state.on_window_event(window, &WindowEvent::Touch(touch)),
            Intent::Scroll(place, way) => self.state.egui_input_mut().events.extend([
                egui::Event::PointerMoved(egui::pos2(place.x, place.y) / scale),
                egui::Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Point,
                    delta: egui::vec2(0.0, way.y / scale),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Trackpad,
                    modifiers: egui::Modifiers::NONE,
                },
            ]),
        }
    }

    /// Draws over what is in `target`. Gives the commands that must be submitted before the encoder's.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        window: &Window,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        contents: impl FnMut(&mut egui::Ui),
    ) -> Vec<wgpu::CommandBuffer> {
        let (device, queue, context) = (interop::device(gpu), interop::queue(gpu), self.state.egui_ctx().clone());
        let mut output = context.run_ui(self.state.take_egui_input(window), contents);
        self.state.handle_platform_output(window, output.platform_output);
        if output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero()) {
            window.request_redraw();
        }
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: output.pixels_per_point,
        };
        let uploads = self.renderer.update_buffers(device, queue, encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        uploads
    }
}
