//! What the keys and the mouse do.

use glam::Vec2;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::camera::Camera;
use super::simulation::{Command, Simulation};

#[derive(Debug)]
pub struct Controls {
    pub camera: Camera,
    pub is_paused: bool,
    pub wants_to_close: bool,
    /// In heights of the window, from its top left corner.
    pointer: Vec2,
    held: Option<MouseButton>,
}

impl Controls {
    pub fn new(camera: Camera, is_paused: bool) -> Self {
        Self { camera, is_paused, wants_to_close: false, pointer: Vec2::ZERO, held: None }
    }

    /// `height` is the window's, in pixels.
    pub fn react(&mut self, event: &WindowEvent, height: f32, simulation: &Simulation) {
        match event {
            WindowEvent::CloseRequested => self.wants_to_close = true,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state == ElementState::Pressed => {
                self.press(&event.logical_key, simulation);
            }
            WindowEvent::MouseInput { state, button, .. } => self.held = state.is_pressed().then_some(*button),
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32) / height;
                match self.held {
                    Some(MouseButton::Left) => self.camera.orbit(3.0 * (pointer - self.pointer)),
                    Some(_) => self.camera.pan(pointer - self.pointer),
                    None => {}
                }
                self.pointer = pointer;
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.camera.zoom(*lines),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.camera.zoom(pixels.y as f32 / 50.0);
            }
            _ => {}
        }
    }

    fn press(&mut self, key: &Key, simulation: &Simulation) {
        match key.as_ref() {
            Key::Named(NamedKey::Escape) => self.wants_to_close = true,
            Key::Named(NamedKey::Space) => self.pause(!self.is_paused, simulation),
            Key::Character("n" | "N") => {
                self.pause(true, simulation);
                simulation.send(Command::Step);
            }
            Key::Character("r" | "R") => simulation.send(Command::Reset),
            _ => {}
        }
    }

    fn pause(&mut self, is_paused: bool, simulation: &Simulation) {
        self.is_paused = is_paused;
        simulation.send(Command::Pause(is_paused));
    }
}
