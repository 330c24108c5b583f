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
    /// In a substep's first round this list, and then the contacts of the bodies that the round before has struck.
    Marked(Listed),
    Fired(u32),
    /// As `Listed::Gathered`, if any contact fires.
    Bodies,
    /// As `Listed::Mechanisms`, likewise.
    Trees,
}

/// Options: it is a substep's first sweep or impact round; the world has contacts that can pull.
const FIRST: u8 = 1;
const COHESIVE: u8 = 2;
const OPTIONS: [(u8, &str); 2] = [(FIRST, "FIRST"), (COHESIVE, "COHESIVE")];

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
    Edit: "world/edit", Edits;
    JointEdit: "joints/joint_edit", Edits;
    Blast: "world/blast", Slots;

    Drain: "traffic/drain", Planned(Reports);
    CutJoints: "traffic/cut_joints", Joints;
    Vacancies: "traffic/vacancies", Buckets;
    Bar: "traffic/bar", Planned(Reports);
    Contest: "traffic/contest", Items;
    Quota: "traffic/quota", Once;
    Admit: "traffic/admit", Items;

    Bounds: "broadphase/bounds", Slots;
    Count: "broadphase/count", Slots;
    ScanSums: "broadphase/scan_sums", Chunks;
    Scan: "broadphase/scan", Chunks;
    Scatter: "broadphase/scatter", Slots;
    Pairs: "broadphase/pairs", Slots;
    PairsAcross: "broadphase/pairs" ACROSS, Slots;
    Plan: "common/plan", Once;

    BallContacts: "narrowphase/ball_contacts" PRIMITIVES BALLS, Planned(Balls);
    BoxContacts: "narrowphase/box_contacts", Planned(BoxPairs);
    MixedContacts: "narrowphase/mixed_contacts" PRIMITIVES, Planned(MixedPairs);
    Expand: "narrowphase/expand", Planned(GeneralPairs);
    PieceContacts: "narrowphase/piece_contacts", Planned(PiecePairs);
    ClumpContacts: "narrowphase/clump_contacts", Planned(PiecePairs);
    BallSeams: "narrowphase/seams" BALLS, Planned(Balls);
    ManifoldSeams: "narrowphase/seams", Planned(Manifolds);
    ContactSummary: "narrowphase/contact_summary", Planned(Contacts);

    Load: "solver/load", Slots;
    Link: "solver/link", Planned(Contacts);
    Order: "solver/order", Slots;
    MixMaterials: "solver/mix_materials", Planned(Contacts);
    BallBond: "solver/bond" BALLS, Planned(Balls);
    ManifoldBond: "solver/bond", Planned(Manifolds);
    Convey: "solver/convey", Planned(Manifolds);
    BallWarmStart: "solver/ball_warm_start" [COHESIVE], Planned(Balls);
    ManifoldWarmStart: "solver/manifold_warm_start" [COHESIVE], Planned(Manifolds);
    BallRollStart: "solver/ball_roll_start", Planned(Balls);
    ManifoldRollStart: "solver/manifold_roll_start" [COHESIVE], Planned(Manifolds);
    Forget: "solver/forget", Heads(4);
    BallRemember: "solver/remember" BALLS, Planned(Balls);
    ManifoldRemember: "solver/remember", Planned(Manifolds);

    BallUntangle: "solver/ball_untangle", Planned(Balls);
    ManifoldUntangle: "solver/manifold_untangle", Planned(Manifolds);
    NudgeGather: "solver/gather" NUDGE, Planned(Gathered);
    HubNudgeGather: "solver/hub_gather" NUDGE, Planned(Hubs);

    Brace: "bracing/brace", Squeezed;
    HubBrace: "bracing/hub_brace", Planned(Hubs);
    ApplyBrace: "bracing/apply_brace", Squeezed;

    BallMark: "solver/ball_mark" [FIRST], Impacts(Marked(Balls));
    BallImpact: "solver/ball_impact", Impacts(Fired(0));
    ManifoldMark: "solver/manifold_mark" [FIRST], Impacts(Marked(Manifolds));
    ManifoldImpact: "solver/manifold_impact", Impacts(Fired(1));
    ImpactGather: "solver/gather" IMPACT, Impacts(Bodies);
    HubImpactGather: "solver/hub_gather" IMPACT, Planned(Hubs);

    BallSweep: "solver/sweep" BALLS [FIRST COHESIVE], Planned(Balls);
    RollingBallSweep: "solver/sweep" BALLS ROLLING [FIRST COHESIVE], Planned(Balls);
    PointSweep: "solver/sweep" POINTS [FIRST COHESIVE], Planned(Manifolds);
    ManifoldSweep: "solver/sweep" [FIRST COHESIVE], Planned(WideManifolds);
    RollingManifoldSweep: "solver/sweep" ROLLING [FIRST COHESIVE], Planned(Manifolds);
    JointedSweep: "solver/sweep" IN_MECHANISMS [FIRST COHESIVE], Planned(Manifolds);
    Gather: "solver/gather", Swept(LinkedPlaces, Gathered);
    HubPart: "solver/hub_part", Planned(HubParts);
    HubGather: "solver/hub_gather", Planned(Hubs);
    SqueezeGather: "solver/gather" SQUEEZE, Planned(Gathered);
    HubSqueezeGather: "solver/hub_gather" SQUEEZE, Planned(Hubs);
    Rims: "solver/rims", Planned(Manifolds);
    Push: "solver/push", Items;

    JointList: "joints/joint_list", Joints;
    Reorient: "joints/reorient", Slots;
    JointLink: "joints/joint_link", Joints;
    JointPrepare: "joints/joint_prepare", Joints;
    JointSweep: "joints/joint_sweep", Joints;
    JointSettle: "joints/joint_settle", Joints;
    JointRead: "joints/joint_read", Joints;
    CountJoints: "mechanisms/count", Joints;
    GrowTrees: "mechanisms/grow", JointSets;
    Enlist: "mechanisms/enlist", Joints;
    Respond: "mechanisms/respond" YIELDING, Planned(LinkedMechanisms);
    Solve: "mechanisms/solve", Swept(LinkedMechanisms, Mechanisms);
    ImpactRespond: "mechanisms/respond" YIELDING IMPACT, Impacts(Trees);
    Strike: "mechanisms/strike" YIELDING, Impacts(Trees);

    RouseBodies: "controls/rouse_bodies", Slots;
    RouseJoints: "controls/rouse_joints", Joints;
    Force: "controls/force", Slots;
    Publish: "controls/publish", Slots;

    KeepOut: "solver/keep_out", Slots;
    HoldBack: "solver/hold_back", Slots;
    KeepHeldOut: "solver/keep_out" HELD, Slots;
    Integrate: "solver/integrate", Slots;
    Wrap: "world/wrap", Slots;
    Origins: "world/origins", Slots;

    WakeNear: "sleep/wake_near", Slots;
    WakeAcross: "sleep/wake_near" ACROSS, Slots;
    WakeUnsupported: "sleep/wake_unsupported", Heads(1);
    JointWake: "joints/joint_wake", Joints;
    WakeIslands: "sleep/wake_islands", Slots;
    Carry: "sleep/carry", Heads(1);
    Keep: "sleep/keep", Planned(Carried);
    TieContacts: "sleep/tie_contacts", Planned(Contacts);
    TieJoints: "joints/tie_joints", Joints;
    CountIslands: "sleep/count_islands", Slots;
    SleepIslands: "sleep/sleep_islands", Slots;

    Sense: "reports/sense", Planned(PiecePairs);
    BallWatch: "reports/ball_watch", Planned(Balls);
    ManifoldWatch: "reports/manifold_watch", Planned(Manifolds);
    DormantWatch: "reports/dormant_watch", Planned(Carried);
    HitWatch: "reports/hit_watch", Planned(Reports);
    Total: "reports/total", Planned(Reports);
    ImpactTotal: "reports/total" IMPACT, Planned(Reports);

    Levers: "reports/levers", Planned(Reports);
    WallMap: "reports/wall_map", Planned(Manifolds);
    ImpactWallMap: "reports/wall_map" IMPACT, Impacts(Fired(1));
    DormantWallMap: "reports/wall_map" SLEEPERS, Planned(Carried);
    Extents: "queries/extents", Slots;
    Rays: "queries/rays", Probes;
    Casts: "queries/rays" SHAPES, Probes;
    Overlaps: "queries/overlaps", Probes;
    Sums: "queries/sums", Items;

    BallMarks: "overlay/ball_marks", Planned(Balls);
    ManifoldMarks: "overlay/manifold_marks", Planned(Manifolds);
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
    pub fn variant(self, is_first: bool, is_cohesive: bool) -> Variant {
        let wanted = (u8::from(is_first) * FIRST) | (u8::from(is_cohesive) * COHESIVE);
        Variant { kernel: self, options: wanted & self.options() }
    }

    pub fn variants(self) -> impl Iterator<Item = Variant> {
        let all = (0..=self.options()).filter(move |options| options & !self.options() == 0);
        all.map(move |options| Variant { kernel: self, options })
    }

    /// The stage that its time counts towards, which is its folder.
    pub fn stage(self) -> &'static str {
        self.file().0.rsplit_once('/').map_or("", |(folder, _)| folder)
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
