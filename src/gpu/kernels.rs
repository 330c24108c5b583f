//! The table of kernels. `build.rs` reads it too, and compiles each kernel's file with its imports.

/// The lists whose lengths only the GPU knows.
#[derive(Clone, Copy, Debug)]
pub enum Listed {
    Balls,
    BoxPairs,
    MixedPairs,
    Manifolds,
    WideManifolds,
    Contacts,
    Hubs,
    HubParts,
    GeneralPairs,
    PiecePairs,
    Reports,
    Carried,
    Gathered,
    Mechanisms,
    LinkedPlaces,
    LinkedMechanisms,
}

/// What a kernel has a thread for.
#[derive(Clone, Copy, Debug)]
pub enum Over {
    /// Slots, or places, of which there are never more.
    Slots,
    /// Chunks of 32 buckets.
    Chunks,
    Buckets,
    /// The history's heads, so many to a thread.
    Heads(u32),
    /// The edits of one round of a batch of changes.
    Edits,
    /// The pushes, sums or offered bodies of the job.
    Items,
    /// The same, with a workgroup for each.
    Probes,
    Joints,
    /// Sets of joined bodies, of which there are never more than joints.
    JointSets,
    Once,
    /// As many items as the plan says.
    Planned(Listed),
    /// The second list in a substep's last sweep. The other sweeps have nothing to do unless some body has links.
    Swept(Listed, Listed),
    /// The bodies whose brace may change in this substep.
    Squeezed,
    /// One of the lists of an impact round.
    Impacts(Struck),
}

/// What an impact round asks for. Contacts are of two kinds: 0 for ball contacts, and 1 for manifolds.
#[derive(Clone, Copy, Debug)]
pub enum Struck {
    /// The contacts of the bodies that the round before has struck.
    Marked,
    Fired(u32),
    /// As `Listed::Gathered`, if any contact fires.
    Bodies,
    /// As `Listed::Mechanisms`, likewise.
    Trees,
}

