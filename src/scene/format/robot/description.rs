//! A robot as its file describes it, in SI units, with every name looked up and every default applied.

use std::collections::HashMap;
use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DQuat, DVec3};

use super::Outcome;
use super::inertia::Inertia;
use super::keys::Keys;
use super::xml::{Element, Place};
use crate::model::Pose;
use crate::scene::error::{brief, suggestion};
use crate::scene::{Actuator, SceneError, Warning};
use crate::{FrictionRule, Look, Shape};

pub const MOST_LINKS: usize = 4096;
pub const MOST_GEOMS: usize = 16_384;
/// Of all its meshes as they are read, and of all its geoms as they are drawn.
pub const MOST_TRIANGLES: usize = 8_000_000;
/// The index of the world among the links.
pub const WORLD: usize = 0;
/// Turns a shape that lies along y, as the engine's do, along z, as the files' do.
pub const ALONG_Z: Pose =
    Pose { position: DVec3::ZERO, rotation: DQuat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2) };

#[derive(Debug, Default)]
pub struct Description {
    pub is_urdf: bool,
    /// s.
    pub time_step: Option<f64>,
    /// m/s².
    pub gravity: Option<DVec3>,
    /// The world, and then depth first.
    pub links: Vec<Link>,
    /// In the order of their links.
    pub joints: Vec<Joint>,
    pub geoms: Vec<Geom>,
    /// Of the models that its geoms are drawn with.
    pub triangles: usize,
    pub sites: Vec<Site>,
    /// Each `joint` is an index of `joints`.
    pub actuators: Vec<Actuator>,
    pub closures: Vec<Closure>,
    /// Links that do not collide.
    pub exclusions: Vec<[usize; 2]>,
    /// Geoms that collide whatever else is said, and their friction.
    pub pairs: Vec<([usize; 2], f64)>,
    /// Whether links collide across a joint.
    pub meets_parents: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Debug)]
pub struct Link {
    pub name: String,
    pub place: Place,
    pub parent: usize,
    /// In its parent's axes, with its joints at their zeros.
    pub pose: Pose,
    pub inertia: Inertia,
    pub gravity_scale: f64,
    /// MuJoCo's `mocap`: it stays still, and is yet no part of the world.
    pub is_puppet: bool,
    /// The name of the fixed joint that it hangs by, in a URDF.
    pub weld: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    Free,
    Ball,
    Hinge,
    Slider,
    /// The length of a fixed tendon, which only follows other coordinates.
    Tendon,
}

/// Its coordinate is `offset` and the sum of other joints' coordinates, each times a ratio.
#[derive(Clone, Debug, Default)]
pub struct Coupling {
    pub leaders: Vec<(usize, f64)>,
    pub offset: f64,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub place: Place,
    pub freedom: Freedom,
    /// The one that it moves. Its anchor and its axis are in that link's axes.
    pub link: usize,
    pub anchor: DVec3,
    pub axis: DVec3,
    /// The coordinate in the pose that the file draws.
    pub zero: f64,
    pub limits: Option<[f64; 2]>,
    pub armature: f64,
    pub friction: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// Where its spring gives nothing.
    pub rest: f64,
    pub coupling: Option<Coupling>,
}

/// How a geom collides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// MuJoCo's `contype` and `conaffinity`: two collide if either's first has a bit of the other's second.
    pub bits: [u32; 2],
    pub friction: f32,
    pub rolling_friction: f32,
    pub rule: FrictionRule,
    pub priority: i32,
}

#[derive(Clone, Debug)]
pub struct Geom {
    pub name: String,
    pub link: usize,
    /// In that link's axes.
    pub pose: Pose,
    /// What collides, and is drawn unless there is a model.
    pub shape: Option<Shape>,
    pub surface: Surface,
    pub is_visible: bool,
    pub model: Option<Look>,
    /// sRGB, from 0 to 1.
    pub colour: Option<[f64; 3]>,
}

#[derive(Debug)]
pub struct Site {
    pub name: String,
    pub link: usize,
    pub pose: Pose,
}

/// A joint that closes a loop.
#[derive(Debug)]
pub struct Closure {
    pub name: String,
    pub place: Place,
    /// Otherwise it is a ball joint.
    pub is_weld: bool,
    /// The frames that it holds together, each in a link's axes.
    pub ends: [(usize, Pose); 2],
}

fn title(kind: &str, name: &str) -> String {
    if name.is_empty() { format!("a {kind} with no name") } else { format!("the {kind} {:?}", brief(name)) }
}

