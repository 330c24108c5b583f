//! Version 4 of a saved world, frozen as version 1 is, and the migration from version 3.

use borsh::{BorshDeserialize, BorshSerialize};

use super::version_3 as old;
#[cfg(feature = "scene")]
pub use super::version_3::{Action, Emitter, Sink};
pub use super::version_3::{
    Activity, Amount, Arrival, Body, BodyExtras, BodyKind, Clump as Measures, Contact, Hit, Joint, JointExtras,
    JointKind, JointState, MaterialPair, MoreSettings, Motion, Phase, Script, Settings, Shape, Sparse, StepInputs,
    Touch, WallMap,
};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct World {
    pub definitions: Definitions,
    pub steps: u64,
    /// By slot, as the joints' are.
    pub states: Vec<State>,
    pub joint_states: Vec<JointState>,
    pub contacts: Vec<Contact>,
    pub orders: StepInputs,
    pub touches: Vec<Touch>,
    /// The user's own.
    pub note: Vec<u8>,
    /// By slot: the serial number of the last body to have it, or `u64::MAX` if that is not known.
    pub serials: Vec<u64>,
    pub next_serial: u64,
    pub run: Option<Run>,
    /// The rest of the settings.
    pub overlap_limit: Option<f32>,
    pub max_substeps: Option<u32>,
    pub overlap_watch: OverlapWatch,
    pub body_extras: Sparse<BodyExtras>,
    pub joint_extras: Sparse<JointExtras>,
    /// Along a joint's second and third coordinate, as `JointState::axial` is along its first.
    pub joint_loads: Sparse<[[f64; 3]; 2]>,
    /// Those that the last step left unfinished.
    pub hits: Vec<Hit>,
    pub more_settings: MoreSettings,
    /// By index among the shared shapes: the compounds that are more than the sums of their parts, and the hulls that
    /// stand for finer ones.
    pub solids: Sparse<Solid>,
    /// By slot, as `BodyDefinition::entry`.
    pub entries: Vec<Option<u32>>,
    /// Each body that has a motion, and the time that this counts from.
    pub movers: Vec<(u64, f64)>,
    pub wall_maps: Vec<WallMap>,
    /// By touch: the torque on each body.
    pub touch_torques: Sparse<[[f32; 3]; 2]>,
    /// By their bodies.
    pub characters: Vec<(u64, Character)>,
    /// By slot.
    pub looks: Looks,
    pub fields: Vec<Field>,
    /// By slot.
    pub links: Sparse<Link>,
    pub axes: Sparse<Axis>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum FrictionRule {
    #[default]
    Mean,
    Larger,
    LargerOrNone,
}

/// More of a body.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Link {
    pub products_of_inertia: Option<[f32; 3]>,
    pub friction_rule: FrictionRule,
    pub friction_priority: u8,
    /// The assembly, the member, and those that it excludes.
    pub exclusions: (u32, u8, u128),
}

/// More of a hinge or a slider.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Axis {
    pub coordinate: f32,
    pub force: f32,
    pub armature: f32,
    pub friction: f32,
    /// Stiffness, damping and the coordinate at rest.
    pub passive_spring: [f32; 3],
    pub leaders: Vec<(u64, f32)>,
    pub offset: f32,
    /// Of its armature.
    pub rate: f64,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Definitions {
    pub settings: Settings,
    /// The time, and the number of steps, when the time step was last set.
    pub epoch: (f64, u64),
    pub shapes: Vec<SharedShape>,
    /// By slot, with its generation.
    pub bodies: Vec<(u32, Option<Body>)>,
    pub joints: Vec<(u32, Option<Joint>)>,
}

