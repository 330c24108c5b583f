// The buffers, to be written and read. `read.wesl` says what they hold.

import package::common::records::{
    BallGeometry, BallPair, Body, Bounds, Carried, Entry, HistoryLink, Impulses, Joint, JointRows, Manifold, Material,
    Motion, Packed, PiecePair, Placement, Plan, Points, Pose, Range, Report, SolverBody, State, Sums,
};

var<storage, read_write> plan: Plan;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> joints: array<Joint>;
var<storage, read_write> history_heads: array<u32>;
var<storage, read_write> materials: array<Material>;
var<storage, read_write> history_links: array<HistoryLink>;
var<storage, read_write> history_loads: array<Packed>;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> entries: array<Entry>;
var<storage, read_write> ranges: array<Range>;
var<storage, read_write> solver_bodies: array<SolverBody>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> links: array<u32>;
var<storage, read_write> link_keys: array<u32>;
var<storage, read_write> ball_pairs: array<BallPair>;
var<storage, read_write> ball_geometry: array<BallGeometry>;
var<storage, read_write> ball_impulses: array<Packed>;
var<storage, read_write> ball_kicks: array<Packed>;
var<storage, read_write> pairs: array<vec2<u32>>;
var<storage, read_write> general_pairs: array<vec2<u32>>;
var<storage, read_write> piece_pairs: array<PiecePair>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> points: array<Points>;
var<storage, read_write> impulses: array<Impulses>;
var<storage, read_write> wrenches: array<vec4<f32>>;
var<storage, read_write> joint_rows: array<JointRows>;
var<storage, read_write> joint_links: array<vec4<u32>>;
var<storage, read_write> carried: array<Carried>;
var<storage, read_write> reports: array<Report>;
var<storage, read_write> sums: array<Sums>;
// A broken joint's slot, its generation and the bits of the force.
var<storage, read_write> breaks: array<vec4<u32>>;
var<storage, read_write> marks: array<array<Packed, 2>>;
var<storage, read_write> load_sums: array<u32>;
var<storage, read_write> loads: array<vec2<f32>>;
