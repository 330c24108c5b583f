//! The tables within a body's keys: its motion, its copies, its look and its shards.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Numbers, Scale};

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of a phase's keys")]
pub struct PhaseKeys {
    /// s. Default: when the body enters.
    pub start_at: Option<f64>,
    /// s. Default: never.
    pub stop_at: Option<f64>,
    /// m/s.
    pub linear_velocity: Option<Numbers<3>>,
    /// In world axes, rad/s.
    pub angular_velocity: Option<Numbers<3>>,
    /// The point that it turns about, in world space, m. Default: its centre of mass.
    pub pivot: Option<Numbers<3>>,
    /// Of a vibration, m.
    pub amplitude: Option<Numbers<3>>,
    /// Of a vibration, Hz.
    pub frequency: Option<f32>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `count` and `spacing`")]
pub struct GridKeys {
    /// Along x, y and z.
    pub count: Numbers<3>,
    /// m.
    pub spacing: Numbers<3>,
    /// The greatest random shift along each axis, m.
    pub jitter: Option<f64>,
    /// For the jitter.
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `half_extents`, or `radius` and `half_height`")]
pub struct RegionKeys {
    /// Half the sides of a box-shaped region, m.
    pub half_extents: Option<Numbers<3>>,
    /// Of an upright cylindrical region, m.
    pub radius: Option<f64>,
    /// Of an upright cylindrical region, m.
    pub half_height: Option<f64>,
    /// Bodies a second. For `emit` only.
    pub rate: Option<f64>,
    /// The number of bodies in all. Default: as many as fit, or no end.
    pub count: Option<u64>,
    /// kg/s, in place of `rate`.
    pub mass_rate: Option<f64>,
    /// kg in all, in place of `count`.
    pub mass: Option<f64>,
    /// Classes of size, each [diameter in m, share of the mass]. A diameter is that of a ball of the same volume.
    pub sieve: Option<Vec<Numbers<2>>>,
    /// The name of an earlier entry, a vessel. Bodies go only where its walls surround them. For `fill` only.
    pub inside: Option<String>,
    /// The least and greatest factor on the shape's size. Default [1, 1].
    pub sizes: Option<Numbers<2>>,
    /// For places, sizes and rotations.
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `pieces` and `strength`")]
pub struct FractureKeys {
    /// The number of shards.
    pub pieces: u32,
    /// The stress at which a weld breaks, Pa.
    pub strength: f32,
    /// For the pattern.
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "must be a file's name, or a table with `file` and any of `node`, `scale`, `position` and `rotation`"
)]
pub enum LookValue {
    File(String),
    Keys(LookKeys),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LookKeys {
    /// A glTF, GLB, STL or OBJ file beside the scene.
    pub file: String,
    /// The one node of a glTF file to take, with its children.
    pub node: Option<String>,
    /// Multiplies the file's coordinates. One number, or one for each axis.
    pub scale: Option<Scale>,
    /// Of the file's origin in the body's axes, m.
    pub position: Option<Numbers<3>>,
    /// A quaternion [x, y, z, w].
    pub rotation: Option<Numbers<4>>,
}
