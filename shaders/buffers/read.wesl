// The buffers, to be read. The host binds each by its name, and `src/gpu/buffers.rs` gives their sizes.
//
// A kernel may import a buffer from here in one file and from `write.wesl` in another: it is then bound once, for both.
// It may use at most 8 storage buffers, which the build checks.

import package::common::records::{
    BallGeometry, BallPair, Body, Bounds, Carried, Edit, Entry, Grid, HistoryLink, Impulses, Iteration, Joint,
    JointEdit, JointRows, Manifold, Material, Motion, Packed, Parameters, PiecePair, Placement, Plan, Points, Probe,
    Push, Range, Report, SolverBody, State,
};

var<uniform> parameters: Parameters;
var<uniform> iteration: Iteration;
var<uniform> plan: Plan;
var<uniform> grid: Grid;
// For each substep: the workgroups of an indirect dispatch over the squeezed bodies, and then their number.
var<uniform> squeezes: array<vec4<u32>, 64>;

// What a job brings.
var<storage, read> edits: array<Edit>;
var<storage, read> joint_edits: array<JointEdit>;
var<storage, read> pushes: array<Push>;
var<storage, read> probes: array<Probe>;

// Lasting, by slot.
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> joints: array<Joint>;
var<storage, read> history_heads: array<u32>;

// Lasting lists. `src/gpu/geometry.rs` says how the records of geometry are laid out.
var<storage, read> geometry: array<vec4<u32>>;
var<storage, read> materials: array<Material>;
var<storage, read> history_links: array<HistoryLink>;
var<storage, read> history_loads: array<Packed>;

// The grid.
var<storage, read> bounds: array<Bounds>;
var<storage, read> placements: array<Placement>;
// The first place of each bucket, and then the number of places.
var<storage, read> cells: array<u32>;
var<storage, read> scan_sums: array<u32>;
// For each level, the greatest cell along each axis and then the least, negated, all plus `EXTENT_BIAS`.
var<storage, read> extents: array<u32>;

// By place.
var<storage, read> entries: array<Entry>;
var<storage, read> ranges: array<Range>;
var<storage, read> solver_bodies: array<SolverBody>;
var<storage, read> motions: array<Motion>;

// By link.
var<storage, read> links: array<u32>;
// The slot of the body at its other end.
var<storage, read> link_keys: array<u32>;

// By ball contact.
var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read> ball_impulses: array<Packed>;
var<storage, read> ball_kicks: array<Packed>;

// Other pairs, and their manifolds.
// Pairs of boxes and planes from the front, and pairs with a ball from the back.
var<storage, read> pairs: array<vec2<u32>>;
var<storage, read> general_pairs: array<vec2<u32>>;
var<storage, read> piece_pairs: array<PiecePair>;
var<storage, read> manifolds: array<Manifold>;
var<storage, read> points: array<Points>;
var<storage, read> impulses: array<Impulses>;
// Three for each manifold and then each joint; from `parameters.rolls` on, a rolling torque for each contact.
var<storage, read> wrenches: array<vec4<f32>>;

// By joint.
var<storage, read> joint_rows: array<JointRows>;
// The two slots, and the next joint in the list of each.
var<storage, read> joint_links: array<vec4<u32>>;

// For sleepers, and for the host.
var<storage, read> carried: array<Carried>;
var<storage, read> reports: array<Report>;
