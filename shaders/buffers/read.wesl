// The buffers, to be read. The host binds each by its name, and `src/gpu/buffer_table.rs` gives their sizes.
//
// A kernel may import a buffer from here in one file and from `write.wesl` in another: it is then bound once, for both.
// It may use at most 8 storage buffers and 4 textures, which the build checks. `common/texels.wesl` is about those.

import package::common::records::{
    BallGap, Body, Bounds, Carried, Edit, FoundPair, Grid, HistoryLink, HubPart, ImpactRound, Impulses, Iteration,
    Listing, Material, NextMarks, Packed, PairLaw, Parameters, PiecePair, Placement, Plan, Probe, Push, Range,
    Report, Round, SolverBody, State,
};
import package::dialects::portable::{Duo, Quad};
import package::joints::records::{Joint, JointEdit, JointRows, JointTarget, Vectors};
import package::mechanisms::records::{Factor, Mechanism, Node};
import package::tuning::MOST_PAIRS;

var<uniform> parameters: Parameters;
// In the order of their names.
var<uniform> pair_laws: array<PairLaw, MOST_PAIRS>;
var<uniform> iteration: Iteration;
var<uniform> edit_round: Round;
var<uniform> plan: Plan;
var<uniform> grid: Grid;
// For each substep: the workgroups of an indirect dispatch over the squeezed bodies, and then their number.
var<uniform> squeezes: array<vec4<u32>, 64>;
var<uniform> impact_rounds: array<ImpactRound, 256>;
var<uniform> next_marks: array<NextMarks, 256>;

// What a job brings.
var<storage, read> edits: array<Edit>;
var<storage, read> joint_edits: array<JointEdit>;
var<storage, read> pushes: array<Push>;
var<storage, read> probes: array<Probe>;
// Their slots, in order.
var<storage, read> sinks: array<u32>;

// Lasting, by slot.
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> joints: array<Joint>;

// Lasting lists. `src/gpu/geometry.rs` says how the records of geometry are laid out.
var<storage, read> geometry: array<vec4<u32>>;
var<storage, read> materials: array<Material>;
var<storage, read> history_heads: array<u32>;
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
var<storage, read> entries: array<Listing>;
// `broadphase/entry.wesl` reads this.
var entry_bounds: texture_storage_2d_array<rgba32uint, read>;
var<storage, read> ranges: array<Range>;
var<storage, read> solver_bodies: array<SolverBody>;
// `swept.wesl` reads this.
var swept_bodies: texture_storage_2d_array<rgba32uint, read>;
// `solver/motion.wesl` reads this, and `progress.wesl` what follows the bodies' motions.
var<storage, read> motions: array<Quad>;

// By link.
var<storage, read> links: array<u32>;
// The slot of the body at its other end. Once the links are sorted, it lists the contacts that fire in an impact round.
var<storage, read> link_keys: array<u32>;
// By part of a large hub.
var<storage, read> hub_parts: array<HubPart>;

// By ball contact.
var<storage, read> found_pairs: array<FoundPair>;
// `ball_pairs.wesl` reads this.
var ball_pairs: texture_storage_2d_array<rgba32uint, read>;
var<storage, read> ball_gaps: array<BallGap>;
// The impulse, and the bias of this substep.
var<storage, read> ball_impulses: array<Quad>;
var<storage, read> ball_kicks: array<Packed>;

// Other pairs, and their manifolds.
// Pairs of boxes and planes from the front, and pairs with a ball from the back.
var<storage, read> pairs: array<vec2<u32>>;
var<storage, read> general_pairs: array<vec2<u32>>;
var<storage, read> piece_pairs: array<PiecePair>;
// `manifolds.wesl` reads these three.
var manifolds: texture_storage_2d_array<rgba32uint, read>;
var points: texture_storage_2d_array<rgba32uint, read>;
var<storage, read> manifold_gaps: array<Quad>;
var<storage, read> impulses: array<Impulses>;
// `wrenches.wesl` reads those of each manifold and then each joint, and from `parameters.rolls` on the rolling torques. From
// `parameters.bonds` on come those of `cohesion.wesl`.
var<storage, read> wrenches: array<Duo>;

// By joint.
var<storage, read> joint_rows: array<JointRows>;
// The two slots, and the next joint in the list of each.
var<storage, read> joint_links: array<vec4<u32>>;
var<storage, read> mechanisms: array<Mechanism>;

// By node.
var<storage, read> nodes: array<Node>;
var<storage, read> factors: array<Factor>;
// `mechanisms/layout.wesl` and `mobility.wesl` read these.
var layouts: texture_storage_2d_array<rgba32uint, read>;
var mobilities: texture_storage_2d_array<rgba32uint, read>;

// What users' own passes write: by slot, and by joint.
var<storage, read> forces: array<Vectors>;
var<storage, read> joint_targets: array<JointTarget>;

// For sleepers, and for the host.
var<storage, read> carried: array<Carried>;
var<storage, read> reports: array<Report>;
