//! The table of kernels: the pieces of WGSL that each is joined from, and what it runs over.

use std::fmt::Write;
use std::mem::offset_of;

use super::buffers::Buffer;
use super::constants;
use super::records::{Plan, Stage};
use crate::model::tuning;

/// What a kernel has a thread for.
#[derive(Clone, Copy, Debug)]
pub enum Over {
    /// Slots, or places, of which there are never more.
    Slots,
    /// Chunks of 32 buckets.
    Chunks,
    /// The edits, pushes or sums of the job.
    Items,
    /// The same, with a workgroup for each.
    Probes,
    Joints,
    Once,
    /// As many items as the plan says at this offset.
    Planned(usize),
}

const BALLS: Over = Over::Planned(offset_of!(Plan, balls));
const BOX_PAIRS: Over = Over::Planned(offset_of!(Plan, box_pairs));
const MIXED_PAIRS: Over = Over::Planned(offset_of!(Plan, mixed_pairs));
const MANIFOLDS: Over = Over::Planned(offset_of!(Plan, manifolds));
const CONTACTS: Over = Over::Planned(offset_of!(Plan, contacts));
const GENERAL_PAIRS: Over = Over::Planned(offset_of!(Plan, general_pairs));
const PIECE_PAIRS: Over = Over::Planned(offset_of!(Plan, piece_pairs));
const REPORTS: Over = Over::Planned(offset_of!(Plan, reports));
const CARRIED: Over = Over::Planned(offset_of!(Plan, carried));
const GATHERED: Over = Over::Planned(offset_of!(Plan, gathered));
const HUBS: Over = Over::Planned(offset_of!(Plan, hubs));

pub struct Description {
    /// The label in profiles, and mostly the name of its file.
    pub name: &'static str,
    /// The stage that its time counts towards.
    pub stage: &'static str,
    pub over: Over,
    pieces: &'static [&'static str],
    /// Which of `SWITCHES` are true in its source.
    switches: &'static [&'static str],
}

const SWITCHES: [&str; 4] = ["FIRST_SWEEP", "ROLLING", "IMPACT", "NUDGE"];

macro_rules! piece {
    ($path:literal) => {
        include_str!(concat!("../../shaders/", $path, ".wgsl"))
    };
}

