// The buffers, to be written and read. `read.wesl` says what they hold.

import package::common::records::{
    BallGap, BallImpulse, Body, Bounds, Entry, HistoryRecord, HubPart, Material, Motion, Packed, PiecePair, Placement,
    Plan, Pose, QueryHit, Range, Report, SolverBody, State, StoredManifold, Sums,
};
import package::joints::records::{Joint, JointReading, JointRows, Vectors};
import package::mechanisms::records::{Factor, Mechanism, Mobility, Node};

var<storage, read_write> plan: Plan;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> joints: array<Joint>;
// By feed: the bodies that it has let in.
var<storage, read_write> feeds: array<u32>;
var<storage, read_write> rivals: array<u32>;
var<storage, read_write> materials: array<Material>;
var<storage, read_write> history: array<HistoryRecord>;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> ranks: array<u32>;
var<storage, read_write> scan_sums: array<u32>;
var<storage, read_write> entries: array<Entry>;
var<storage, read_write> ranges: array<Range>;
var<storage, read_write> solver_bodies: array<SolverBody>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> links: array<u32>;
var<storage, read_write> link_keys: array<u32>;
var<storage, read_write> hub_parts: array<HubPart>;
var<storage, read_write> ball_pairs: array<vec4<u32>>;
var<storage, read_write> ball_gaps: array<BallGap>;
var<storage, read_write> ball_impulses: array<BallImpulse>;
var<storage, read_write> ball_kicks: array<Packed>;
var<storage, read_write> pairs: array<vec2<u32>>;
var<storage, read_write> general_pairs: array<vec2<u32>>;
var<storage, read_write> piece_pairs: array<PiecePair>;
var<storage, read_write> manifolds: array<StoredManifold>;
var<storage, read_write> points: array<vec4<f32>>;
var<storage, read_write> impulses: array<vec4<f32>>;
var<storage, read_write> wrenches: array<vec2<f32>>;
var<storage, read_write> joint_rows: array<JointRows>;
var<storage, read_write> joint_links: array<vec4<u32>>;
var<storage, read_write> mechanisms: array<Mechanism>;
var<storage, read_write> nodes: array<Node>;
var<storage, read_write> factors: array<Factor>;
var<storage, read_write> mobilities: array<Mobility>;
var<storage, read_write> joint_readings: array<JointReading>;
var<storage, read_write> velocities: array<Vectors>;
var<storage, read_write> carried: array<HistoryRecord>;
var<storage, read_write> reports: array<Report>;
var<storage, read_write> query_hits: array<QueryHit>;
var<storage, read_write> sums: array<Sums>;
// A broken joint's slot, its generation and the bits of the force and the torque.
var<storage, read_write> breaks: array<vec4<u32>>;
var<storage, read_write> marks: array<array<Packed, 2>>;
var<storage, read_write> load_sums: array<u32>;
var<storage, read_write> loads: array<vec2<f32>>;
