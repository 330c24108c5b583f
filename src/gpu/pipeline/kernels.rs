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
    Members,
    Hubs,
    HubParts,
    GeneralPairs,
    PiecePairs,
    Reports,
    Carried,
    NewlyCarried,
    Gathered,
    Articulations,
    ConnectedBodies,
    ConnectedArticulations,
    Weldments,
    Welded,
}

/// What a kernel has a thread for.
#[derive(Clone, Copy, Debug)]
pub enum Over {
    /// Slots, or sorted indices, of which there are never more.
    Slots,
    /// Chunks of 32 buckets.
    Chunks,
    Buckets,
    /// The history's heads, so many to a thread.
    Heads(u32),
    /// The edits of one round of a batch of changes.
    Edits,
    /// The pushes, sums or candidates of the job.
    Items,
    /// The queries of one round, with a workgroup for each.
    Queries,
    /// The same with a thread for each, and those that this has left, if it has run.
    LoneQueries,
    LongQueries,
    Joints,
    /// Sets of joined bodies, of which there are never more than joints.
    JointSets,
    Once,
    /// As many items as the plan says.
    Planned(Listed),
    /// The second list in a substep's last iteration. The other iterations have nothing to do unless some body has
    /// edges.
    Iterated(Listed, Listed),
    /// This in a substep that all islands have, and then the dispatch of an `ExtraSubstep` with this number.
    Substepped(&'static Over, u32),
    /// The dispatch of this substep's `Squeeze` with this number.
    Squeezed(u32),
    /// One of the lists of an impact round.
    Impacts(Struck),
}

/// What an impact round asks for. Contacts are of two kinds: 0 for ball contacts, and 1 for manifolds.
#[derive(Clone, Copy, Debug)]
pub enum Struck {
    /// In a substep's first round this list, and then the contacts of the bodies that the round before has struck.
    Marked(Listed),
    Fired(u32),
    /// As `Listed::Gathered`, if any contact fires.
    Bodies,
    /// As `Listed::Articulations`, likewise.
    Trees,
    /// The bodies that share their impacts.
    Clustered,
}

/// Options: it is a substep's first iteration or impact round; the world has contacts that can pull; every island has this
/// substep; the world has joints that are coupled.
pub const FIRST: u8 = 1;
pub const COHESIVE: u8 = 2;
pub const FOR_ALL: u8 = 4;
pub const COUPLED: u8 = 8;
const OPTIONS: [(u8, &str); 4] = [(FIRST, "FIRST"), (COHESIVE, "COHESIVE"), (FOR_ALL, "FOR_ALL"), (COUPLED, "COUPLED")];

/// A row has a kernel's file, its switches, in brackets its options, and what it runs over.
macro_rules! kernels {
    ($($kernel:ident: $file:literal $($switch:ident)* $([$($option:ident)*])?, $over:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

            /// The switches that each dispatch sets for itself.
            fn options(self) -> u8 {
                match self { $(Self::$kernel => 0 $($(| $option)*)?),* }
            }
        }
    };
}

kernels! {
    Edit: "edits/bodies", Edits;
    JointEdit: "edits/joints", Edits;
    PlaceJoints: "edits/place", Edits;
    Blast: "edits/blast", Slots;

    Disturb: "fields/disturb", Slots;
    Blow: "fields/flow", Slots;
    Immerse: "fields/flow" IMMERSED, Slots;

    Drain: "emitters/drain", Planned(Reports);
    CutJoints: "emitters/cut_joints", Joints;
    Vacancies: "emitters/vacancies", Buckets;
    Bar: "emitters/bar", Planned(Reports);
    Contest: "emitters/contest", Items;
    Quota: "emitters/quota", Once;
    Assign: "emitters/assign", Items;
    Admit: "emitters/spawn", Items;

    Aabbs: "broadphase/aabbs", Slots;
    ProbeAabbs: "broadphase/aabbs" PROBE, Slots;
    ClearGrid: "broadphase/clear", Buckets;
    Count: "broadphase/count", Slots;
    ScanSums: "broadphase/scan_sums", Chunks;
    Scan: "broadphase/scan", Chunks;
    Scatter: "broadphase/scatter", Slots;
    Exclusions: "broadphase/exclusions", Slots;
    Pairs: "broadphase/pairs", Slots;
    PairsAcross: "broadphase/pairs" ACROSS, Slots;
    Plan: "common/plan", Once;
    Confirm: "common/confirm", Once;

    TieEffort: "effort/tie" EFFORT, Slots;
    TieEffortAcross: "effort/tie" EFFORT ACROSS, Slots;
    TieProbe: "effort/tie" EFFORT PROBE, Slots;
    TieProbeAcross: "effort/tie" EFFORT PROBE ACROSS, Slots;
    TieEffortJoints: "effort/tie_joints" EFFORT, Joints;
    Springs: "effort/springs" EFFORT, Joints;
    SumEffort: "effort/sum" EFFORT, Slots;
    Justify: "effort/justify" EFFORT, Slots;
    Grant: "effort/grant" EFFORT, Slots;
    CountExtra: "effort/count", Planned(Members);
    ScheduleExtra: "effort/schedule", Once;
    ListExtra: "effort/count" LISTING, Planned(Members);
    BallOverlap: "effort/overlap" BALLS, Planned(Balls);
    ManifoldOverlap: "effort/overlap", Planned(Manifolds);
    Jam: "effort/jam", Slots;
    Stretch: "effort/stretch", Joints;
    Ask: "effort/ask", Slots;

    BallContacts: "narrowphase/spheres" PRIMITIVES BALLS, Planned(Balls);
    BoxContacts: "narrowphase/boxes", Planned(BoxPairs);
    MixedContacts: "narrowphase/sphere_manifolds" PRIMITIVES, Planned(MixedPairs);
    Expand: "narrowphase/midphase", Planned(GeneralPairs);
    PieceContacts: "narrowphase/convex", Planned(PiecePairs);
    ClumpContacts: "narrowphase/clumps", Planned(PiecePairs);
    BallInternalEdges: "narrowphase/internal_edges" BALLS, Planned(Balls);
    ManifoldInternalEdges: "narrowphase/internal_edges", Planned(Manifolds);
    ContactSummary: "narrowphase/contact_summary", Planned(Contacts);

    Load: "solver/bodies", Slots;
    Connect: "solver/graph/connect", Planned(Contacts);
    Order: "solver/graph/order", Slots;
    MixMaterials: "solver/contacts/mix_materials", Planned(Contacts);
    RollingLevers: "solver/contacts/rolling_levers", Planned(Contacts);
    BallBond: "solver/bond" BALLS, Planned(Balls);
    ManifoldBond: "solver/bond", Planned(Manifolds);
    ShareBonds: "solver/share_bonds", Planned(Contacts);
    Convey: "solver/contacts/convey", Planned(Manifolds);
    BallWarmStart: "solver/warm_start/recall" BALLS [COHESIVE], Planned(Balls);
    ManifoldWarmStart: "solver/warm_start/recall" [COHESIVE], Planned(Manifolds);
    BallRollStart: "solver/warm_start/recall_rolling" BALLS, Planned(Balls);
    ManifoldRollStart: "solver/warm_start/recall_rolling" [COHESIVE], Planned(Manifolds);
    Forget: "solver/warm_start/forget", Heads(4);
    BallRemember: "solver/warm_start/remember" BALLS, Planned(Balls);
    ManifoldRemember: "solver/warm_start/remember", Planned(Manifolds);

    CorrectBalls: "solver/depenetration/correct" BALLS, Planned(Balls);
    CorrectManifolds: "solver/depenetration/correct", Planned(Manifolds);
    CorrectionGather: "solver/gather" CORRECTION, Planned(Gathered);
    HubCorrectionGather: "solver/hubs/gather" CORRECTION, Planned(Hubs);

    TieClusters: "solver/rescale/tie" CLUSTERS, Squeezed(0);
    Respond: "solver/rescale/respond" CLUSTERS YIELDING, Squeezed(2);
    SumClusters: "solver/rescale/sum" CLUSTERS, Squeezed(0);
    Scale: "solver/rescale/scale" CLUSTERS, Squeezed(0);
    ScaledGather: "solver/gather" SCALED, Squeezed(1);
    HubScaledGather: "solver/hubs/gather" SCALED, Planned(Hubs);
    ScaledSolve: "articulations/solve" SCALED [COUPLED], Squeezed(2);
    ScaledSolveLinkages: "articulations/solve" SCALED LINKAGES [COUPLED], Squeezed(2);

    Unrest: "solver/impacts/unrest", Slots;
    BallMark: "solver/impacts/mark" BALLS [FIRST], Impacts(Marked(Balls));
    BallImpact: "solver/impacts/resolve" BALLS, Impacts(Fired(0));
    ManifoldMark: "solver/impacts/mark" [FIRST], Impacts(Marked(Manifolds));
    ManifoldImpact: "solver/impacts/resolve", Impacts(Fired(1));
    TieImpacts: "solver/impacts/tie" CLUSTERS, Impacts(Clustered);
    RespondToImpacts: "solver/impacts/respond" CLUSTERS YIELDING IMPACT, Impacts(Trees);
    SumImpacts: "solver/impacts/sum" CLUSTERS, Impacts(Clustered);
    SumLinkImpacts: "solver/impacts/sum" CLUSTERS IN_ARTICULATIONS, Impacts(Clustered);
    ScaleImpacts: "solver/impacts/scale" CLUSTERS, Impacts(Clustered);
    Again: "solver/impacts/again", Once;
    NotAgain: "solver/impacts/again" LAST, Once;
    ImpactGather: "solver/gather" IMPACT, Impacts(Bodies);
    HubImpactGather: "solver/hubs/gather" IMPACT, Planned(Hubs);

    IterateBalls: "solver/contacts/iterate" BALLS [FIRST COHESIVE FOR_ALL], Substepped(&Planned(Balls), 0);
    IterateRollingBalls: "solver/contacts/iterate" BALLS ROLLING [FIRST COHESIVE], Substepped(&Planned(Balls), 0);
    IteratePoints: "solver/contacts/iterate" POINTS [FIRST COHESIVE], Substepped(&Planned(Manifolds), 1);
    IterateManifolds: "solver/contacts/iterate" [FIRST COHESIVE FOR_ALL], Substepped(&Planned(WideManifolds), 1);
    IterateRollingManifolds: "solver/contacts/iterate" ROLLING [FIRST COHESIVE], Substepped(&Planned(Manifolds), 1);
    IterateArticulated: "solver/contacts/iterate" IN_ARTICULATIONS [FIRST COHESIVE], Substepped(&Planned(Manifolds), 1);
    Gather: "solver/gather" MIDWAY [FOR_ALL], Substepped(&Iterated(ConnectedBodies, Gathered), 2);
    HubPart: "solver/hubs/gather_part", Planned(HubParts);
    HubGather: "solver/hubs/gather", Planned(Hubs);
    BearingGather: "solver/gather" BEARING [FOR_ALL], Substepped(&Planned(Gathered), 2);
    Follow: "solver/contacts/follow", Planned(Manifolds);
    Push: "integrate/forces", Items;

    JointList: "joints/list", Joints;
    Reorient: "joints/reorient", Slots;
    ConnectJoints: "joints/connect", Joints;
    JointPrepare: "joints/prepare" [COUPLED], Joints;
    Couple: "joints/couple", Joints;
    IterateJoints: "joints/iterate", Joints;
    JointSettle: "joints/settle" [COUPLED], Joints;
    BackUpJoints: "joints/backup", Joints;
    RestoreJoints: "joints/backup" RESTORE, Joints;
    JointRead: "joints/read", Joints;
    CountJoints: "articulations/count", Joints;
    GrowTrees: "articulations/grow", JointSets;
    JoinParts: "articulations/parts", Joints;
    CountParts: "articulations/count" PARTS, Joints;
    GrowParts: "articulations/grow" PARTS, JointSets;
    Enlist: "articulations/enlist", Joints;
    FindMobility: "articulations/mobility" YIELDING, Planned(ConnectedArticulations);
    Solve: "articulations/solve" [COUPLED], Iterated(ConnectedArticulations, Articulations);
    SolveLinkages: "articulations/solve" LINKAGES [COUPLED], Iterated(ConnectedArticulations, Articulations);
    ImpactMobility: "articulations/mobility" YIELDING IMPACT, Impacts(Trees);
    Strike: "articulations/strike" YIELDING, Impacts(Trees);

    FormWeldments: "weldments/form", Slots;
    Enrol: "weldments/enrol", Planned(Welded);
    PlaceMembers: "weldments/place", Planned(Welded);
    Weigh: "weldments/weigh", Planned(Welded);
    SumMembers: "weldments/sum", Planned(Welded);
    SolveWeldments: "weldments/solve", Planned(Weldments);
    CarryMembers: "weldments/carry", Planned(Welded);
    MemberMobility: "weldments/mobility", Planned(Welded);
    SumMemberImpacts: "weldments/sum" IMPACT, Impacts(Bodies);
    SolveWeldmentImpacts: "weldments/solve" IMPACT, Impacts(Bodies);
    MemberImpactMobility: "weldments/mobility" IMPACT, Impacts(Bodies);
    RespondAsWeldments: "weldments/strike" IMPACT CLUSTERS, Impacts(Bodies);
    StrikeMembers: "weldments/strike" IMPACT, Impacts(Bodies);
    LoadResiduals: "weldments/residual", Planned(Welded);
    DirectLoads: "weldments/direct", Planned(Welded);
    SettleWelds: "weldments/direct" LAST, Planned(Welded);

    WakeControlledBodies: "controls/wake_bodies", Slots;
    WakeControlledJoints: "controls/wake_joints", Joints;
    Force: "controls/force", Slots;
    Publish: "controls/publish", Slots;

    ClampToMeshes: "ccd/mesh_clamping", Slots;
    ClampMotion: "ccd/motion_clamping", Slots;
    ReclampToMeshes: "ccd/mesh_clamping" AGAIN, Slots;
    Integrate: "integrate/finalize", Slots;
    Drive: "integrate/drive", Slots;
    Wrap: "integrate/wrap", Slots;
    Origins: "integrate/origins", Slots;

    WakeNear: "sleep/wake_near", Slots;
    WakeAcross: "sleep/wake_near" ACROSS, Slots;
    WakeUnsupported: "sleep/wake_unsupported", Heads(1);
    JointWake: "sleep/wake_joined", Joints;
    WakeIslands: "sleep/wake_islands", Slots;
    Stir: "sleep/stir", Slots;
    Carry: "sleep/carry", Heads(1);
    Keep: "sleep/keep", Planned(NewlyCarried);
    TieContacts: "sleep/tie_contacts", Planned(Contacts);
    TieJoints: "sleep/tie_joints", Joints;
    CountIslands: "sleep/count_islands", Slots;
    SleepIslands: "sleep/sleep_islands", Slots;

    Sense: "reports/sensors", Planned(PiecePairs);
    BallWatch: "reports/contacts" BALLS, Planned(Balls);
    ManifoldWatch: "reports/contacts", Planned(Manifolds);
    SleepingWatch: "reports/sleeping_contacts", Planned(Carried);
    HitWatch: "reports/hits", Planned(Reports);
    Total: "reports/total", Planned(Reports);
    ImpactTotal: "reports/total" IMPACT, Planned(Reports);

    Levers: "reports/levers", Planned(Reports);
    WallMap: "reports/wall_map", Planned(Manifolds);
    ImpactWallMap: "reports/wall_map" IMPACT, Impacts(Fired(1));
    SleepingWallMap: "reports/wall_map" SLEEPERS, Planned(Carried);
    BackUpWalls: "reports/wall_backup", Planned(Manifolds);
    RestoreWalls: "reports/wall_backup" RESTORE, Planned(Manifolds);
    Shortlist: "broadphase/aabbs" SHORTLIST, Slots;
    Extents: "queries/extents", Slots;
    LoneRays: "queries/rays" ALONE, LoneQueries;
    LoneCasts: "queries/rays" SHAPES ALONE, LoneQueries;
    Rays: "queries/rays", LongQueries;
    Casts: "queries/rays" SHAPES, LongQueries;
    Overlaps: "queries/overlaps", Queries;
    Sums: "queries/totals", Items;

    BallMarks: "overlay/marks" BALLS, Planned(Balls);
    ManifoldMarks: "overlay/marks", Planned(Manifolds);
    Loads: "overlay/loads", Heads(1);
    ShowLoads: "overlay/show_loads", Slots;
}

/// A kernel with a choice of its options, which is what is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub kernel: Kernel,
    options: u8,
}

