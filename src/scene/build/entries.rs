//! Bodies, joints, fields and settings for a world that is running, from JSON objects with the keys of a scene's file. It
//! serves the Python package.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::shapes::Maker;
use super::{expand, fields, joints, settings};
use crate::scene::error::KeyFault;
use crate::scene::format::body_keys::BodyKeys;
use crate::scene::format::file::{File, JointKeys};
use crate::scene::format::syntax::Syntax;
use crate::scene::{SceneError, Warning, WarningKind};
use crate::{BodyDefinition, BodyId, Field, JointDefinition, JointId, Settings, Up};

const ONLY_IN_A_SCENE: &str = "works only in a scene, and not in a world that is running";

fn read<T: DeserializeOwned>(json: &str) -> Result<T, SceneError> {
    Syntax::Json.read(json).map_err(|error| SceneError { line: None, ..error })
}

fn error((key, cause): KeyFault) -> SceneError {
    SceneError { key: Some(key.to_owned()).filter(|key| !key.is_empty()), ..SceneError::new(cause) }
}

/// Bodies, the welds between them, and what is doubtful.
pub type Made = (Vec<BodyDefinition>, Vec<JointDefinition>, Vec<Warning>);

/// The bodies of one entry of `bodies`, the welds between them by [`Scene::id`](crate::scene::Scene::id), and what is doubtful in it. It can have no name, emitter, sink, time or wall
/// map. The files that it names are sought in the current folder.
pub fn bodies(json: &str, up: Up) -> Result<Made, SceneError> {
    let keys: BodyKeys = read(json)?;
    if let Some(key) = keys.given().find(|key| key.is_scripted) {
        return Err(error((key.name, ONLY_IN_A_SCENE.into())));
    }
    let mut file = File { bodies: vec![keys], ..File::default() };
    file.settings.up = (up == Up::Z).then(|| "z".into());
    let locate = |fault: crate::scene::format::locate::Fault| {
        let error = fault.locate("", Syntax::Json);
        SceneError { line: None, key: error.key.map(|key| key.replacen("bodies[0].", "", 1)), ..error }
    };
    let (mut scene, idle_keys) =
        expand::scene(file, &mut Maker::new(Path::new(""), Default::default())).map_err(locate)?;
    scene.bodies.iter_mut().for_each(|body| body.entry.0 = None);
    scene.warnings.extend(idle_keys.into_iter().map(|fault| locate(fault).into_warning(WarningKind::IdleKey)));
    Ok((scene.bodies, scene.joints, scene.warnings))
}

/// One entry of `joints`, between these bodies. Its own `bodies` must be there, and is not read. It can have no times.
/// The leaders of its `coupling` are named by the bits of their ids, as in `{ "7": -0.5 }`.
pub fn joint(json: &str, bodies: [BodyId; 2], up: Up) -> Result<JointDefinition, SceneError> {
    let keys: JointKeys = read(json)?;
    if let Some(key) = keys.start_at.map(|_| "start_at").or(keys.stop_at.map(|_| "stop_at")) {
        return Err(error((key, ONLY_IN_A_SCENE.into())));
    }
    let leader = |name: &str| name.parse().map(JointId::from_bits).map_err(|_| format!("{name:?} is no joint's id"));
    joints::definition(&keys, bodies, up, &leader).map_err(error)
}

/// The same joint between the bodies with these ids, where it names them by [`Scene::id`](crate::scene::Scene::id).
pub fn between(joint: JointDefinition, ids: &[BodyId]) -> JointDefinition {
    JointDefinition { bodies: joint.bodies.map(|id| ids[id.slot() as usize]), ..joint }
}

/// One entry of `fields`.
pub fn field(json: &str, up: Up) -> Result<Field, SceneError> {
    fields::field(&read(json)?, up).map_err(error)
}

/// The settings, with the keys of a `settings` table changed.
pub fn settings(json: &str, settings: Settings) -> Result<Settings, SceneError> {
    settings::with_keys(settings, &read(json)?).map_err(error)
}

/// Gives a body the shape and the look of one that an entry has made, and turns it as a scene would for that shape.
pub fn reshape(world: &mut crate::World, id: crate::BodyId, model: &BodyDefinition) -> crate::Result<()> {
    let [was_level, is_level] = [world.definition(id)?, model].map(|body| super::expand::lies_level(body.shape()));
    world.modify(id, |body| body.with_shape(model.shape().clone()).with_look(model.look().cloned()))?;
    if was_level == is_level || world.settings().up() == Up::Y {
        return Ok(());
    }
    let (state, turn) = (world.read_state(id).wait()?, glam::Quat::from_array(world.settings().up().rotation()));
    let rotation = glam::Quat::from_array(state.rotation) * if is_level { turn } else { turn.inverse() };
    world.set_pose(id, state.precise_position, rotation)
}
