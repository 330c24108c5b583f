//! The table of a world's buffers. `shaders/buffers` declares them for the kernels, under the same names.

use wgpu::BufferUsages;

use super::constants::{EXTENT_WORDS, MOST_ITERATIONS, MOST_SUBSTEPS, QUERIES_IN_A_ROUND};
use super::records;
use crate::model::{Material, tuning};

/// What a buffer has a record for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Fixed(u32),
    /// Made anew for each use.
    Batch,
    Slots,
    Heads,
    Cells,
    ScanSums,
    Balls,
    /// The same, while steps have passes for effort.
    ExtraBalls,
    Pairs,
    Manifolds,
    Edges,
    HubParts,
    History,
    GeneralPairs,
    PiecePairs,
    Reports,
    Geometry,
    Materials,
    /// Three for each node in the BVH of a mesh that has a map.
    WallSums,
    Joints,
    /// One for each joint, and then two for each slot if bodies exclude each other.
    JointLists,
    Links,
    Couplings,
    Members,
    Weldments,
    Emitters,
    /// Words: those of the rounds, and one for each contact where any can bounce.
    Impacts,
    Wrenches,
    /// These have one record while their feature is not in use.
    Islands,
    EffortIslands,
    JointBackups,
    WallBackups,
    Starts,
    Carried,
    Roles,
    Previous,
    Marks,
    Loads,
    ControlledSlots,
    ControlledJoints,
}

/// The distance between the records of a table that is bound at an offset, and the bytes of each that are bound.
pub const OFFSET_STRIDE: u32 = 256;
const OFFSET_RECORD: u64 = 16;
/// What `impacts` has for each round, before its list.
pub const IMPACT_ROUND_BYTES: u32 = 80;

/// There are no more queries than states could fit in the largest buffer.
const MOST_QUERY_ROUNDS: u32 = (i32::MAX as u32 / size_of::<records::State>() as u32).div_ceil(QUERIES_IN_A_ROUND);

macro_rules! buffers {
    ($($buffer:ident $name:literal $stride:expr, $unit:expr, $lasting:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Buffer { $($buffer),* }

        impl Buffer {
            pub const ALL: &[Self] = &[$(Self::$buffer),*];

            /// As the shaders name it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$buffer => $name),* }
            }

            /// Bytes in a record.
            pub fn stride(self) -> u64 {
                match self { $(Self::$buffer => $stride as u64),* }
            }

            /// What it has a record for.
            pub fn unit(self) -> Unit {
                match self { $(Self::$buffer => $unit),* }
            }

            /// Whether it holds anything from one step to the next.
            pub fn is_lasting(self) -> bool {
                match self { $(Self::$buffer => $lasting),* }
            }
        }
    };
}

