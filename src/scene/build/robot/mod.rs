//! From a robot's file to bodies and joints. A *template* is made once for each file, and then placed.

mod couplings;
mod groups;
mod kinematics;
mod looks;
mod masks;
mod placing;
mod shelf;
mod solids;
mod template;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec4};

use self::placing::{Placed, Placing};
pub use self::shelf::RobotFile;
use self::template::{Template, Use};
use super::shapes::Maker;
use crate::model::{Pose, validate};
use crate::scene::error::{KeyFault, brief, key_fault};
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::unknown;
use crate::scene::format::robot_keys::RobotKeys;
use crate::scene::{Scene, SceneError};
use crate::{JointDefinition, MaterialPair, Up};

/// What is known of the robots' files while one scene is read.
#[derive(Default)]
pub struct Library {
    /// Whether the one file is itself the scene, so that its scenery is kept and its names are its own.
    pub is_scene: bool,
    /// A fault in a file, which for a file that is a scene needs no entry to be blamed.
    pub fault: Option<SceneError>,
    pub files: Vec<Arc<RobotFile>>,
}

impl Maker {
    /// Its index among the library's.
    pub fn robot_file(&mut self, name: &str) -> Outcome<usize> {
        let path = self.original(name);
        if let Some(index) = self.robots.files.iter().position(|file| file.path == path) {
            return Ok(index);
        }
        let file = RobotFile::open(&self.source, &path)?;
        // A scene's own file is not among those that it was read from.
        self.files.extend(file.sources.read.iter().skip(self.robots.is_scene.into()).cloned());
        self.robots.files.push(file);
        Ok(self.robots.files.len() - 1)
    }

    /// Its warnings and pairs go to the scene.
    fn template(&mut self, keys: &RobotKeys, scene: &mut Scene) -> Outcome<Arc<Template>> {
        let number = self.robot_file(&keys.file)?;
        let file = &self.robots.files[number];
        let template =
            file.template(Use { is_fixed: keys.fixed == Some(true), is_scene: self.robots.is_scene, number })?;
        for pair in &template.pairs {
            if scene.settings.pairs().contains(pair) {
                continue;
            } else if scene.settings.pairs().len() == MaterialPair::MAX_PAIRS {
                let cause = format!("has over {} <pair>s with a friction of their own", MaterialPair::MAX_PAIRS);
                return Err(SceneError::new(cause).in_file(&file.path));
            }
            scene.settings = scene.settings.clone().with_pair(pair.clone());
        }
        for warning in template.robot.warnings.iter().chain(&template.warning) {
            scene.warnings.extend((!scene.warnings.contains(warning)).then(|| warning.clone()));
        }
        Ok(template)
    }
}

/// What the entries of `robots` add besides their bodies.
#[derive(Default)]
pub struct Robots {
    /// The id of the first of their joints.
    first_joint: usize,
    pub joints: Vec<JointDefinition>,
    /// Each link's name, and its bodies. The first is the one that a joint takes.
    pub names: Vec<(String, Vec<usize>)>,
    /// By body.
    pub labels: Vec<Option<String>>,
    taken: HashSet<String>,
}

/// A value for each of some names, or `None` where the table has none.
fn by_name<'a>(
    (key, kind): (&'static str, &str),
    table: &BTreeMap<String, f64>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<Vec<Option<f64>>, KeyFault> {
    let known: HashSet<_> = names.clone().filter(|name| !name.is_empty()).collect();
    for (name, &value) in table {
        if !known.contains(&**name) {
            return Err((key, unknown(name, kind, names)));
        }
        validate::number("", value, validate::RATE)
            .map_err(|error| (key, format!("`{name}` {}", key_fault(error).1)))?;
    }
    Ok(names.map(|name| table.get(name).copied()).collect())
}

/// The file's z is turned up.
fn origin(keys: &RobotKeys, up: Up) -> Result<Pose, KeyFault> {
    let (position, rotation) = (keys.position.map_or([0.0; 3], |own| own.0), keys.rotation.map(|own| own.0));
    validate::vector("position", position, validate::POSITION).map_err(key_fault)?;
    keys.rotation.into_iter().try_for_each(|own| validate::rotation(own.into())).map_err(key_fault)?;
    let rotation = rotation.map_or(DQuat::IDENTITY, |own| DQuat::from_vec4(DVec4::from(own).normalize()));
    let upright = if up == Up::Z { DQuat::IDENTITY } else { Up::Z.turn().inverse() };
    Ok(Pose { position: position.into(), rotation: rotation * upright })
}

impl Robots {
    pub fn new(first_joint: usize) -> Self {
        Self { first_joint, ..Self::default() }
    }

    fn name(&mut self, keys: &RobotKeys, is_scene: bool) -> Result<String, KeyFault> {
        let stem = || Path::new(&keys.file.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy().into();
        let name = keys.name.clone().unwrap_or_else(|| if is_scene { String::new() } else { stem() });
        keys.name.iter().try_for_each(|name| validate::name("name", name)).map_err(key_fault)?;
        if !self.taken.insert(name.clone()) {
            return Err(("name", format!("{:?} is an earlier robot's too: give each its own", brief(&name))));
        }
        Ok(name)
    }

    /// `entries` is the number of the scene's entries of `bodies`.
    pub fn add(
        &mut self,
        keys: &RobotKeys,
        entries: usize,
        maker: &mut Maker,
        scene: &mut Scene,
    ) -> Result<(), KeyFault> {
        let name = self.name(keys, maker.robots.is_scene)?;
        let template = maker.template(keys, scene);
        let mut in_file = |error: SceneError| ("file", maker.robots.fault.insert(error).to_string());
        let template = template.map_err(&mut in_file)?;
        let (robot, first_body) = (&template.robot, scene.bodies.len());
        let axes = robot.joints.iter().map(|joint| if joint.is_axis() { &*joint.name } else { "" });
        let actuators = robot.actuators.iter().map(|actuator| &*actuator.name);
        let given = [("coordinates", &keys.coordinates), ("speeds", &keys.speeds)];
        let [coordinates, speeds] = given.map(|(key, table)| {
            let values = by_name((key, "hinge or slider"), table, axes.clone())?;
            couplings::start(&template, &values, key == "speeds").map_err(|cause| (key, cause))
        });
        let placing = Placing {
            name,
            origin: origin(keys, scene.settings.up())?,
            world: keys.world.unwrap_or(0),
            assembly: self.taken.len() as u32,
            first_body,
            first_joint: self.first_joint + self.joints.len(),
            coordinates: coordinates?,
            speeds: speeds?,
            controls: by_name(("controls", "actuator"), &keys.controls, actuators)?,
        };
        let Placed { bodies, joints, names, layout } = placing.place(&template).map_err(in_file)?;
        super::expand::check_total("file", (first_body + bodies.len()) as f64, maker.most_bodies)?;
        for (mut body, label) in bodies {
            body.entry.0 = Some((entries + self.labels.len()) as u32);
            scene.bodies.push(body);
            self.labels.push(label);
        }
        self.joints.extend(joints);
        self.names.extend(names);
        Arc::make_mut(&mut scene.script.robots).push(layout);
        Ok(())
    }
}
