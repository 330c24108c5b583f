//! The keys of a scene file, the same in TOML and JSON. Their comments are the descriptions in the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::body_keys::BodyKeys;
use super::field_keys::FieldKeys;
use super::robot_keys::RobotKeys;
use super::values::Numbers;

/// The newest version of the format that this release reads.
pub const VERSION: u64 = 1;

/// A Jostle scene. Units are SI, axes are right-handed, and quaternions are [x, y, z, w].
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table with `settings`, `defaults`, `bodies`, `joints`, `robots`, `pairs` and `fields`"
)]
#[schemars(title = "Jostle scene")]
pub struct File {
    /// Where an editor finds this schema. Jostle ignores it.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// The version of the format: 1.
    pub version: Option<u64>,
    /// What holds for the whole world.
    #[serde(default)]
    pub settings: SettingsKeys,
    /// Where the window and pictures look from.
    pub camera: Option<CameraKeys>,
    /// Keys for every body that does not give its own.
    #[serde(default)]
    pub defaults: BodyKeys,
    /// Each entry makes one body, or many with `grid`, `table`, `fill` or `emit`.
    #[serde(default)]
    pub bodies: Vec<BodyKeys>,
    /// Joints between named bodies.
    #[serde(default)]
    pub joints: Vec<JointKeys>,
    /// Robots from URDF and MJCF files.
    #[serde(default)]
    pub robots: Vec<RobotKeys>,
    /// Laws for pairs of named materials.
    #[serde(default)]
    pub pairs: Vec<PairKeys>,
    /// Wind, water and blasts.
    #[serde(default)]
    pub fields: Vec<FieldKeys>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub struct SettingsKeys {
    /// y (the default) or z. Default gravity, planes, fills, regions, cameras and exports follow it.
    pub up: Option<String>,
    /// The axes along which space repeats.
    pub periodic: Option<PeriodicKeys>,
    /// m/s². Default 9.81 downwards.
    pub gravity: Option<Numbers<3>>,
    /// s. Default 1/60.
    pub time_step: Option<f64>,
    /// The least that an island of bodies gets in a step, from 1 to 64. Default 4. Each takes more as it needs.
    pub substeps: Option<u32>,
    /// The most that an island gets, which bounds a step's cost. Default 4,096.
    pub max_substeps: Option<u32>,
    /// The lasting overlap allowed, as a share of the smaller body's width. Default 0.05.
    pub overlap_limit: Option<f32>,
    /// Whether bodies at rest may sleep. Default true.
    pub sleep: Option<bool>,
    /// m/s. Slower impacts do not bounce.
    pub restitution_threshold: Option<f32>,
    /// The starting room for contacts. It never changes a result.
    pub contact_capacity: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { x = [0, 1] }")]
pub struct PeriodicKeys {
    /// The lower and the higher side, m.
    pub x: Option<Numbers<2>>,
    /// The lower and the higher side, m.
    pub y: Option<Numbers<2>>,
    /// The lower and the higher side, m.
    pub z: Option<Numbers<2>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `materials`")]
pub struct PairKeys {
    /// Two names that bodies have as their `material`, in either order.
    pub materials: Vec<String>,
    /// Replaces the mixed value.
    pub friction: Option<f32>,
    /// Replaces the mixed value.
    pub restitution: Option<f32>,
    /// Replaces the mixed value.
    pub rolling_friction: Option<f32>,
    /// The work of adhesion, J/m².
    pub adhesion: Option<f32>,
    /// A liquid bridge at each contact.
    pub bridge: Option<BridgeKeys>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `surface_tension`, `contact_angle` and `volume`")]
pub struct BridgeKeys {
    /// N/m.
    pub surface_tension: f32,
    /// rad. Default 0.
    pub contact_angle: Option<f32>,
    /// Of one bridge, m³.
    pub volume: f32,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `eye` and `target`")]
pub struct CameraKeys {
    /// The camera's position, m.
    pub eye: Numbers<3>,
    /// The point that it looks at, m.
    pub target: Numbers<3>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of a joint's keys")]
pub struct JointKeys {
    /// For the log.
    pub name: Option<String>,
    /// ball, hinge, slider, fixed, distance or wheel.
    #[serde(rename = "type")]
    pub kind: String,
    /// The names of the two bodies.
    pub bodies: Vec<String>,
    /// In world space at step 0, m.
    pub anchor: Option<Numbers<3>>,
    /// For a distance joint: a point on each body, in world space at step 0, m.
    pub anchors: Option<Vec<Numbers<3>>>,
    /// In world space at step 0.
    pub axis: Option<Numbers<3>>,
    /// A hinge's or a slider's coordinate at step 0, rad or m. Default 0.
    pub coordinate: Option<f32>,
    /// Lower and upper, of the coordinate, rad or m.
    pub limits: Option<Numbers<2>>,
    /// Of the second body against the first, rad/s or m/s.
    pub motor_speed: Option<f32>,
    /// N m or N. With `target`, it caps the spring and the damper together.
    pub max_motor_force: Option<f32>,
    /// Of a spring towards `target`, or else a coordinate of zero, N m/rad or N/m.
    pub stiffness: Option<f32>,
    /// N m s/rad or N s/m.
    pub damping: Option<f32>,
    /// Makes a servo: where the spring pulls the coordinate, rad or m.
    pub target: Option<f32>,
    /// A plain torque on a hinge or force on a slider, N m or N.
    pub force: Option<f32>,
    /// Inertia that only a hinge's or a slider's coordinate has, as a geared rotor's, kg m² or kg.
    pub armature: Option<f32>,
    /// The greatest torque or force of dry friction in a hinge or a slider, N m or N.
    pub friction: Option<f32>,
    /// A hinge's or a slider's own spring and damper, beside those of a servo.
    pub passive_spring: Option<PassiveSpringKeys>,
    /// Makes a hinge's or a slider's coordinate follow those of earlier joints.
    pub coupling: Option<CouplingKeys>,
    /// Lower and upper, of a ball joint's turn about its `axis`, rad.
    pub twist_limits: Option<Numbers<2>>,
    /// The axis that a wheel steers about and rises along, square to its `axis`. Default: the scene's up.
    pub up: Option<Numbers<3>>,
    /// Lets a wheel rise and fall.
    pub suspension: Option<SuspensionKeys>,
    /// Turns a wheel about `up`.
    pub steering: Option<SteeringKeys>,
    /// N.
    pub break_force: Option<f32>,
    /// N m.
    pub break_torque: Option<f32>,
    /// When the motor starts, s. Until then it is a brake.
    pub start_at: Option<f64>,
    /// When the motor becomes a brake again, s.
    pub stop_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `stiffness`, `damping` and `rest`")]
pub struct PassiveSpringKeys {
    /// N m/rad or N/m.
    pub stiffness: f32,
    /// N m s/rad or N s/m.
    pub damping: f32,
    /// The coordinate at which the spring gives nothing, rad or m.
    pub rest: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `leaders` and `offset`")]
pub struct CouplingKeys {
    /// Up to 4 joints by their names, each with the ratio on its coordinate.
    pub leaders: BTreeMap<String, f32>,
    /// Added to their sum, rad or m. Default 0.
    pub offset: Option<f32>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `stiffness`, `damping` and `travel`")]
pub struct SuspensionKeys {
    /// N/m.
    pub stiffness: f32,
    /// N s/m.
    pub damping: f32,
    /// Lower and upper, m, measured from step 0.
    pub travel: Numbers<2>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `angle` and `max_torque`")]
pub struct SteeringKeys {
    /// rad.
    pub angle: f32,
    /// N m.
    pub max_torque: f32,
}

/// Calls a builder method for each key that was given.
macro_rules! apply {
    ($target:expr, $keys:expr, $($key:ident => $method:ident),*) => {{
        let mut target = $target;
        $(if let Some(value) = $keys.$key { target = target.$method(value); })*
        target
    }};
}
pub(crate) use apply;
