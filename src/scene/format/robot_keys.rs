//! The keys of a robot. Their comments are the descriptions in the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::Numbers;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of a robot's keys")]
pub struct RobotKeys {
    /// A URDF or MJCF file beside the scene. Its floor and other scenery are left out.
    pub file: String,
    /// Its links and joints are then NAME/link and NAME/joint. Default: the file's name, without its extension.
    pub name: Option<String>,
    /// Of the file's origin, m.
    pub position: Option<Numbers<3>>,
    /// A quaternion [x, y, z, w]. Before it, the file's z is turned up.
    pub rotation: Option<Numbers<4>>,
    /// Whether a root link that the file leaves free is fixed to the world. Default false.
    pub fixed: Option<bool>,
    /// Bodies of different worlds never meet. Default 0.
    pub world: Option<u32>,
    /// By joint, at the start, rad or m. Default: the pose that the file draws.
    #[serde(default)]
    pub coordinates: BTreeMap<String, f64>,
    /// By joint, at the start, rad/s or m/s.
    #[serde(default)]
    pub speeds: BTreeMap<String, f64>,
    /// By actuator, until they are changed. Default 0.
    #[serde(default)]
    pub controls: BTreeMap<String, f64>,
}
