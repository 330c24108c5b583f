//! The keys of a scene file, the same in TOML and JSON. Their comments are the descriptions in the JSON Schema.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// The newest version of the format that this release reads.
pub const VERSION: u64 = 1;

/// A Jostle scene. Units are SI, axes are right-handed, and quaternions are [x, y, z, w].
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `settings`, `defaults`, `bodies`, `joints` and `pairs`")]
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
    /// Laws for pairs of named materials.
    #[serde(default)]
    pub pairs: Vec<PairKeys>,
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
    /// s. Default 1/60. Small bodies need `overlap_limit`, or about sqrt(size in m) / 60.
    pub time_step: Option<f64>,
    /// The quality, from 1 to 64. Default 4.
    pub substeps: Option<u32>,
    /// The lasting overlap allowed, as a share of the smaller body's width. The engine then splits each step as it needs.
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

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `eye` and `target`")]
pub struct CameraKeys {
    /// The camera's position, m.
    pub eye: Numbers<3>,
    /// The point that it looks at, m.
    pub target: Numbers<3>,
}

/// Declares the keys of a body and of a part, which share those of a shape. `[defaults]` may give any.
macro_rules! body_keys {
    ({ $($shape:tt)* } { $($own:tt)* }) => {
        body_keys!(@ PartKeys "a table of a part's keys" $($shape)*);
        body_keys!(@ BodyKeys "a table of a body's keys" $($shape)* $($own)*);
        body_keys!(@ shape $($shape)*);
        body_keys!(@ or $($shape)* $($own)*);
    };
    (@ shape $($(#[$comment:meta])* $key:ident: $kind:ty,)*) => {
        impl From<PartKeys> for BodyKeys {
            fn from(part: PartKeys) -> Self {
                Self { $($key: part.$key,)* ..Self::default() }
            }
        }
    };
    (@ or $($(#[$comment:meta])* $key:ident: $kind:ty,)*) => {
        impl BodyKeys {
            pub fn or(&self, defaults: &Self) -> Self {
                Self { $($key: self.$key.as_ref().or(defaults.$key.as_ref()).cloned(),)* }
            }

            /// The names of the keys that have a value.
            pub fn given(&self) -> impl Iterator<Item = &'static str> + use<> {
                [$(self.$key.as_ref().map(|_| stringify!($key))),*].into_iter().flatten()
            }

            pub fn has(&self, key: &str) -> bool {
                self.given().any(|given| given == key)
            }
        }
    };
    (@ $name:ident $expecting:literal $($(#[$comment:meta])* $key:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, expecting = $expecting)]
        pub struct $name { $($(#[$comment])* pub $key: Option<$kind>,)* }
    };
}

body_keys!({
    /// sphere, box, capsule, cylinder, plane, hull, mesh, compound or clump.
    shape: String,
    /// Of a sphere, capsule or cylinder, m.
    radius: f32,
    /// Half the length of a capsule's or cylinder's straight part, along y, m.
    half_height: f32,
    /// Half the sides of a box, m.
    half_extents: Numbers<3>,
    /// The points whose convex hull is a hull, m.
    points: Vec<Numbers<3>>,
    /// Keeps only this many of a hull's corners, from 4 to 64.
    simplify: u32,
    /// An STL or OBJ file beside the scene, for a mesh or a hull; or for a clump a table of x, y, z and r.
    file: String,
    /// Multiplies the file's coordinates or the points: 0.001 for millimetres. One number, or one for each axis.
    scale: Scale,
    /// A clump's balls, each [x, y, z, r], m.
    balls: Vec<Numbers<4>>,
    /// Splits a mesh's triangles until no edge is longer, m, for a finer wall map.
    longest_edge: f32,
    /// The shapes of a compound.
    parts: Vec<PartKeys>,
    /// Of the origin, m.
    position: Numbers<3>,
    /// A quaternion [x, y, z, w].
    rotation: Numbers<4>,
} {
    /// For joints, the log and messages.
    name: String,
    /// dynamic (the default), static or kinematic.
    kind: String,
    /// Of the centre of mass, m/s.
    linear_velocity: Numbers<3>,
    /// In world axes, rad/s.
    angular_velocity: Numbers<3>,
    /// kg/m³. Default 1000.
    density: f32,
    /// kg, in place of a density.
    mass: f32,
    /// The moments of inertia about the body's own axes, kg m². Default: the shape's.
    inertia: Numbers<3>,
    /// In the body's axes, m. Default: the shape's.
    centre_of_mass: Numbers<3>,
    /// Whether it is kept from turning about the world's x, y and z axes.
    lock_rotation: Switches,
    /// A number of your own, which the library gives back.
    tag: u64,
    /// A name, for `pairs`.
    material: String,
    /// Coulomb's coefficient. Default 0.5. A pair uses the geometric mean.
    friction: f32,
    /// From 0 (the default) to 1. A pair uses the larger.
    restitution: f32,
    /// The greatest rolling torque over normal force × radius. Default 0. A pair uses the larger.
    rolling_friction: f32,
    /// 1/s.
    linear_damping: f32,
    /// 1/s.
    angular_damping: f32,
    /// A factor on gravity. Default 1.
    gravity_scale: f32,
    /// Makes a conveyor: m/s in the body's axes.
    surface_velocity: Numbers<3>,
    /// Bodies of different worlds never meet. Default 0.
    world: u32,
    /// The collision groups that it is in, a bit for each. Default 1.
    groups: u32,
    /// The groups that it collides with. Default all.
    collides_with: u32,
    /// Makes a volume that removes and counts the dynamic bodies that touch it.
    sink: bool,
    /// A kinematic body's phases of travel, turning and vibration.
    motion: Vec<PhaseKeys>,
    /// Sums the pressure, shear and wear on each triangle of a mesh.
    wall_map: bool,
    /// When those sums begin, s.
    wall_map_from: f64,
    /// When the body enters, s.
    insert_at: f64,
    /// When the body is taken out, s.
    remove_at: f64,
    /// When a kinematic body, a conveyor or an emitter starts, s.
    start_at: f64,
    /// When a kinematic body, a conveyor or an emitter stops, s.
    stop_at: f64,
    /// Copies on a lattice, the first at `position`.
    grid: GridKeys,
    /// A CSV file beside the scene, with a body in each row.
    table: String,
    /// Copies that fill a region about `position`, from the bottom up, clear of the bodies listed earlier.
    fill: RegionKeys,
    /// Copies that appear in a region about `position` as time goes on, never inside another body.
    emit: RegionKeys,
});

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
    /// Lower and upper, rad or m, measured from step 0.
    pub limits: Option<Numbers<2>>,
    /// Of the second body against the first, rad/s or m/s.
    pub motor_speed: Option<f32>,
    /// N m or N. With `target`, it caps the spring and the damper together.
    pub max_motor_force: Option<f32>,
    /// Of a spring towards `target`, or else the pose at step 0, N m/rad or N/m.
    pub stiffness: Option<f32>,
    /// N m s/rad or N s/m.
    pub damping: Option<f32>,
    /// Makes a servo: where the spring pulls the coordinate, rad or m.
    pub target: Option<f32>,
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

/// True or false for each of x, y and z.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<bool>")]
#[schemars(with = "[bool; 3]", inline)]
pub struct Switches(pub [bool; 3]);

impl TryFrom<Vec<bool>> for Switches {
    type Error = String;

    fn try_from(list: Vec<bool>) -> Result<Self, String> {
        list.try_into().map(Self).map_err(|list: Vec<bool>| format!("must be 3 of true or false, not {}", list.len()))
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a number, or a list of 3")]
pub enum Scale {
    Even(f32),
    ByAxis(Numbers<3>),
}

/// A list of exactly `N` numbers. A plain array would let TOML's extra items pass in silence.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Numbers<const N: usize>(pub [f64; N]);

impl<const N: usize> TryFrom<Vec<f64>> for Numbers<N> {
    type Error = String;

    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        list.try_into().map(Self).map_err(|list: Vec<f64>| format!("must be {N} numbers, not {}", list.len()))
    }
}

impl<const N: usize> From<Numbers<N>> for [f32; N] {
    fn from(numbers: Numbers<N>) -> Self {
        numbers.0.map(|number| number as f32)
    }
}

impl<const N: usize> JsonSchema for Numbers<N> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Numbers{N}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": N, "maxItems": N })
    }
}

/// Calls a builder method for each key that was given.
macro_rules! apply {
    ($target:expr, $keys:expr, $($key:ident => $method:ident),*) => {{
        let mut target = $target;
        $(if let Some(value) = $keys.$key { target = target.$method(value); })*
        target
    }};
}
pub(super) use apply;