/// Those that it names come earlier in the list.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub enum SharedShape {
    Hull(Vec<[f32; 3]>, Vec<[u8; 3]>),
    /// With the compound of its convex pieces, if those have been found.
    Mesh(Vec<[[f32; 3]; 3]>, Option<Shape>),
    /// Each part, with its position and rotation.
    Compound(Vec<(Shape, [f32; 3], [f32; 4])>),
    /// The heights, the number in a row, and the spacing.
    Heightfield(Vec<f32>, u32, [f32; 2]),
}

/// By emitter: the body that it copies.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Patterns {
    pub shapes: Vec<SharedShape>,
    pub bodies: Vec<Body>,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Looks {
    /// PNG or JPEG files.
    pub textures: Vec<Vec<u8>>,
    pub models: Vec<Vec<Primitive>>,
    pub bodies: Sparse<Appearance>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Primitive {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub texture_coordinates: Vec<[f32; 2]>,
    pub triangles: Vec<[u32; 3]>,
    pub base_colour: [f32; 3],
    pub texture: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Appearance {
    pub colour: Option<[u8; 3]>,
    /// A model, and its scale.
    pub look: Option<(u32, f32)>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub enum FieldKind {
    Water,
    Wind,
    Blast,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Field {
    pub kind: FieldKind,
    pub velocity: [f32; 3],
    pub density: f32,
    pub drag: f32,
    pub level: f64,
    pub impulse: f32,
    /// With its position and rotation.
    pub region: Option<(Shape, [f64; 3], [f32; 4])>,
    pub world: Option<u32>,
    pub groups: u32,
    pub times: [f64; 2],
}

/// Its body has the rest.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Character {
    pub radius: f32,
    pub height: f32,
    pub step_height: f32,
    pub steepest_slope: f32,
    pub heaviest_pushed: f32,
    pub strength: f32,
    pub up: [f64; 3],
    pub centre: [f64; 3],
    pub rise: f64,
    /// The body that it stands on, and the normal there.
    pub footing: Option<(u64, [f64; 3])>,
    /// The velocity that it wanted for its last step, and the one that its body was driven to.
    pub wanted: [f64; 3],
    pub given: [f64; 3],
    pub is_borne: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Solid {
    pub is_clump: bool,
    /// Those of the union of its parts. With none, each part counts whole.
    pub union: Option<Measures>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Run {
    pub script: Script,
    pub patterns: Patterns,
    /// The number of bodies that the scene started with.
    pub listed: u64,
    pub pattern_extras: Sparse<BodyExtras>,
    /// These two are as the world's.
    pub solids: Sparse<Solid>,
    pub entries: Vec<Option<u32>>,
    /// The last first. Their bodies follow the emitters' among the patterns, in this order.
    pub arrivals: Vec<Arrival>,
    /// By pattern.
    pub looks: Looks,
    pub pattern_links: Sparse<Link>,
    pub robots: Vec<Robot>,
}

/// Its bodies and joints are the bits of their ids.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Robot {
    pub name: String,
    pub bodies: Vec<u64>,
    pub frames: Vec<Frame>,
    pub roots: Vec<u64>,
    pub tree: Vec<u64>,
    /// Each one's name, joint and zero.
    pub axes: Vec<(String, u64, f32)>,
    pub actuators: Vec<Actuator>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Frame {
    pub name: String,
    pub is_site: bool,
    pub body: u64,
    pub position: [f64; 3],
    pub rotation: [f64; 4],
    pub mass: f64,
    pub centre_of_mass: [f64; 3],
    pub inertia: [f64; 6],
    pub is_split: bool,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Actuator {
    pub name: String,
    pub joint: u64,
    pub gear: f32,
    pub gain: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub control_range: Option<[f32; 2]>,
    pub force_range: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct State {
    pub motion: Motion,
    pub activity: Activity,
    /// One more than the lowest slot of its island, if any of that may be asleep; otherwise zero.
    pub island: u32,
    pub need: Need,
    /// For a body that does not move: how far it has shifted and turned, as shares of the most that it may tremble by.
    pub drift: [[f64; 3]; 2],
}

#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Need {
    /// What it asks of the next step. The first is a power of two, or zero.
    pub collision_steps: u32,
    pub substeps: u32,
    /// The lasting force of its strongest contact, and the sum of its contacts' forces, N.
    pub load: f64,
    pub drive: f64,
    /// 1 if an overlap has made it ask for more, and is still there; plus 2 if it asks for the stack that it is in.
    pub causes: u8,
}

#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct OverlapWatch {
    /// The steps in a row that have had too deep an overlap, and the least of those overlaps.
    pub soft_steps: u32,
    pub soft_overlap: f32,
    /// The deepest that has lasted, or zero.
    pub worst: f32,
}

/// A body asks for as much stiffness as it had: by the world's collision steps, and by the inertia that it was lent.
fn state(old::State { motion, activity, island, brace }: old::State, parts: u32, substeps: u32) -> State {
    let substeps = (f64::from(parts.max(1)) * f64::from(substeps) * brace.sqrt()).min(4096.0) as u32;
    let collision_steps = parts.min(4096).next_power_of_two();
    let need = Need { collision_steps, substeps, load: 0.0, drive: 1e30, causes: 0 };
    State { motion, activity, island, need, drift: Default::default() }
}

fn solids(clumps: Sparse<old::Clump>) -> Sparse<Solid> {
    clumps.into_iter().map(|(index, union)| (index, Solid { is_clump: true, union: Some(union) })).collect()
}

fn shapes(shapes: Vec<old::SharedShape>) -> Vec<SharedShape> {
    let shape = |shape| match shape {
        old::SharedShape::Hull(vertices, triangles) => SharedShape::Hull(vertices, triangles),
        old::SharedShape::Mesh(triangles) => SharedShape::Mesh(triangles, None),
        old::SharedShape::Compound(parts) => SharedShape::Compound(parts),
    };
    shapes.into_iter().map(shape).collect()
}

impl From<old::Definitions> for Definitions {
    fn from(old::Definitions { settings, epoch, shapes: shared, bodies, joints }: old::Definitions) -> Self {
        Self { settings, epoch, shapes: shapes(shared), bodies, joints }
    }
}

impl From<old::Run> for Run {
    fn from(run: old::Run) -> Self {
        Self {
            script: run.script,
            patterns: Patterns { shapes: shapes(run.patterns.shapes), bodies: run.patterns.bodies },
            listed: run.listed,
            pattern_extras: run.pattern_extras,
            solids: solids(run.clumps),
            entries: run.entries,
            arrivals: run.arrivals,
            pattern_links: Vec::new(),
            robots: Vec::new(),
            looks: Looks::default(),
        }
    }
}

impl From<old::World> for World {
    fn from(world: old::World) -> Self {
        let old::Effort { parts, soft_steps, soft_overlap, worst } = world.effort;
        let substeps = world.definitions.settings.substeps;
        Self {
            definitions: world.definitions.into(),
            steps: world.steps,
            states: world.states.into_iter().map(|old| state(old, parts, substeps)).collect(),
            joint_states: world.joint_states,
            contacts: world.contacts,
            orders: world.orders,
            touches: world.touches,
            note: world.note,
            serials: world.serials,
            next_serial: world.next_serial,
            run: world.run.map(Run::from),
            overlap_limit: world.overlap_limit,
            max_substeps: None,
            overlap_watch: OverlapWatch { soft_steps, soft_overlap, worst },
            body_extras: world.body_extras,
            joint_extras: world.joint_extras,
            joint_loads: world.joint_loads,
            hits: world.hits,
            more_settings: world.more_settings,
            solids: solids(world.clumps),
            entries: world.entries,
            movers: world.movers,
            wall_maps: world.wall_maps,
            touch_torques: world.touch_torques,
            characters: Vec::new(),
            looks: Looks::default(),
            fields: Vec::new(),
            links: Vec::new(),
            axes: Vec::new(),
        }
    }
}
