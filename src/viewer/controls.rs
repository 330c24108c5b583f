//! What the keys, the mouse and fingers do.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::camera::Camera;
use super::driver::Pedals;
use super::fingers::{Fingers, Stroke};
use super::hands::Aim;
use super::moment::{Command, Moment};
use super::simulation::Simulation;
use super::style::{Colouring, Style};
use crate::platform::waiting::IN_BROWSER;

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

/// Forwards, back, left and right.
const DRIVING_KEYS: [&str; 4] = ["i", "k", "j", "l"];
/// For a drag of the window's height, rad.
const ORBIT: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    None,
    Orbit,
    Pan,
    /// It drags a body, or orbits, once word comes whether it has caught one.
    Grab,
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
    /// The number of the last that the camera was sent to.
    viewpoint: Option<u64>,
    /// In heights of the window, from its centre: where the pointer is, and where it was last acted on.
    pointer: Vec2,
    followed: Vec2,
    gesture: Gesture,
    grabs: u64,
    /// The way of a drag that ended before that word came.
    unanswered: Option<Vec2>,
    /// The letter of the key that a tap stands for.
    pub tap: char,
    is_shifted: bool,
    /// Whether a key is meant for the browser or the system.
    is_commanding: bool,
    fingers: Fingers,
    /// Which of `DRIVING_KEYS` are down.
    driving: [bool; 4],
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
            viewpoint: None,
            pointer: Vec2::ZERO,
            followed: Vec2::ZERO,
            gesture: Gesture::None,
            grabs: 0,
            unanswered: None,
            tap: 't',
            is_shifted: false,
            is_commanding: false,
            fingers: Fingers::default(),
            driving: [false; 4],
        }
    }

    /// Takes in the simulation's latest moment. `aspect` is the window's width over its height.
    pub fn refresh(&mut self, aspect: f32) {
        let earlier = std::mem::replace(&mut self.moment, self.simulation.latest());
        if self.viewpoint.replace(self.moment.camera.1) != Some(self.moment.camera.1) {
            self.camera = self.moment.camera.0;
            // Viewpoints are chosen for a window that is wider than it is high.
            self.camera.distance /= aspect.min(1.0);
        } else if let Some((now, before)) = self.moment.travel.zip(earlier.travel) {
            self.camera.target += now - before;
        }
        if !self.colourings().contains(&self.style.colouring) {
            self.colour_by(Colouring::Body);
        }
        self.follow_pointer();
    }

    fn aim(&self) -> Aim {
        Aim { eye: self.camera.eye(), direction: self.camera.direction(self.pointer), distance: self.camera.distance }
    }

    fn follow_pointer(&mut self) {
        let (shift, hand) = (self.pointer - self.followed, self.moment.hand);
        let is_answered = hand.grabs == self.grabs;
        if let Some(shift) = self.unanswered.take_if(|_| is_answered).filter(|_| !hand.has_caught) {
            self.camera.orbit(ORBIT * shift);
        }
        match self.gesture {
            _ if shift == Vec2::ZERO => {}
            Gesture::Grab if !is_answered => return,
            Gesture::Grab if hand.has_caught => self.simulation.send(Command::Drag(self.aim())),
            Gesture::Grab | Gesture::Orbit => self.camera.orbit(ORBIT * shift),
            Gesture::Pan => self.camera.pan(shift),
            Gesture::None => {}
        }
        self.followed = self.pointer;
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture != Gesture::None
    }

    fn point_at(&mut self, place: Vec2) {
        self.pointer = place;
        self.follow_pointer();
    }

    fn grab(&mut self) {
        (self.gesture, self.grabs, self.unanswered) = (Gesture::Grab, self.grabs + 1, None);
        self.simulation.send(Command::Grab(self.aim()));
    }

    fn let_go(&mut self) {
        if std::mem::replace(&mut self.gesture, Gesture::None) == Gesture::Grab {
            self.unanswered = Some(self.pointer - self.followed);
            self.followed = self.pointer;
            // A quick drag may end before word comes that it has hold of a body.
            [Command::Drag(self.aim()), Command::Release].into_iter().for_each(|command| self.simulation.send(command));
        }
    }

    fn stroke(&mut self, stroke: Stroke) {
        match stroke {
            Stroke::Press(place) => {
                self.point_at(place);
                self.grab();
            }
            Stroke::Drag(place) => self.point_at(place),
            Stroke::Release => self.let_go(),
            Stroke::Tap(place) => {
                self.point_at(place);
                self.act(self.tap);
            }
            Stroke::Pinch(shift, spread) => {
                self.camera.pan(shift);
                self.camera.magnify(spread);
            }
        }
    }

    /// `size` is the window's, in pixels. `is_taken` says that the panel has a use for the event.
    pub fn react(&mut self, event: &WindowEvent, size: Vec2, is_taken: bool) {
        self.drive(event, is_taken);
        let in_heights =
            |at: PhysicalPosition<f64>| (Vec2::new(at.x as f32, at.y as f32) - 0.5 * size) / size.y.max(1.0);
        match event {
            WindowEvent::CloseRequested => self.wants_to_close = true,
            WindowEvent::ModifiersChanged(modifiers) => {
                let keys = modifiers.state();
                (self.is_shifted, self.is_commanding) =
                    (keys.shift_key(), keys.control_key() || keys.super_key() || keys.alt_key());
            }
            WindowEvent::CursorMoved { position, .. } => self.point_at(in_heights(*position)),
            WindowEvent::MouseInput { state: winit::event::ElementState::Released, .. }
            | WindowEvent::Focused(false) => self.let_go(),
            WindowEvent::Touch(touch) if !is_taken || touch.phase != TouchPhase::Started => {
                let strokes = self.fingers.follow(touch.id, touch.phase, in_heights(touch.location));
                strokes.into_iter().for_each(|stroke| self.stroke(stroke));
            }
            _ if is_taken => {}
            WindowEvent::KeyboardInput { .. } if IN_BROWSER && self.is_commanding => {}
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                self.press(&event.logical_key)
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if !self.is_shifted => self.grab(),
            WindowEvent::MouseInput { button, .. } => {
                self.gesture =
                    if *button == MouseButton::Right && !self.is_shifted { Gesture::Orbit } else { Gesture::Pan };
            }
            WindowEvent::PinchGesture { delta, .. } => self.camera.magnify(delta.exp() as f32),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.camera.zoom(*lines),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.camera.zoom(pixels.y as f32 / 50.0)
            }
            _ => {}
        }
    }

    /// A key that is let go always counts, or else the car would drive on.
    fn drive(&mut self, event: &WindowEvent, is_taken: bool) {
        let before = self.driving;
        match event {
            WindowEvent::Focused(false) => self.driving = [false; 4],
            WindowEvent::KeyboardInput { event, .. } => {
                let is_key =
                    |key: &&str| event.logical_key.to_text().is_some_and(|text| text.eq_ignore_ascii_case(key));
                DRIVING_KEYS
                    .iter()
                    .position(is_key)
                    .into_iter()
                    .for_each(|key| self.driving[key] = event.state.is_pressed() && !is_taken);
            }
            _ => {}
        }
        if self.driving != before {
            let [forwards, back, left, right] = self.driving.map(f32::from);
            self.simulation.send(Command::Drive(Pedals { forwards: forwards - back, left: left - right }));
        }
    }

    fn press(&mut self, key: &Key) {
        match key {
            Key::Named(NamedKey::Escape) => self.wants_to_close = !IN_BROWSER,
            Key::Named(NamedKey::Space) => self.act(' '),
            Key::Named(NamedKey::ArrowRight) => self.simulation.send(Command::Turn(1)),
            Key::Named(NamedKey::ArrowLeft) => self.simulation.send(Command::Turn(-1)),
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
                let all = self.colourings();
                let next = all.into_iter().skip_while(|&one| one != self.style.colouring).nth(1);
                return self.colour_by(next.unwrap_or_default());
            }
            'h' => return self.shows_panel = !self.shows_panel,
            'p' => return self.wants_screenshot = true,
            _ => return,
        };
        self.simulation.send(command);
    }

    /// Those that the scene has something to show for.
    pub fn colourings(&self) -> Vec<Colouring> {
        let has_walls = self.moment.drawable.instances.has_walls;
        Colouring::ALL.iter().copied().filter(|colouring| has_walls || colouring.wall_unit().is_none()).collect()
    }

    pub fn colour_by(&mut self, colouring: Colouring) {
        self.style.colouring = colouring;
        self.simulation.send(Command::Colour(colouring));
    }
}