impl Link {
    pub fn new(element: &Element, parent: usize, pose: Pose) -> Self {
        let (name, place) = (element.keys().name(), element.place.clone());
        let (inertia, is_puppet, weld) = Default::default();
        Self { name, place, parent, pose, inertia, gravity_scale: 1.0, is_puppet, weld }
    }

    pub fn title(&self) -> String {
        title("link", &self.name)
    }

    pub fn fault(&self, cause: impl AsRef<str>) -> SceneError {
        self.place.fault(format!("{} {}", self.title(), cause.as_ref()))
    }
}

impl Joint {
    /// Along z, through the link's origin, with nothing on it.
    pub fn new(element: &Element, freedom: Freedom, link: usize) -> Self {
        let [zero, armature, friction, stiffness, damping, rest] = [0.0; 6];
        Self {
            name: element.keys().name(),
            place: element.place.clone(),
            freedom,
            link,
            anchor: DVec3::ZERO,
            axis: DVec3::Z,
            zero,
            limits: None,
            armature,
            friction,
            stiffness,
            damping,
            rest,
            coupling: None,
        }
    }

    pub fn fault(&self, cause: impl AsRef<str>) -> SceneError {
        let kind = if self.freedom == Freedom::Tendon { "tendon" } else { "joint" };
        self.place.fault(format!("{} {}", title(kind, &self.name), cause.as_ref()))
    }

    /// Whether it is a hinge or a slider.
    pub fn is_axis(&self) -> bool {
        matches!(self.freedom, Freedom::Hinge | Freedom::Slider)
    }
}

impl Default for Surface {
    /// MuJoCo's.
    fn default() -> Self {
        Self { bits: [1; 2], friction: 1.0, rolling_friction: 0.0, rule: FrictionRule::Larger, priority: 0 }
    }
}

impl Description {
    /// Each link's pose in the file's axes, with every joint at its zero.
    pub fn rest_poses(&self) -> Vec<Pose> {
        let mut poses = vec![Pose::default()];
        self.links.iter().skip(1).for_each(|link| poses.push(poses[link.parent].of(&link.pose)));
        poses
    }

    pub fn add_geom(&mut self, geom: Geom) {
        let count = |model: &Look| model.primitives().iter().map(|own| own.triangles.len()).sum();
        self.triangles += geom.model.as_ref().filter(|_| geom.is_visible).map_or(0, count);
        self.geoms.push(geom);
    }

    /// For the element that has just added to it.
    pub fn check_size(&self, element: &Element) -> Outcome {
        let counts = [
            (self.links.len() - 1, MOST_LINKS, "links"),
            (self.joints.len(), MOST_LINKS, "joints"),
            (self.closures.len(), MOST_LINKS, "equalities"),
            (self.actuators.len(), MOST_LINKS, "actuators"),
            (self.pairs.len(), MOST_GEOMS, "pairs"),
            (self.geoms.len(), MOST_GEOMS, "shapes"),
            (self.triangles, MOST_TRIANGLES, "triangles"),
        ];
        let excess = counts.into_iter().find(|(count, most, _)| count > most);
        excess.map_or(Ok(()), |(_, most, what)| Err(element.fault(format!("is past the limit of {most} {what}"))))
    }
}

/// What a file's elements of one kind stand for, by their names.
pub struct Named<T> {
    kind: &'static str,
    known: HashMap<String, T>,
}

impl<T> Named<T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, known: HashMap::new() }
    }

    /// One with no name is not kept.
    pub fn add(&mut self, name: &str, element: &Element, value: T) -> Outcome {
        if !name.is_empty() && self.known.insert(name.into(), value).is_some() {
            return Err(element.fault(format!("has the name of an earlier {}", self.kind)));
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.known.get(name)
    }

    /// The one that an attribute names.
    pub fn find(&self, keys: Keys<'_>, attribute: &str) -> Outcome<&T> {
        let name = keys.needed(attribute)?;
        self.get(name)
            .ok_or_else(|| keys.fault(attribute, unknown(name, self.kind, self.known.keys().map(|own| &**own))))
    }
}

/// As in `names "kne", which is no joint; did you mean ...`.
pub fn unknown<'a>(name: &str, kind: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.filter(|own| (1..=256).contains(&own.len())).collect();
    known.sort_unstable();
    let advice = if known.is_empty() { String::new() } else { format!("; {}", brief(&suggestion(name, known))) };
    format!("names {:?}, which is no {kind}{advice}", brief(name))
}
