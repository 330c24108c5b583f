//! The keys of a body, each in one row of one table. Their comments are the descriptions in the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::inner_keys::{FractureKeys, GridKeys, LookValue, PhaseKeys, RegionKeys};
use super::table::{Cells, Row};
use super::values::{Colour, Numbers, Rule, Scale, Switches};
use crate::{BodyDefinition, Shape};

/// The bodies that a key does something to. `idle_keys.rs` says why it does nothing to others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Acts {
    Always,
    /// Unless a table places them; unless they are turned at random.
    Placed,
    Turned,
    /// Dynamic or kinematic.
    Moving,
    Dynamic,
    Kinematic,
    /// No sinks, and for the second only in a scene with something round.
    Touching,
    Rolling,
    /// Any mesh; one that has a wall map.
    Mesh,
    Mapped,
    /// Those of no emitter.
    Listed,
    /// Kinematic bodies, conveyors and emitters.
    Started,
}

/// What is known of a key besides its value.
pub struct Key {
    pub name: &'static str,
    /// A table's columns that replace it.
    pub columns: &'static [&'static str],
    pub acts: Acts,
    /// Whether a body has the value that leaving the key out would give, so that nothing was asked for in vain.
    pub is_neutral: fn(&BodyDefinition) -> bool,
    /// It works only in a scene, and not in a world that is running.
    pub is_scripted: bool,
}

fn plain_body() -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(1.0))
}