impl Kernel {
    /// It ignores the options that it does not have.
    pub fn variant(self, options: u8) -> Variant {
        Variant { kernel: self, options: options & self.options() }
    }

    pub fn plain(self) -> Variant {
        self.variant(0)
    }

    pub fn variants(self) -> impl Iterator<Item = Variant> {
        let all = (0..=self.options()).filter(move |options| options & !self.options() == 0);
        all.map(move |options| Variant { kernel: self, options })
    }

    /// The stage that its time counts towards, which is its folder. `solver` is the iterations with their gathers, and
    /// the solver's other folders count by themselves.
    pub fn stage(self) -> &'static str {
        let (file, switches) = self.file();
        match (file.rsplit('/').nth(1).unwrap_or(file), switches) {
            ("solver" | "hubs", ["IMPACT"]) => "impacts",
            ("solver" | "hubs", ["CORRECTION"]) => "depenetration",
            (_, ["SCALED", ..]) => "rescale",
            ("contacts" | "hubs", _) => "solver",
            (folder, _) => folder,
        }
    }
}

impl Variant {
    /// The most that a kernel has.
    pub const MOST: usize = 1 << OPTIONS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        Kernel::ALL.iter().flat_map(|kernel| kernel.variants())
    }

    /// Among those of its kernel.
    pub fn number(self) -> usize {
        self.kernel.variants().take_while(|&other| other != self).count()
    }

    /// All that its `@if`s find on.
    #[allow(dead_code, reason = "the build uses it")]
    pub fn switches(self) -> impl Iterator<Item = &'static str> {
        let options = OPTIONS.into_iter().filter(move |(bit, _)| self.options & bit != 0).map(|(_, name)| name);
        self.kernel.file().1.iter().copied().chain(options)
    }
}