buffers! {
    Parameters "parameters" size_of::<records::Parameters>(), Unit::Fixed(1), true;
    Iteration "iteration" OFFSET_STRIDE, Unit::Fixed(MOST_ITERATIONS), true;
    PairLaws "pair_laws" size_of::<records::PairLaw>(), Unit::Fixed(tuning::MOST_PAIRS), true;
    Plan "plan" size_of::<records::Plan>(), Unit::Fixed(1), true;
    Counters "counters" size_of::<records::Counters>(), Unit::Fixed(1), true;
    Confirmed "confirmed" 4, Unit::Fixed(1), true;
    Emitters "emitters" 4, Unit::Emitters, true;
    BatchRound "batch_round" OFFSET_STRIDE, Unit::Batch, false;
    Sinks "sinks" 4, Unit::Batch, false;
    Rivals "rivals" 4, Unit::Batch, false;
    Edits "edits" size_of::<records::Edit>(), Unit::Batch, false;
    JointEdits "joint_edits" size_of::<records::JointEdit>(), Unit::Batch, false;
    Fields "fields" size_of::<records::Field>(), Unit::Batch, false;
    Pushes "pushes" size_of::<records::Push>(), Unit::Batch, false;
    Queries "queries" size_of::<records::Query>(), Unit::Batch, false;
    Sums "sums" size_of::<records::Sums>(), Unit::Batch, false;

    Bodies "bodies" size_of::<records::Body>(), Unit::Slots, true;
    States "states" size_of::<records::State>(), Unit::Slots, true;
    Poses "poses" size_of::<records::Pose>(), Unit::Slots, true;
    Starts "starts" 48, Unit::Starts, true;
    PreviousPoses "previous_poses" size_of::<records::Pose>(), Unit::Previous, true;
    Geometry "geometry" 16, Unit::Geometry, true;
    Materials "materials" size_of::<Material>(), Unit::Materials, true;
    WallSums "wall_sums" 16, Unit::WallSums, true;
    Joints "joints" size_of::<records::Joint>(), Unit::Joints, true;
    HistoryHeads "history_heads" 4, Unit::Heads, true;
    History "history" size_of::<records::HistoryRecord>(), Unit::History, true;
    Roles "roles" 4, Unit::Roles, true;
    Velocities "velocities" 32, Unit::ControlledSlots, true;
    Forces "forces" 32, Unit::ControlledSlots, true;
    JointReadings "joint_readings" size_of::<records::JointReading>(), Unit::Joints, true;
    JointTargets "joint_targets" 16, Unit::ControlledJoints, true;

    Grid "grid" 288, Unit::Fixed(1), false;
    Squeezes "squeezes" 48 * MOST_SUBSTEPS, Unit::Fixed(1), false;
    ExtraSubsteps "extra_substeps" 48 * MOST_SUBSTEPS, Unit::Fixed(1), false;
    ExtraCounts "extra_counts" 12 * MOST_SUBSTEPS, Unit::Fixed(1), false;
    Impacts "impacts" 4, Unit::Impacts, false;
    NextMarks "next_marks" 32 * MOST_ITERATIONS, Unit::Fixed(1), false;
    Aabbs "aabbs" 32, Unit::Slots, false;
    Placements "placements" size_of::<records::Placement>(), Unit::Slots, false;
    Cells "cells" 4, Unit::Cells, false;
    ScanSums "scan_sums" 4, Unit::ScanSums, false;
    Ranks "ranks" 4, Unit::Cells, false;
    Proxies "proxies" 48, Unit::Slots, false;
    Adjacencies "adjacencies" 96, Unit::Slots, false;
    Clusters "clusters" 64, Unit::Slots, false;
    EffortIslands "effort_islands" 24, Unit::EffortIslands, false;
    SolverBodies "solver_bodies" 64, Unit::Slots, false;
    Motions "motions" 64, Unit::Slots, false;
    Edges "edges" 4, Unit::Edges, false;
    EdgeKeys "edge_keys" 4, Unit::Edges, false;
    ExtraBalls "extra_balls" 4, Unit::ExtraBalls, false;
    HubParts "hub_parts" 96, Unit::HubParts, false;

    BallPairs "ball_pairs" 16, Unit::Balls, false;
    BallGaps "ball_gaps" size_of::<records::BallGap>(), Unit::Balls, false;
    BallImpulses "ball_impulses" 16, Unit::Balls, false;
    BallKicks "ball_kicks" 12, Unit::Balls, false;

    Pairs "pairs" 8, Unit::Pairs, false;
    Manifolds "manifolds" size_of::<records::StoredManifold>(), Unit::Manifolds, false;
    Points "points" 3 * 16, Unit::Manifolds, false;
    Impulses "impulses" 3 * 16, Unit::Manifolds, false;
    Wrenches "wrenches" 8, Unit::Wrenches, false;
    GeneralPairs "general_pairs" 8, Unit::GeneralPairs, false;
    PiecePairs "piece_pairs" 24, Unit::PiecePairs, false;

    JointRows "joint_rows" 256, Unit::Joints, false;
    JointBackups "joint_backups" 112, Unit::JointBackups, false;
    WallBackups "wall_backups" 16, Unit::WallBackups, false;
    JointLists "joint_lists" 16, Unit::JointLists, false;
    Articulations "articulations" 44, Unit::Joints, false;
    Links "links" 288, Unit::Links, false;
    Factors "factors" 336, Unit::Links, false;
    Mobilities "mobilities" 352, Unit::Links, false;
    Couplings "couplings" 1152, Unit::Couplings, false;
    Members "members" 160, Unit::Members, false;
    Weldments "weldments" 560, Unit::Weldments, false;
    Breaks "breaks" 16, Unit::Joints, false;
    Islands "islands" 8, Unit::Islands, false;
    Carried "carried" size_of::<records::HistoryRecord>(), Unit::Carried, false;
    Reports "reports" size_of::<records::Report>(), Unit::Reports, false;
    QueryHits "query_hits" size_of::<records::QueryHit>(), Unit::Reports, false;
    Extents "extents" 4, Unit::Fixed(EXTENT_WORDS + 4 * MOST_QUERY_ROUNDS), false;
    Marks "marks" 24, Unit::Marks, false;
    LoadSums "load_sums" 4, Unit::Loads, false;
    Loads "loads" 16, Unit::Loads, false;
}

impl Buffer {
    /// The buffer whose memory it uses, which is as large as any that use it. Some are done with before a later stage needs theirs.
    pub fn home(self) -> Self {
        match self {
            Self::Aabbs => Self::Motions,
            Self::Ranks => Self::Cells,
            Self::Pairs | Self::EdgeKeys => Self::BallKicks,
            Self::GeneralPairs => Self::Edges,
            Self::QueryHits => Self::Reports,
            other => other,
        }
    }

    /// For a table of which each dispatch is given its own record: the size of that.
    pub fn offset_record(self) -> Option<wgpu::BufferSize> {
        wgpu::BufferSize::new(OFFSET_RECORD).filter(|_| matches!(self, Self::Iteration | Self::BatchRound))
    }

    pub fn usage(self) -> BufferUsages {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        match self {
            Self::Parameters | Self::PairLaws | Self::Iteration | Self::BatchRound => copies | BufferUsages::UNIFORM,
            Self::Plan | Self::Squeezes | Self::ExtraSubsteps | Self::Impacts | Self::NextMarks => {
                copies | BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT
            }
            Self::Extents => copies | BufferUsages::STORAGE | BufferUsages::INDIRECT,
            Self::Grid => copies | BufferUsages::STORAGE | BufferUsages::UNIFORM,
            Self::Poses | Self::PreviousPoses | Self::Marks => copies | BufferUsages::STORAGE | BufferUsages::VERTEX,
            _ => copies | BufferUsages::STORAGE,
        }
    }
}
