//! What the keys and the mouse do.

use std::time::{Duration, Instant};

use glam::Vec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::Source;
use super::camera::Camera;
use super::hands::Aim;
use super::player::{Command, Moment};
use super::simulation::Simulation;
use super::style::{Colouring, Style};
use crate::scene::BuiltIn;

pub const KEYS: [(&str, &str); 15] = [
    ("drag", "a body, or orbit"),
    ("right drag", "orbit"),
    ("shift drag", "pan"),
    ("wheel", "zoom"),
    ("T", "throw a ball"),
    ("B", "blast"),
    ("space", "pause"),
    ("N", "next step"),
    ("S", "slow motion"),
    ("R", "reset"),
    ("F", "fit"),
    ("C, O", "colours, contacts"),
    ("arrows", "scene"),
    ("P", "screenshot"),
    ("H", "hide"),
];

/// A drag waits this long to hear whether it has hold of a body, and then orbits.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    None,
    Orbit,
    Pan,
    /// Since this time.
    Grab(Instant),
}

#[derive(Debug)]
pub struct Controls {
    pub simulation: Simulation,
    pub moment: Moment,
    pub camera: Camera,
    pub style: Style,
    pub is_paused: bool,
    pub is_slow: bool,
    pub shows_panel: bool,
    pub wants_screenshot: bool,
    pub wants_to_close: bool,
    /// In heights of the window, from its centre: where the pointer is, and where it was last acted on.
    pointer: Vec2,
    followed: Vec2,
    gesture: Gesture,
    grabs: u64,
    is_shifted: bool,
}

impl Controls {
    pub fn new(simulation: Simulation, is_paused: bool) -> Self {
        let moment = simulation.latest();
        Self {
            camera: moment.camera.0,
            simulation,
            moment,
            style: Style::default(),
            is_paused,
            is_slow: false,
            shows_panel: true,
            wants_screenshot: false,
            wants_to_close: false,
            pointer: Vec2::ZERO,
            followed: Vec2::ZERO,
            gesture: Gesture::None,
            grabs: 0,
            is_shifted: false,
        }
    }

    /// Takes in the simulation's latest moment.
    pub fn refresh(&mut self) {
        let earlier = std::mem::replace(&mut self.moment, self.simulation.latest());
        if earlier.camera.1 != self.moment.camera.1 {
            self.camera = self.moment.camera.0;
        }
        self.follow_pointer();
    }

    fn aim(&self) -> Aim {
        Aim { eye: self.camera.eye(), direction: self.camera.direction(self.pointer), distance: self.camera.distance }
    }

    fn follow_pointer(&mut self) {
        let (shift, (held, grabs)) = (self.pointer - self.followed, self.moment.held);
        match self.gesture {
            _ if shift == Vec2::ZERO => {}
            Gesture::Grab(since) if grabs != self.grabs && since.elapsed() < PATIENCE => return,
            Gesture::Grab(_) if grabs == self.grabs && held.is_some() => {
                self.simulation.send(Command::Drag(self.aim()))
            }
            Gesture::Grab(_) | Gesture::Orbit => self.camera.orbit(3.0 * shift),
            Gesture::Pan => self.camera.pan(shift),
            Gesture::None => {}
        }
        self.followed = self.pointer;
    }

    /// `size` is the window's, in pixels. `is_taken` says that the panel has a use for the event.
    pub fn react(&mut self, event: &WindowEvent, size: Vec2, is_taken: bool) {
        match event {
            WindowEvent::CloseRequested => self.wants_to_close = true,
            WindowEvent::ModifiersChanged(modifiers) => self.is_shifted = modifiers.state().shift_key(),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = (Vec2::new(position.x as f32, position.y as f32) - 0.5 * size) / size.y.max(1.0);
                self.follow_pointer();
            }
            WindowEvent::MouseInput { state: winit::event::ElementState::Released, .. }
            | WindowEvent::Focused(false) => {
                if let Gesture::Grab(_) = std::mem::replace(&mut self.gesture, Gesture::None) {
                    // A quick drag may end before word comes that it has hold of a body.
                    [Command::Drag(self.aim()), Command::Release]
                        .into_iter()
                        .for_each(|command| self.simulation.send(command));
                }
            }
            _ if is_taken => {}
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                self.press(&event.logical_key)
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if !self.is_shifted => {
                (self.gesture, self.grabs) = (Gesture::Grab(Instant::now()), self.grabs + 1);
                self.simulation.send(Command::Grab(self.aim()));
            }
            WindowEvent::MouseInput { button, .. } => {
                self.gesture =
                    if *button == MouseButton::Right && !self.is_shifted { Gesture::Orbit } else { Gesture::Pan };
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.camera.zoom(*lines),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.camera.zoom(pixels.y as f32 / 50.0)
            }
            _ => {}
        }
    }

    fn press(&mut self, key: &Key) {
        match key {
            Key::Named(NamedKey::Escape) => self.wants_to_close = true,
            Key::Named(NamedKey::Space) => self.act(' '),
            Key::Named(NamedKey::ArrowRight) => self.turn_to_scene(1),
            Key::Named(NamedKey::ArrowLeft) => self.turn_to_scene(BuiltIn::all().len() - 1),
            Key::Character(text) => text.to_lowercase().chars().take(1).for_each(|letter| self.act(letter)),
            _ => {}
        }
    }

    /// Does what the key of this letter does.
    pub fn act(&mut self, letter: char) {
        let toggled = |flag: &mut bool| {
            *flag = !*flag;
            *flag
        };
        let command = match letter {
            ' ' => Command::Pause(toggled(&mut self.is_paused)),
            'n' => {
                self.is_paused = true;
                self.simulation.send(Command::Pause(true));
                Command::Step
            }
            's' => Command::Pace(if toggled(&mut self.is_slow) { 0.2 } else { 1.0 }),
            'o' => Command::ShowContacts(toggled(&mut self.style.shows_contacts)),
            'r' => Command::Reset,
            'f' => Command::Fit,
            't' => Command::Throw(self.aim()),
            'b' => Command::Blast(self.aim()),
            'c' => {
                return self.style.colouring =
                    Colouring::ALL[(self.style.colouring as usize + 1) % Colouring::ALL.len()];
            }
            'h' => return self.shows_panel = !self.shows_panel,
            'p' => return self.wants_screenshot = true,
            _ => return,
        };
        self.simulation.send(command);
    }

    fn turn_to_scene(&mut self, by: usize) {
        let all = BuiltIn::all();
        let present = all.iter().position(|scene| scene.name() == self.moment.source.name());
        let next = all[present.map_or(0, |index| (index + by) % all.len())];
        self.simulation.send(Command::Load(Source::BuiltIn(next, None), self.moment.is_reference));
    }
}
