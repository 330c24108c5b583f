// The buffers, to be written and read. `read.wesl` says what they hold.

import package::common::records::{
    BallGap, Body, Bounds, Carried, FoundPair, HistoryLink, HubPart, Impulses, Listing, Material, Packed,
    PiecePair, Placement, Plan, Pose, Range, Report, SolverBody, State, Sums,
};
import package::dialects::portable::{Duo, Quad};
import package::joints::records::{Joint, JointReading, JointRows, Vectors};
import package::mechanisms::records::{Factor, Mechanism, Node};

var<storage, read_write> plan: Plan;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> joints: array<Joint>;
// By feed: the bodies that it has let in.
var<storage, read_write> feeds: array<u32>;
// For each body of an offer, whether its region is barred; then where each one's rivals begin and end; then those lists.
var<storage, read_write> rivals: array<u32>;
var<storage, read_write> materials: array<Material>;
var<storage, read_write> history_links: array<HistoryLink>;
var<storage, read_write> history_loads: array<Packed>;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> cells: array<u32>;
var<storage, read_write> scan_sums: array<u32>;
var<storage, read_write> entries: array<Listing>;
var<storage, read_write> ranges: array<Range>;
var<storage, read_write> solver_bodies: array<SolverBody>;
var<storage, read_write> motions: array<Quad>;
var<storage, read_write> links: array<u32>;
var<storage, read_write> link_keys: array<u32>;
var<storage, read_write> hub_parts: array<HubPart>;
var<storage, read_write> found_pairs: array<FoundPair>;
var<storage, read_write> ball_gaps: array<BallGap>;
var<storage, read_write> ball_impulses: array<Quad>;
var<storage, read_write> ball_kicks: array<Packed>;
var<storage, read_write> pairs: array<vec2<u32>>;
var<storage, read_write> general_pairs: array<vec2<u32>>;
var<storage, read_write> piece_pairs: array<PiecePair>;
var<storage, read_write> manifold_gaps: array<Quad>;
var<storage, read_write> impulses: array<Impulses>;
var<storage, read_write> wrenches: array<Duo>;
var<storage, read_write> joint_rows: array<JointRows>;
var<storage, read_write> joint_links: array<vec4<u32>>;
var<storage, read_write> mechanisms: array<Mechanism>;
var<storage, read_write> nodes: array<Node>;
var<storage, read_write> factors: array<Factor>;
var<storage, read_write> joint_readings: array<JointReading>;
var<storage, read_write> velocities: array<Vectors>;
var<storage, read_write> carried: array<Carried>;
var<storage, read_write> reports: array<Report>;
var<storage, read_write> sums: array<Sums>;
// A broken joint's slot, its generation and the bits of the force and the torque.
var<storage, read_write> breaks: array<vec4<u32>>;
var<storage, read_write> marks: array<array<Packed, 2>>;
var<storage, read_write> load_sums: array<u32>;
var<storage, read_write> loads: array<vec2<f32>>;

// These can only be written.
var entry_bounds: texture_storage_2d_array<rgba32uint, write>;
var swept_bodies: texture_storage_2d_array<rgba32uint, write>;
var ball_pairs: texture_storage_2d_array<rgba32uint, write>;
var manifolds: texture_storage_2d_array<rgba32uint, write>;
var points: texture_storage_2d_array<rgba32uint, write>;
var layouts: texture_storage_2d_array<rgba32uint, write>;
var mobilities: texture_storage_2d_array<rgba32uint, write>;
