// The buffers, to be read. The host binds each by its name, and `src/gpu/layout/buffers.rs` gives their sizes.
//
// A kernel may import a buffer from here in one file and from `write.wesl` in another: it is then bound once, for both.
// It may use at most 8 storage buffers, which the build checks.

import package::articulations::records::{Articulation, Factor, Link, Mobility};
import package::broadphase::records::{Aabb, Grid, Proxy};
import package::common::records::{Body, Material, Packed, PairLaw, Parameters, Placement, Plan, State};
import package::constants::{MOST_ITERATIONS, MOST_SUBSTEPS};
import package::edits::records::{Edit, Push, Round};
import package::effort::records::ExtraSubstep;
import package::fields::records::Field;
import package::joints::records::{Joint, JointEdit, JointRows, JointTarget, Vectors};
import package::narrowphase::records::{BallGap, PiecePair, StoredManifold};
import package::queries::records::{Query, QueryHit};
import package::reports::records::Report;
import package::sleep::records::Carried;
import package::solver::impacts::records::{Impacts, NextMarks};
import package::solver::records::{
    Adjacency, BallImpulse, HistoryRecord, HubPart, Iteration, Motion, SolverBody, Squeeze,
};
import package::tuning::MOST_PAIRS;
import package::weldments::records::Member;

var<uniform> parameters: Parameters;
// In the order of their names.
var<uniform> pair_laws: array<PairLaw, MOST_PAIRS>;
var<uniform> iteration: Iteration;
var<uniform> batch_round: Round;
var<uniform> plan: Plan;
var<uniform> grid: Grid;
// For each substep.
var<uniform> squeezes: array<Squeeze, MOST_SUBSTEPS>;
var<uniform> extra_substeps: array<ExtraSubstep, MOST_SUBSTEPS>;
var<uniform> next_marks: array<NextMarks, MOST_ITERATIONS>;

// What a job brings.
var<storage, read> edits: array<Edit>;
var<storage, read> joint_edits: array<JointEdit>;
var<storage, read> fields: array<Field>;
var<storage, read> pushes: array<Push>;
var<storage, read> queries: array<Query>;
// Their slots, in order.
var<storage, read> sinks: array<u32>;
// As `rivals_of` reads it.
var<storage, read> rivals: array<u32>;

// Lasting, by slot.
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> joints: array<Joint>;

// Lasting lists. `src/gpu/memory/geometry.rs` says how the records of geometry are laid out.
var<storage, read> geometry: array<vec4<u32>>;
var<storage, read> materials: array<Material>;
var<storage, read> history_heads: array<u32>;
var<storage, read> history: array<HistoryRecord>;

// The grid.
var<storage, read> aabbs: array<Aabb>;
var<storage, read> placements: array<Placement>;
// The first sorted index of each bucket, and then the number of sorted indices.
var<storage, read> cells: array<u32>;
var<storage, read> scan_sums: array<u32>;
// `ranks.wesl` reads this, in the memory of the cells.
var<storage, read> ranks: array<u32>;
// For each level, the greatest cell along each axis and then the least, negated, all plus `EXTENT_BIAS`.
var<storage, read> extents: array<u32>;

// By sorted index.
var<storage, read> proxies: array<Proxy>;
var<storage, read> adjacencies: array<Adjacency>;
var<storage, read> solver_bodies: array<SolverBody>;
var<storage, read> motions: array<Motion>;

// By edge. The key is what it is sorted by.
var<storage, read> edges: array<u32>;
var<storage, read> edge_keys: array<u32>;
// By part of a large hub.
var<storage, read> hub_parts: array<HubPart>;
var<storage, read> impacts: Impacts;

// By ball contact. `ball_pairs.wesl` reads the first.
var<storage, read> ball_pairs: array<vec4<u32>>;
var<storage, read> ball_gaps: array<BallGap>;
var<storage, read> ball_impulses: array<BallImpulse>;
var<storage, read> ball_kicks: array<Packed>;
// As `effort/extra.wesl` says, in the memory of the edges' keys.
var<storage, read> extra_balls: array<u32>;

// Pairs of boxes and planes from the front, and pairs with a ball from the back.
var<storage, read> pairs: array<vec2<u32>>;
var<storage, read> general_pairs: array<vec2<u32>>;
var<storage, read> piece_pairs: array<PiecePair>;
// By manifold. `manifolds.wesl` reads these three, and `wrenches.wesl` the last.
var<storage, read> manifolds: array<StoredManifold>;
var<storage, read> points: array<vec4<f32>>;
var<storage, read> impulses: array<vec4<f32>>;
var<storage, read> wrenches: array<vec2<f32>>;

// By joint.
var<storage, read> joint_rows: array<JointRows>;
// The two slots, and the next joint in the list of each.
var<storage, read> joint_lists: array<vec4<u32>>;
var<storage, read> articulations: array<Articulation>;

// By link.
var<storage, read> links: array<Link>;
var<storage, read> factors: array<Factor>;
var<storage, read> mobilities: array<Mobility>;

// The bodies of weldments.
var<storage, read> members: array<Member>;

// What users' own passes write: by slot, and by joint.
var<storage, read> forces: array<Vectors>;
var<storage, read> joint_targets: array<JointTarget>;

// For sleepers, and for the host.
var<storage, read> roles: array<u32>;
var<storage, read> carried: Carried;
var<storage, read> reports: array<Report>;
var<storage, read> query_hits: array<QueryHit>;