macro_rules! kernels {
    ($($kernel:ident $name:literal $stage:literal $over:expr, [$($piece:literal),*] $($switch:literal)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kernel { $($kernel),* }

        impl Kernel {
            pub const ALL: &[Self] = &[$(Self::$kernel),*];

            pub fn description(self) -> Description {
                match self {
                    $(Self::$kernel => Description {
                        name: $name,
                        stage: $stage,
                        over: $over,
                        pieces: &[$(piece!($piece)),*],
                        switches: &[$($switch),*],
                    }),*
                }
            }
        }
    };
}

kernels! {
    Edit "edit" "edits" Over::Items, ["world/pose", "world/edit"];
    JointEdit "joint_edit" "edits" Over::Items, ["joints/joint_edit"];
    Blast "blast" "edits" Over::Slots, ["world/probe", "world/blast"];

    Bounds "bounds" "grid" Over::Slots, ["common/travel", "broadphase/bounds"];
    Count "count" "grid" Over::Slots, ["broadphase/grid", "broadphase/count"];
    ScanSums "scan_sums" "grid" Over::Chunks, ["broadphase/scan_sums"];
    Scan "scan" "grid" Over::Chunks, ["broadphase/scan"];
    Scatter "scatter" "grid" Over::Slots, ["broadphase/scatter"];
    Pairs "pairs" "pairs" Over::Slots,
        ["broadphase/grid", "broadphase/lookup", "broadphase/search", "joints/are_joined", "broadphase/pairs"];
    Plan "plan" "pairs" Over::Once, ["common/plan"];

    BallContacts "ball_contacts" "contacts" BALLS,
        ["common/travel", "shapes/nearest", "shapes/primitive", "narrowphase/approach", "narrowphase/in_order",
         "narrowphase/count_contact", "narrowphase/ball_contacts"];
    BoxContacts "box_contacts" "contacts" BOX_PAIRS,
        ["common/travel", "shapes/nearest", "shapes/primitive", "narrowphase/approach", "narrowphase/in_order",
         "narrowphase/count_contact", "narrowphase/manifold", "narrowphase/pressure", "narrowphase/clip",
         "narrowphase/box_contacts"];
    MixedContacts "mixed_contacts" "contacts" MIXED_PAIRS,
        ["common/travel", "shapes/nearest", "shapes/primitive", "narrowphase/approach", "narrowphase/in_order",
         "narrowphase/count_contact", "narrowphase/manifold", "narrowphase/mixed_contacts"];
    Expand "expand" "contacts" GENERAL_PAIRS,
        ["common/travel", "shapes/nearest", "shapes/pieces", "narrowphase/approach", "narrowphase/in_order",
         "narrowphase/expand"];
    PieceContacts "piece_contacts" "contacts" PIECE_PAIRS,
        ["common/travel", "shapes/nearest", "shapes/pieces", "shapes/separation", "narrowphase/approach",
         "narrowphase/piece_pair", "narrowphase/count_contact", "narrowphase/manifold", "narrowphase/outline",
         "narrowphase/piece_contacts"];
    BallSeams "ball_seams" "contacts" BALLS,
        ["shapes/nearest", "shapes/pieces", "narrowphase/ball_seams", "narrowphase/seams"];
    ManifoldSeams "manifold_seams" "contacts" MANIFOLDS,
        ["shapes/nearest", "shapes/pieces", "narrowphase/manifold_seams", "narrowphase/seams"];
    Survey "survey" "contacts" CONTACTS, ["narrowphase/survey"];

    Load "load" "warm start" Over::Slots, ["solver/rotation", "solver/load"];
    Link "link" "warm start" CONTACTS, ["solver/enter", "solver/link"];
    Order "order" "warm start" Over::Slots, ["solver/order"];
    BallWarmStart "ball_warm_start" "warm start" BALLS, ["solver/history", "solver/ball_warm_start"];
    ManifoldWarmStart "manifold_warm_start" "warm start" MANIFOLDS,
        ["solver/history", "solver/wrench", "solver/manifold_warm_start"];
    BallRollStart "ball_roll_start" "warm start" BALLS,
        ["solver/history", "solver/rolling_lever", "solver/ball_roll_start"];
    ManifoldRollStart "manifold_roll_start" "warm start" MANIFOLDS,
        ["solver/history", "solver/rolling_lever", "solver/wrench", "solver/manifold_roll_start"];
    Remember "remember" "warm start" CONTACTS, ["solver/remember"];

    BallUntangle "ball_untangle" "untangling" BALLS, ["solver/tally", "solver/untangle", "solver/ball_untangle"];
    ManifoldUntangle "manifold_untangle" "untangling" MANIFOLDS,
        ["solver/tally", "solver/untangle", "solver/response", "solver/manifold_untangle"];
    NudgeGather "nudge_gather" "untangling" GATHERED, ["solver/accumulate", "solver/gather"] "NUDGE";
    HubNudgeGather "hub_nudge_gather" "untangling" HUBS, ["solver/accumulate", "solver/hub_gather"] "NUDGE";

    BallMark "ball_mark" "impacts" BALLS, ["solver/tally", "solver/impact", "solver/ball_mark"];
    BallImpact "ball_impact" "impacts" BALLS, ["solver/tally", "solver/impact", "solver/ball_impact"];
    ManifoldMark "manifold_mark" "impacts" MANIFOLDS,
        ["solver/tally", "solver/impact", "solver/response", "solver/wrench", "solver/manifold_mark"];
    ManifoldImpact "manifold_impact" "impacts" MANIFOLDS,
        ["solver/tally", "solver/impact", "solver/response", "solver/wrench", "solver/manifold_impact"];
    ImpactGather "impact_gather" "impacts" GATHERED, ["solver/accumulate", "solver/gather"] "IMPACT";
    HubImpactGather "hub_impact_gather" "impacts" HUBS, ["solver/accumulate", "solver/hub_gather"] "IMPACT";

    FirstBallSweep "first_ball_sweep" "solver" BALLS, ["solver/bias", "solver/ball_sweep"] "FIRST_SWEEP";
    BallSweep "ball_sweep" "solver" BALLS, ["solver/bias", "solver/ball_sweep"];
    FirstRollingBallSweep "first_rolling_ball_sweep" "solver" BALLS,
        ["solver/bias", "solver/ball_sweep"] "FIRST_SWEEP" "ROLLING";
    RollingBallSweep "rolling_ball_sweep" "solver" BALLS, ["solver/bias", "solver/ball_sweep"] "ROLLING";
    FirstManifoldSweep "first_manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"] "FIRST_SWEEP";
    ManifoldSweep "manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"];
    FirstRollingManifoldSweep "first_rolling_manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"] "FIRST_SWEEP" "ROLLING";
    RollingManifoldSweep "rolling_manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"] "ROLLING";
    Gather "gather" "solver" GATHERED, ["solver/accumulate", "solver/gather"];
    HubGather "hub_gather" "solver" HUBS, ["solver/accumulate", "solver/hub_gather"];
    Push "push" "solver" Over::Items, ["solver/push"];

    JointList "joint_list" "joints" Over::Joints, ["joints/joint_list"];
    Reorient "reorient" "joints" Over::Slots, ["solver/rotation", "joints/reorient"];
    JointLink "joint_link" "joints" Over::Joints, ["solver/enter", "joints/joint_link"];
    JointPrepare "joint_prepare" "joints" Over::Joints, ["joints/joint", "joints/joint_prepare"];
    JointSweep "joint_sweep" "joints" Over::Joints, ["joints/joint", "joints/joint_sweep"];
    JointSettle "joint_settle" "joints" Over::Joints, ["joints/joint", "joints/joint_settle"];

    HoldBack "hold_back" "integration" Over::Slots,
        ["shapes/nearest", "shapes/pieces", "broadphase/grid", "broadphase/lookup", "joints/are_joined",
         "solver/hold_back"];
    Integrate "integrate" "integration" Over::Slots, ["solver/rotation", "solver/integrate"];
    Origins "origins" "integration" Over::Slots, ["world/pose", "world/origins"];

    WakeNear "wake_near" "sleep" Over::Slots,
        ["broadphase/grid", "broadphase/lookup", "broadphase/search", "sleep/wake", "sleep/wake_near"];
    WakeUnsupported "wake_unsupported" "sleep" Over::Slots, ["sleep/wake", "sleep/wake_unsupported"];
    JointWake "joint_wake" "sleep" Over::Joints, ["sleep/wake", "joints/joint_wake"];
    Rouse "rouse" "sleep" Over::Slots, ["sleep/rouse"];
    Carry "carry" "sleep" Over::Slots, ["sleep/carry"];
    Keep "keep" "sleep" CARRIED, ["sleep/keep"];
    TieContacts "tie_contacts" "sleep" CONTACTS, ["sleep/islands", "sleep/tie_contacts"];
    TieJoints "tie_joints" "sleep" Over::Joints, ["sleep/islands", "joints/tie_joints"];
    Muster "muster" "sleep" Over::Slots, ["sleep/islands", "sleep/muster"];
    Doze "doze" "sleep" Over::Slots, ["sleep/islands", "sleep/doze"];

    Sense "sense" "events" PIECE_PAIRS,
        ["common/travel", "shapes/nearest", "shapes/pieces", "shapes/separation", "narrowphase/approach",
         "narrowphase/piece_pair", "reports/append", "reports/sense"];
    BallWatch "ball_watch" "events" BALLS, ["reports/append", "reports/watch", "reports/ball_watch"];
    ManifoldWatch "manifold_watch" "events" MANIFOLDS, ["reports/append", "reports/watch", "reports/manifold_watch"];
    DormantWatch "dormant_watch" "events" Over::Slots, ["reports/append", "reports/dormant_watch"];
    Total "total" "events" REPORTS, ["reports/total"];
    ImpactTotal "impact_total" "events" REPORTS, ["reports/total"] "IMPACT";

    Extents "extents" "queries" Over::Slots, ["broadphase/grid", "queries/extents"];
    Rays "rays" "queries" Over::Probes,
        ["shapes/nearest", "shapes/pieces", "broadphase/grid", "broadphase/lookup", "world/probe", "queries/rays"];
    Overlaps "overlaps" "queries" Over::Probes,
        ["shapes/nearest", "shapes/pieces", "shapes/separation", "broadphase/grid", "broadphase/lookup", "world/probe",
         "queries/overlaps"];
    Sums "sums" "queries" Over::Items, ["queries/sums"];

    BallMarks "ball_marks" "overlay" BALLS, ["overlay/mark", "overlay/ball_marks"];
    ManifoldMarks "manifold_marks" "overlay" MANIFOLDS, ["overlay/mark", "overlay/manifold_marks"];
    Loads "loads" "overlay" Over::Slots, ["overlay/loads"];
    ShowLoads "show_loads" "overlay" Over::Slots, ["overlay/show_loads"];
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub buffer: Buffer,
    pub kind: wgpu::BufferBindingType,
}

