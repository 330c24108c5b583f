//! What passes between the window and the simulation.

use glam::Vec3;

use super::camera::Camera;
use super::drawable::Drawable;
use super::driver::Pedals;
use super::figures::Figures;
use super::hands::Aim;
use super::tweaks::{Tweaks, Values};
use super::{Colouring, Source};
use crate::BodyId;

#[derive(Debug)]
pub enum Command {
    /// With whether it runs on the reference.
    Load(Source, bool),
    /// By so many built-in scenes. The schedule makes a `Load` of it.
    Turn(isize),
    Reset,
    /// Resets with no tweaks.
    Restore,
    Pause(bool),
    /// The share of real time.
    Pace(f64),
    Step,
    Tweak(Tweaks),
    ShowContacts(bool),
    Colour(Colouring),
    Fit,
    Grab(Aim),
    Drag(Aim),
    Release,
    Throw(Aim),
    Blast(Aim),
    Drive(Pedals),
    /// Shows a mistake of the user's, or takes it away.
    Complain(Option<String>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    pub held: Option<BodyId>,
    /// The number of grabs that have been tried, and whether the last found a body.
    pub grabs: u64,
    pub has_caught: bool,
}

/// The latest that there is to show.
#[derive(Clone, Debug)]
pub struct Moment {
    pub source: Source,
    /// The number of bodies that a built-in scene was made for, if it can be scaled.
    pub size: Option<usize>,
    pub is_reference: bool,
    /// Where the camera should go, and a number that changes when it should.
    pub camera: (Camera, u64),
    pub drawable: Drawable,
    pub steps: u64,
    /// Simulated, s.
    pub time: f64,
    /// How far a car that the camera follows has come, m.
    pub travel: Option<Vec3>,
    pub figures: Figures,
    /// Those in force, and the scene's own.
    pub values: Values,
    pub own_values: Values,
    pub tweaks: Tweaks,
    pub hand: Hand,
    pub is_loading: bool,
    /// What went wrong last, and whether the scene has stopped for it.
    pub problem: Option<(String, bool)>,
    /// Those of the scene as it was read, which a desktop has had on its terminal.
    #[cfg(target_arch = "wasm32")]
    pub warnings: Vec<String>,
}