/// A row has a key and its type. Then, where they apply: the builder that it `sets` the definition with, and the fields
/// of its `Key`, with the getter that tells whether it is `neutral`. A compound's parts have the first group's keys.
macro_rules! body_keys {
    ({ $($shape:tt)* } { $($own:tt)* }) => {
        body_keys!(@ rows PartKeys "a table of a part's keys" $($shape)*);
        body_keys!(@ rows BodyKeys "a table of a body's keys" $($shape)* $($own)*);
    };
    (@ rows $name:ident $expecting:literal $(
        $(#[$comment:meta])* $key:ident: $kind:ty $(, sets $set:ident)? $(, columns $columns:tt)? $(, acts $acts:ident)?
        $(, neutral $get:ident)? $(, scripted $scripted:literal)?;
    )*) => {
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, expecting = $expecting)]
        pub struct $name { $($(#[$comment])* pub $key: Option<$kind>,)* }

        body_keys!(@ $name $($key [$($set)?] [$($columns)?] Key {
            name: stringify!($key),
            columns: body_keys!(@ or [$(&$columns)?] &[]),
            acts: body_keys!(@ or [$(Acts::$acts)?] Acts::Always),
            is_neutral: body_keys!(@ or [$(|body| body.$get() == plain_body().$get())?] |_| false),
            is_scripted: body_keys!(@ or [$($scripted)?] false),
        },)*);
    };
    (@ or [] $default:expr) => { $default };
    (@ or [$given:expr] $default:expr) => { $given };
    (@ cells $body:ident $row:ident $own:expr, [$set:ident] [$columns:tt]) => {
        if let Some(value) = Cells::over($row, $columns, $own) {
            $body = $body.$set(value);
        }
    };
    (@ cells $body:ident $row:ident $own:expr, $set:tt $columns:tt) => {};
    (@ PartKeys $($key:ident $set:tt $columns:tt $about:expr,)*) => {
        impl From<PartKeys> for BodyKeys {
            fn from(part: PartKeys) -> Self {
                Self { $($key: part.$key,)* ..Self::default() }
            }
        }
    };
    (@ BodyKeys $($key:ident [$($set:ident)?] $columns:tt $about:expr,)*) => {
        pub const KEYS: &[Key] = &[$($about),*];

        impl BodyKeys {
            pub fn or(&self, defaults: &Self) -> Self {
                Self { $($key: self.$key.as_ref().or(defaults.$key.as_ref()).cloned(),)* }
            }

            /// The keys that have a value.
            pub fn given(&self) -> impl Iterator<Item = &'static Key> + use<> {
                KEYS.iter().zip([$(self.$key.is_some()),*]).filter_map(|(key, is_given)| is_given.then_some(key))
            }

            /// The body, with those of them that set something by themselves.
            pub fn apply(&self, mut body: BodyDefinition) -> BodyDefinition {
                $($(if let Some(value) = &self.$key {
                    body = body.$set(value.to_owned());
                })?)*
                body
            }

            /// The same, with what a table's row has for them.
            pub fn apply_row(&self, row: &Row, mut body: BodyDefinition) -> BodyDefinition {
                $(body_keys!(@ cells body row self.$key, [$($set)?] $columns);)*
                body
            }
        }
    };
}

body_keys!({
    /// sphere, box, capsule, cylinder, plane, hull, mesh, heightfield, compound or clump.
    shape: String;
    /// Of a sphere, capsule or cylinder, m.
    radius: f32, columns ["radius"];
    /// Half the length of a capsule's or cylinder's straight part, along y, m.
    half_height: f32, columns ["half_height"];
    /// Half the sides of a box, m.
    half_extents: Numbers<3>, columns ["hx", "hz"];
    /// The points whose convex hull is a hull, m.
    points: Vec<Numbers<3>>;
    /// Keeps only this many of a hull's corners, from 4 to 255.
    simplify: u32;
    /// Beside the scene. For a mesh or a hull it is glTF, GLB, STL or OBJ; for a heightfield a grey PNG or .npy; and for a clump a table of x, y, z and r.
    file: String;
    /// The one node of a glTF file to take, with its children. Default: the whole scene.
    node: String;
    /// Multiplies the file's coordinates or the points: 0.001 for millimetres. One number, or one for each axis.
    scale: Scale;
    /// A clump's balls, each [x, y, z, r], m.
    balls: Vec<Numbers<4>>;
    /// Splits a mesh's triangles until no edge is longer, m, for a finer wall map.
    longest_edge: f32;
    /// The shapes of a compound.
    parts: Vec<PartKeys>;
    /// Of the origin, m.
    position: Numbers<3>, sets with_precise_position, columns ["x", "y", "z"], acts Placed, neutral position;
    /// A quaternion [x, y, z, w].
    rotation: Numbers<4>, sets with_rotation, columns ["qx", "qy", "qz", "qw"], acts Turned, neutral rotation;
} {
    /// A heightfield's width, the height of white or 1.0, and its depth, m.
    size: Numbers<3>;
    /// "#rrggbb". It replaces the base colours of a look.
    colour: Colour, sets with_colour;
    /// A model to draw in place of the shape: a file's name, or a table. Default: a glTF `file`'s own.
    look: LookValue;
    /// Cuts the body into welded shards.
    fracture: FractureKeys, acts Dynamic;
    /// For joints, the log and messages.
    name: String, scripted true;
    /// dynamic (the default), static or kinematic.
    kind: String;
    /// Of the centre of mass, m/s.
    linear_velocity: Numbers<3>, sets with_linear_velocity, columns ["vx", "vy", "vz"], acts Moving, neutral linear_velocity;
    /// In world axes, rad/s.
    angular_velocity: Numbers<3>, sets with_angular_velocity, columns ["wx", "wy", "wz"], acts Moving, neutral angular_velocity;
    /// kg/m³. Default 1000.
    density: f32, sets with_density, columns ["density"], acts Dynamic;
    /// kg, in place of a density.
    mass: f32, sets with_mass, columns ["mass"], acts Dynamic;
    /// The moments of inertia about the body's own axes, kg m². Default: the shape's.
    inertia: Numbers<3>, sets with_inertia, acts Dynamic;
    /// The xy, xz and yz entries of the inertia tensor, beside `inertia`, kg m². Default 0.
    products_of_inertia: Numbers<3>, sets with_products_of_inertia, acts Dynamic;
    /// In the body's axes, m. Default: the shape's.
    centre_of_mass: Numbers<3>, sets with_centre_of_mass, acts Dynamic;
    /// Whether it is kept from turning about the world's x, y and z axes.
    lock_rotation: Switches, sets with_lock_rotation, acts Dynamic, neutral lock_rotation;
    /// A number of your own, which the library gives back.
    tag: u64, sets with_tag;
    /// A name, for `pairs`.
    material: String, sets with_material, acts Touching;
    /// Coulomb's coefficient. Default 0.5. A pair uses the geometric mean.
    friction: f32, sets with_friction, columns ["friction"], acts Touching;
    /// How a pair's friction is mixed: mean (the default), larger, or larger_or_none, which has none if both have it.
    friction_rule: Rule, acts Touching;
    /// From 0 (the default) to 255. Of a pair, the higher body's friction and rule alone count.
    friction_priority: u8, sets with_friction_priority, acts Touching;
    /// From 0 (the default) to 1. A pair uses the larger.
    restitution: f32, sets with_restitution, columns ["restitution"], acts Touching, neutral restitution;
    /// The greatest rolling torque over normal force × radius. Default 0. A pair uses the larger.
    rolling_friction: f32, sets with_rolling_friction, columns ["rolling_friction"], acts Rolling, neutral rolling_friction;
    /// 1/s.
    linear_damping: f32, sets with_linear_damping, acts Dynamic, neutral linear_damping;
    /// 1/s.
    angular_damping: f32, sets with_angular_damping, acts Dynamic, neutral angular_damping;
    /// A factor on gravity. Default 1.
    gravity_scale: f32, sets with_gravity_scale, acts Dynamic, neutral gravity_scale;
    /// Makes a conveyor: m/s in the body's axes.
    surface_velocity: Numbers<3>, sets with_surface_velocity, acts Touching, neutral surface_velocity;
    /// Bodies of different worlds never meet. Default 0.
    world: u32, sets with_world;
    /// The collision groups that it is in, a bit for each. Default 1.
    groups: u32;
    /// The groups that it collides with. Default all.
    collides_with: u32;
    /// Makes a volume that removes and counts the dynamic bodies that touch it.
    sink: bool, scripted true;
    /// A kinematic body's phases of travel, turning and vibration.
    motion: Vec<PhaseKeys>, acts Kinematic;
    /// Sums the pressure, shear and wear on each triangle of a mesh.
    wall_map: bool, acts Mesh, scripted true;
    /// When those sums begin, s.
    wall_map_from: f64, acts Mapped, scripted true;
    /// When the body enters, s.
    insert_at: f64, acts Listed, scripted true;
    /// When the body is taken out, s.
    remove_at: f64, acts Listed, scripted true;
    /// When a kinematic body, a conveyor or an emitter starts, s.
    start_at: f64, acts Started, scripted true;
    /// When a kinematic body, a conveyor or an emitter stops, s.
    stop_at: f64, acts Started, scripted true;
    /// Copies on a lattice, the first at `position`.
    grid: GridKeys;
    /// A CSV file beside the scene, with a body in each row.
    table: String;
    /// Copies that fill a region about `position`, from the bottom up, clear of the bodies listed earlier.
    fill: RegionKeys;
    /// Copies that appear in a region about `position` as time goes on, never inside another body.
    emit: RegionKeys, scripted true;
});

impl BodyKeys {
    pub fn has(&self, name: &str) -> bool {
        self.given().any(|key| key.name == name)
    }
}