impl Kernel {
    /// The kernel's WGSL, with its buffers numbered in the order that it names them.
    pub fn source(self) -> (String, Vec<Binding>) {
        let description = self.description();
        let mut source = tuning::wgsl() + &constants::wgsl();
        for switch in SWITCHES {
            let _ = writeln!(source, "const {switch} = {};", description.switches.contains(&switch));
        }
        let mut bindings = Vec::new();
        let pieces = [piece!("common/records"), piece!("common/maths")].iter().chain(description.pieces);
        for line in pieces.flat_map(|piece| piece.lines()) {
            if let Some(mut binding) = binding_of(line) {
                if matches!(description.switches, ["IMPACT" | "NUDGE"]) && binding.buffer == Buffer::BallImpulses {
                    binding.buffer = Buffer::BallKicks;
                }
                let _ = write!(source, "@group(0) @binding({}) ", bindings.len());
                bindings.push(binding);
            }
            source.extend([line, "\n"]);
        }
        (source, bindings)
    }
}

/// Reads a line such as `var<storage, read> bodies: array<Body>;`.
fn binding_of(line: &str) -> Option<Binding> {
    let (space, rest) = line.strip_prefix("var<")?.split_once("> ")?;
    let kind = match space {
        "uniform" => wgpu::BufferBindingType::Uniform,
        "storage, read" => wgpu::BufferBindingType::Storage { read_only: true },
        "storage, read_write" => wgpu::BufferBindingType::Storage { read_only: false },
        _ => return None,
    };
    let name = rest.split_once(':')?.0;
    Buffer::ALL.iter().find(|buffer| buffer.name() == name).map(|&buffer| Binding { buffer, kind })
}

#[derive(Debug)]
pub struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub bindings: Vec<Binding>,
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, kernel: Kernel) -> Self {
        let label = Some(kernel.description().name);
        let (source, bindings) = kernel.source();
        let entry = |(binding, number): (&Binding, u32)| {
            let is_stage = binding.buffer == Buffer::Stage;
            let min_binding_size = wgpu::BufferSize::new(if is_stage { size_of::<Stage>() as u64 } else { 0 });
            wgpu::BindGroupLayoutEntry {
                binding: number,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty: binding.kind, has_dynamic_offset: is_stage, min_binding_size },
                count: None,
            }
        };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layouts)),
            module: &module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, layout, bindings }
    }
}
