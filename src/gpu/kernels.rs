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
    Edits,
    Once,
    /// As many items as the plan says at this offset.
    Planned(usize),
}

const BALLS: Over = Over::Planned(offset_of!(Plan, balls));
const BOX_PAIRS: Over = Over::Planned(offset_of!(Plan, box_pairs));
const MIXED_PAIRS: Over = Over::Planned(offset_of!(Plan, mixed_pairs));
const MANIFOLDS: Over = Over::Planned(offset_of!(Plan, manifolds));
const CONTACTS: Over = Over::Planned(offset_of!(Plan, contacts));
const HUBS: Over = Over::Planned(offset_of!(Plan, hubs));

pub struct Description {
    /// The label in profiles, and mostly the name of its file.
    pub name: &'static str,
    /// The stage that its time counts towards.
    pub stage: &'static str,
    pub over: Over,
    pieces: &'static [&'static str],
    /// Which of `SWITCHES` is true in its source.
    switch: &'static str,
}

const SWITCHES: [&str; 3] = ["FIRST_SWEEP", "IMPACT", "NUDGE"];

macro_rules! piece {
    ($path:literal) => {
        include_str!(concat!("../../shaders/", $path, ".wgsl"))
    };
}

macro_rules! kernels {
    ($($kernel:ident $name:literal $stage:literal $over:expr, [$($piece:literal),*] $($switch:literal)?;)*) => {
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
                        switch: concat!($($switch)?),
                    }),*
                }
            }
        }
    };
}

kernels! {
    Edit "edit" "edits" Over::Edits, ["world/edit"];

    Bounds "bounds" "grid" Over::Slots, ["common/travel", "broadphase/bounds"];
    Count "count" "grid" Over::Slots, ["broadphase/grid", "broadphase/count"];
    ScanSums "scan_sums" "grid" Over::Chunks, ["broadphase/scan_sums"];
    Scan "scan" "grid" Over::Chunks, ["broadphase/scan"];
    Scatter "scatter" "grid" Over::Slots, ["broadphase/scatter"];
    Pairs "pairs" "pairs" Over::Slots, ["broadphase/grid", "broadphase/lookup", "broadphase/search", "broadphase/pairs"];
    Plan "plan" "pairs" Over::Once, ["common/plan"];

    BallContacts "ball_contacts" "contacts" BALLS,
        ["common/travel", "common/nearest", "narrowphase/approach", "narrowphase/ball_contacts"];
    BoxContacts "box_contacts" "contacts" BOX_PAIRS,
        ["common/travel", "common/nearest", "narrowphase/approach", "narrowphase/manifold", "narrowphase/clip",
         "narrowphase/box_contacts"];
    MixedContacts "mixed_contacts" "contacts" MIXED_PAIRS,
        ["common/travel", "common/nearest", "narrowphase/approach", "narrowphase/manifold", "narrowphase/mixed_contacts"];
    BallSeams "ball_seams" "contacts" BALLS, ["narrowphase/ball_seams", "narrowphase/seams"];
    ManifoldSeams "manifold_seams" "contacts" MANIFOLDS, ["narrowphase/manifold_seams", "narrowphase/seams"];
    Survey "survey" "contacts" CONTACTS, ["narrowphase/survey"];

    Load "load" "warm start" Over::Slots, ["solver/load"];
    Link "link" "warm start" CONTACTS, ["solver/link"];
    Order "order" "warm start" Over::Slots, ["solver/order"];
    BallWarmStart "ball_warm_start" "warm start" BALLS, ["solver/history", "solver/ball_warm_start"];
    ManifoldWarmStart "manifold_warm_start" "warm start" MANIFOLDS,
        ["solver/history", "solver/wrench", "solver/manifold_warm_start"];
    Remember "remember" "warm start" CONTACTS, ["solver/remember"];

    BallUntangle "ball_untangle" "untangling" BALLS, ["solver/untangle", "solver/ball_untangle"];
    ManifoldUntangle "manifold_untangle" "untangling" MANIFOLDS,
        ["solver/untangle", "solver/response", "solver/manifold_untangle"];
    NudgeGather "nudge_gather" "untangling" Over::Slots, ["solver/accumulate", "solver/gather"] "NUDGE";
    HubNudgeGather "hub_nudge_gather" "untangling" HUBS, ["solver/accumulate", "solver/hub_gather"] "NUDGE";

    BallMark "ball_mark" "impacts" BALLS, ["solver/impact", "solver/ball_mark"];
    BallImpact "ball_impact" "impacts" BALLS, ["solver/impact", "solver/ball_impact"];
    ManifoldMark "manifold_mark" "impacts" MANIFOLDS,
        ["solver/impact", "solver/response", "solver/wrench", "solver/manifold_mark"];
    ManifoldImpact "manifold_impact" "impacts" MANIFOLDS,
        ["solver/impact", "solver/response", "solver/wrench", "solver/manifold_impact"];
    ImpactGather "impact_gather" "impacts" Over::Slots, ["solver/accumulate", "solver/gather"] "IMPACT";
    HubImpactGather "hub_impact_gather" "impacts" HUBS, ["solver/accumulate", "solver/hub_gather"] "IMPACT";

    FirstBallSweep "first_ball_sweep" "solver" BALLS, ["solver/bias", "solver/ball_sweep"] "FIRST_SWEEP";
    BallSweep "ball_sweep" "solver" BALLS, ["solver/bias", "solver/ball_sweep"];
    FirstManifoldSweep "first_manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"] "FIRST_SWEEP";
    ManifoldSweep "manifold_sweep" "solver" MANIFOLDS,
        ["solver/bias", "solver/response", "solver/wrench", "solver/manifold_sweep"];
    Gather "gather" "solver" Over::Slots, ["solver/accumulate", "solver/gather"];
    HubGather "hub_gather" "solver" HUBS, ["solver/accumulate", "solver/hub_gather"];

    HoldBack "hold_back" "integration" Over::Slots,
        ["common/nearest", "broadphase/grid", "broadphase/lookup", "solver/hold_back"];
    Integrate "integrate" "integration" Over::Slots, ["solver/integrate"];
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
            let _ = writeln!(source, "const {switch} = {};", switch == description.switch);
        }
        let mut bindings = Vec::new();
        let pieces = [piece!("common/records"), piece!("common/maths")].iter().chain(description.pieces);
        for line in pieces.flat_map(|piece| piece.lines()) {
            if let Some(mut binding) = binding_of(line) {
                if matches!(description.switch, "IMPACT" | "NUDGE") && binding.buffer == Buffer::BallImpulses {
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