macro_rules! kernels {
    ($($kernel:ident: $file:literal $($switch:ident)*, $over:expr, $stage:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kernel { $($kernel),* }

        impl Kernel {
            pub const ALL: &[Self] = &[$(Self::$kernel),*];

            /// Its file under `shaders`, and the switches that its `@if`s find on.
            pub fn file(self) -> (&'static str, &'static [&'static str]) {
                match self { $(Self::$kernel => ($file, &[$(stringify!($switch)),*])),* }
            }

            pub fn over(self) -> Over {
                use {Listed::*, Over::*, Struck::*};
                match self { $(Self::$kernel => $over),* }
            }

            /// The stage that its time counts towards.
            pub fn stage(self) -> &'static str {
                match self { $(Self::$kernel => $stage),* }
            }
        }
    };
}

kernels! {
    Edit: "world/edit", Edits, "edits";
    JointEdit: "joints/joint_edit", Edits, "edits";
    Blast: "world/blast", Slots, "edits";

    Drain: "traffic/drain", Planned(Reports), "traffic";
    CutJoints: "traffic/cut_joints", Joints, "traffic";
    Vacancies: "traffic/vacancies", Buckets, "traffic";
    Bar: "traffic/bar", Planned(Reports), "traffic";
    Contest: "traffic/contest", Items, "traffic";
    Quota: "traffic/quota", Once, "traffic";
    Admit: "traffic/admit", Items, "traffic";

    Bounds: "broadphase/bounds", Slots, "grid";
    Count: "broadphase/count", Slots, "grid";
    ScanSums: "broadphase/scan_sums", Chunks, "grid";
    Scan: "broadphase/scan", Chunks, "grid";
    Scatter: "broadphase/scatter", Slots, "grid";
    Pairs: "broadphase/pairs", Slots, "pairs";
    PairsAcross: "broadphase/pairs" ACROSS, Slots, "pairs";
    Plan: "common/plan", Once, "pairs";

    BallContacts: "narrowphase/ball_contacts" PRIMITIVES BALLS, Planned(Balls), "contacts";
    BoxContacts: "narrowphase/box_contacts", Planned(BoxPairs), "contacts";
    MixedContacts: "narrowphase/mixed_contacts" PRIMITIVES, Planned(MixedPairs), "contacts";
    Expand: "narrowphase/expand", Planned(GeneralPairs), "contacts";
    PieceContacts: "narrowphase/piece_contacts", Planned(PiecePairs), "contacts";
    ClumpContacts: "narrowphase/clump_contacts", Planned(PiecePairs), "contacts";
    BallSeams: "narrowphase/seams" BALLS, Planned(Balls), "contacts";
    ManifoldSeams: "narrowphase/seams", Planned(Manifolds), "contacts";
    ContactSummary: "narrowphase/contact_summary", Planned(Contacts), "contacts";

    Load: "solver/load", Slots, "warm start";
    Link: "solver/link", Planned(Contacts), "warm start";
    Order: "solver/order", Slots, "warm start";
    MixMaterials: "solver/mix_materials", Planned(Contacts), "warm start";
    Bond: "solver/bond", Planned(Contacts), "warm start";
    Convey: "solver/convey", Planned(Manifolds), "warm start";
    BallWarmStart: "solver/ball_warm_start", Planned(Balls), "warm start";
    CohesiveBallWarmStart: "solver/ball_warm_start" COHESIVE, Planned(Balls), "warm start";
    ManifoldWarmStart: "solver/manifold_warm_start", Planned(Manifolds), "warm start";
    CohesiveManifoldWarmStart: "solver/manifold_warm_start" COHESIVE, Planned(Manifolds), "warm start";
    BallRollStart: "solver/ball_roll_start", Planned(Balls), "warm start";
    ManifoldRollStart: "solver/manifold_roll_start", Planned(Manifolds), "warm start";
    CohesiveManifoldRollStart: "solver/manifold_roll_start" COHESIVE, Planned(Manifolds), "warm start";
    Forget: "solver/forget", Heads(4), "warm start";
    BallRemember: "solver/remember" BALLS, Planned(Balls), "warm start";
    ManifoldRemember: "solver/remember", Planned(Manifolds), "warm start";

    BallUntangle: "solver/ball_untangle", Planned(Balls), "untangling";
    ManifoldUntangle: "solver/manifold_untangle", Planned(Manifolds), "untangling";
    NudgeGather: "solver/gather" NUDGE, Planned(Gathered), "untangling";
    HubNudgeGather: "solver/hub_gather" NUDGE, Planned(Hubs), "untangling";

    Brace: "bracing/brace", Squeezed, "bracing";
    HubBrace: "bracing/hub_brace", Planned(Hubs), "bracing";
    ApplyBrace: "bracing/apply_brace", Squeezed, "bracing";

    FirstBallMark: "solver/ball_mark", Planned(Balls), "impacts";
    BallMark: "solver/ball_mark" AGAIN, Impacts(Marked), "impacts";
    BallImpact: "solver/ball_impact", Impacts(Fired(0)), "impacts";
    FirstManifoldMark: "solver/manifold_mark", Planned(Manifolds), "impacts";
    ManifoldMark: "solver/manifold_mark" AGAIN, Impacts(Marked), "impacts";
    ManifoldImpact: "solver/manifold_impact", Impacts(Fired(1)), "impacts";
    ImpactGather: "solver/gather" IMPACT, Impacts(Bodies), "impacts";
    HubImpactGather: "solver/hub_gather" IMPACT, Planned(Hubs), "impacts";

    FirstBallSweep: "solver/ball_sweep" FIRST_SWEEP, Planned(Balls), "solver";
    CohesiveFirstBallSweep: "solver/ball_sweep" FIRST_SWEEP COHESIVE, Planned(Balls), "solver";
    BallSweep: "solver/ball_sweep", Planned(Balls), "solver";
    CohesiveBallSweep: "solver/ball_sweep" COHESIVE, Planned(Balls), "solver";
    FirstRollingBallSweep: "solver/ball_sweep" FIRST_SWEEP ROLLING, Planned(Balls), "solver";
    CohesiveFirstRollingBallSweep: "solver/ball_sweep" FIRST_SWEEP ROLLING COHESIVE, Planned(Balls), "solver";
    RollingBallSweep: "solver/ball_sweep" ROLLING, Planned(Balls), "solver";
    CohesiveRollingBallSweep: "solver/ball_sweep" ROLLING COHESIVE, Planned(Balls), "solver";
    FirstPointSweep: "solver/point_sweep" FIRST_SWEEP, Planned(Manifolds), "solver";
    CohesiveFirstPointSweep: "solver/point_sweep" FIRST_SWEEP COHESIVE, Planned(Manifolds), "solver";
    PointSweep: "solver/point_sweep", Planned(Manifolds), "solver";
    CohesivePointSweep: "solver/point_sweep" COHESIVE, Planned(Manifolds), "solver";
    FirstManifoldSweep: "solver/manifold_sweep" FIRST_SWEEP, Planned(WideManifolds), "solver";
    CohesiveFirstManifoldSweep: "solver/manifold_sweep" FIRST_SWEEP COHESIVE, Planned(WideManifolds), "solver";
    ManifoldSweep: "solver/manifold_sweep", Planned(WideManifolds), "solver";
    CohesiveManifoldSweep: "solver/manifold_sweep" COHESIVE, Planned(WideManifolds), "solver";
    FirstRollingManifoldSweep: "solver/manifold_sweep" FIRST_SWEEP ROLLING, Planned(Manifolds), "solver";
    CohesiveFirstRollingManifoldSweep: "solver/manifold_sweep" FIRST_SWEEP ROLLING COHESIVE, Planned(Manifolds), "solver";
    RollingManifoldSweep: "solver/manifold_sweep" ROLLING, Planned(Manifolds), "solver";
    CohesiveRollingManifoldSweep: "solver/manifold_sweep" ROLLING COHESIVE, Planned(Manifolds), "solver";
    FirstJointedSweep: "solver/manifold_sweep" FIRST_SWEEP IN_MECHANISMS, Planned(Manifolds), "solver";
    CohesiveFirstJointedSweep: "solver/manifold_sweep" FIRST_SWEEP IN_MECHANISMS COHESIVE, Planned(Manifolds), "solver";
    JointedSweep: "solver/manifold_sweep" IN_MECHANISMS, Planned(Manifolds), "solver";
    CohesiveJointedSweep: "solver/manifold_sweep" IN_MECHANISMS COHESIVE, Planned(Manifolds), "solver";
    Gather: "solver/gather", Swept(LinkedPlaces, Gathered), "solver";
    HubPart: "solver/hub_part", Planned(HubParts), "solver";
    HubGather: "solver/hub_gather", Planned(Hubs), "solver";
    SqueezeGather: "solver/gather" SQUEEZE, Planned(Gathered), "solver";
    HubSqueezeGather: "solver/hub_gather" SQUEEZE, Planned(Hubs), "solver";
    Rims: "solver/rims", Planned(Manifolds), "solver";
    Push: "solver/push", Items, "solver";

    JointList: "joints/joint_list", Joints, "joints";
    Reorient: "joints/reorient", Slots, "joints";
    JointLink: "joints/joint_link", Joints, "joints";
    JointPrepare: "joints/joint_prepare", Joints, "joints";
    JointSweep: "joints/joint_sweep", Joints, "joints";
    JointSettle: "joints/joint_settle", Joints, "joints";
    JointRead: "joints/joint_read", Joints, "joints";
    CountJoints: "mechanisms/count", Joints, "joints";
    GrowTrees: "mechanisms/grow", JointSets, "joints";
    Enlist: "mechanisms/enlist", Joints, "joints";
    Respond: "mechanisms/respond" YIELDING, Planned(LinkedMechanisms), "joints";
    WarmSolve: "mechanisms/solve" WARM, Planned(LinkedMechanisms), "joints";
    Solve: "mechanisms/solve", Swept(LinkedMechanisms, Mechanisms), "joints";
    ImpactRespond: "mechanisms/respond" YIELDING IMPACT, Impacts(Trees), "impacts";
    Strike: "mechanisms/strike" YIELDING, Impacts(Trees), "impacts";

    RouseBodies: "controls/rouse_bodies", Slots, "controls";
    RouseJoints: "controls/rouse_joints", Joints, "controls";
    Force: "controls/force", Slots, "controls";
    Publish: "controls/publish", Slots, "controls";

    KeepOut: "solver/keep_out", Slots, "integration";
    HoldBack: "solver/hold_back", Slots, "integration";
    KeepHeldOut: "solver/keep_out" HELD, Slots, "integration";
    Integrate: "solver/integrate", Slots, "integration";
    Wrap: "world/wrap", Slots, "integration";
    Origins: "world/origins", Slots, "integration";

    WakeNear: "sleep/wake_near", Slots, "sleep";
    WakeAcross: "sleep/wake_near" ACROSS, Slots, "sleep";
    WakeUnsupported: "sleep/wake_unsupported", Heads(1), "sleep";
    JointWake: "joints/joint_wake", Joints, "sleep";
    WakeIslands: "sleep/wake_islands", Slots, "sleep";
    Carry: "sleep/carry", Heads(1), "sleep";
    Keep: "sleep/keep", Planned(Carried), "sleep";
    TieContacts: "sleep/tie_contacts", Planned(Contacts), "sleep";
    TieJoints: "joints/tie_joints", Joints, "sleep";
    CountIslands: "sleep/count_islands", Slots, "sleep";
    SleepIslands: "sleep/sleep_islands", Slots, "sleep";

    Sense: "reports/sense", Planned(PiecePairs), "events";
    BallWatch: "reports/ball_watch", Planned(Balls), "events";
    ManifoldWatch: "reports/manifold_watch", Planned(Manifolds), "events";
    DormantWatch: "reports/dormant_watch", Planned(Carried), "events";
    HitWatch: "reports/hit_watch", Planned(Reports), "events";
    Total: "reports/total", Planned(Reports), "events";
    ImpactTotal: "reports/total" IMPACT, Planned(Reports), "events";

    Levers: "reports/levers", Planned(Reports), "events";
    WallMap: "reports/wall_map", Planned(Manifolds), "events";
    ImpactWallMap: "reports/wall_map" IMPACT, Impacts(Fired(1)), "events";
    DormantWallMap: "reports/wall_map" SLEEPERS, Planned(Carried), "events";
    Extents: "queries/extents", Slots, "queries";
    Rays: "queries/rays", Probes, "queries";
    Casts: "queries/rays" SHAPES, Probes, "queries";
    Overlaps: "queries/overlaps", Probes, "queries";
    Sums: "queries/sums", Items, "queries";

    BallMarks: "overlay/ball_marks", Planned(Balls), "overlay";
    ManifoldMarks: "overlay/manifold_marks", Planned(Manifolds), "overlay";
    Loads: "overlay/loads", Heads(1), "overlay";
    ShowLoads: "overlay/show_loads", Slots, "overlay";
}

impl Kernel {
    /// Its form for a world in which contacts can pull, or else itself.
    pub fn cohesive(self) -> Self {
        let (file, switches) = self.file();
        let is_its_form =
            |other: &&Self| other.file().0 == file && other.file().1.split_last() == Some((&"COHESIVE", switches));
        Self::ALL.iter().find(is_its_form).copied().unwrap_or(self)
    }
}
