//! Constants that the host and the shaders share. Shaders import them from `package::constants`.

use crate::model::{status, tuning};

crate::model::shared::shared_constants! {
    /// Threads in a workgroup.
    WORKGROUP: u32 = 128;
    /// Workgroups in one row of a dispatch.
    ROW_WORKGROUPS: u32 = 32768;
    /// Threads that share a ray or a region.
    QUERY_THREADS: u32 = 64;
    /// To hold each body against so few queries costs less than to sort it into the grid.
    FEW_QUERIES: u32 = 16;
    /// Of so many rays or casts, each is first given one thread.
    MANY_QUERIES: u32 = 128;
    /// As many as one submission takes.
    QUERIES_IN_A_ROUND: u32 = 1 << 14;
    /// Six for each level.
    EXTENT_WORDS: u32 = 6 * 32;
    /// Queries that come near more bodies than this get the grid after all.
    MOST_SHORTLISTED: u32 = 2048;
    SLOTS_IN_A_SUM: u32 = 64;
    /// No index.
    NONE: u32 = u32::MAX;
    /// A sorted index fits in so many bits.
    SORTED_INDEX_BITS: u32 = 24;
    /// The most substeps in a step, and the levels of effort that allows.
    MOST_SUBSTEPS_IN_A_STEP: u32 = 4096;
    LEVELS: u32 = MOST_SUBSTEPS_IN_A_STEP.ilog2() + 1;
    EFFORT_LEVEL_SHIFT: u32 = 7;
    /// The most substeps in a collision step, and so the most iterations.
    MOST_SUBSTEPS: u32 = 64;
    MOST_ITERATIONS: u32 = MOST_SUBSTEPS * tuning::ITERATIONS;
    /// Positions are counted in these, plus an `f32` remainder, m.
    TICK: f64 = status::TICK;

    /// Flags of a body. One of the first three, or `GENERAL`, is always set.
    SPHERE: u32 = 1;
    BOX: u32 = 2;
    PLANE: u32 = 4;
    DYNAMIC: u32 = 8;
    STATIC: u32 = 16;
    CONVEYOR: u32 = 32;
    /// Static, and no conveyor.
    STILL: u32 = 64;
    /// A ball, or a still box or plane, that is no conveyor and no sensor. Two such bodies make a ball contact.
    MAKES_BALL_CONTACTS: u32 = 128;
    /// In AABBs only: the body was placed since the last step.
    FRESH: u32 = 256;
    /// Any shape but a ball, a box or a plane.
    GENERAL: u32 = 512;
    /// In AABBs only: asleep, or with no collision step of its own now, and so not `DYNAMIC` in this one.
    SLEEPING: u32 = 1024;
    SENSOR: u32 = 2048;
    /// Its contacts are reported to the host.
    REPORTED: u32 = 4096;
    /// In AABBs only: it moves or was edited, and wakes the sleepers near it.
    RESTLESS: u32 = 8192;
    MESH: u32 = 16384;
    /// In AABBs only: a box that turns so fast that its pairs go with those of general shapes.
    WHIRLING: u32 = 32768;
    /// AABBs keep these flags, then five bits of the level, then a plane's tilt.
    AABB_FLAGS: u32 = 0xffff;
    LEVEL_SHIFT: u32 = 16;
    TILT_BITS: u32 = 0x7fe0_0000;
    /// In AABBs and pairs of pieces, but for a plane's: it has an image in every period of space.
    REPEATING: u32 = 1 << 21;
    /// In pairs of pieces only: as `clumps.wesl` takes them.
    ROUND: u32 = 1 << 22;
    /// In the grid's proxies only: it is dynamic, and has a joint that takes part in this step.
    HAS_JOINTS: u32 = 1 << 23;
    /// Likewise: it is part of an articulation in this step, and so not `MAKES_BALL_CONTACTS`.
    IN_ARTICULATION: u32 = 1 << 31;
    /// In bodies and pieces only.
    CAPSULE: u32 = 1 << 16;
    CYLINDER: u32 = 1 << 17;
    HULL: u32 = 1 << 18;
    COMPOUND: u32 = 1 << 19;
    EVENTS: u32 = 1 << 20;
    HITS: u32 = 1 << 21;
    /// It cannot turn about the world's x axis. The next two bits are for y and z.
    LOCKED: u32 = 1 << 22;
    /// A compound of balls alone, that was made as one.
    CLUMP: u32 = 1 << 25;
    /// It is a `MESH` too.
    HEIGHTFIELD: u32 = 1 << 26;

    /// Kinds of field.
    WIND: u32 = 0;
    WATER: u32 = 1;
    BLAST: u32 = 2;

    /// States of a slot, and its marks.
    EMPTY: u32 = status::EMPTY;
    AWAKE: u32 = status::AWAKE;
    ASLEEP: u32 = status::ASLEEP;
    SET_ASIDE: u32 = status::SET_ASIDE;
    PLACED: u32 = status::PLACED;
    DISTURBED: u32 = status::DISTURBED;
    LAUNCHED: u32 = status::LAUNCHED;
    /// Two of the numbers of `FrictionRule`.
    RULE_MEAN: u32 = 0;
    RULE_LARGER_OR_NONE: u32 = 2;
    /// Activities.
    MOVING: u32 = status::MOVING;
    IDLE: u32 = status::IDLE;
    RESTING: u32 = status::RESTING;
    /// Flags of an island: it wakes in this step; something in it moves; something in it is not ready to sleep.
    WOKEN: u32 = 1;
    BLOCKED: u32 = 2;
    UNSETTLED: u32 = 4;
    /// Of one body: it stays awake as long as its island is unsettled.
    HELD: u32 = 8;

    /// Operations of an edit, of a body or a joint. `EDIT_REDEFINE` also serves just to wake a body.
    EDIT_INSERT: u32 = 0;
    EDIT_RESTORE: u32 = 1;
    EDIT_REMOVE: u32 = 2;
    EDIT_REDEFINE: u32 = 3;
    EDIT_PLACE: u32 = 4;
    EDIT_LINEAR_VELOCITY: u32 = 5;
    EDIT_ANGULAR_VELOCITY: u32 = 6;
    EDIT_IMPULSE: u32 = 7;
    EDIT_IMPULSE_AT: u32 = 8;
    EDIT_TARGET: u32 = 9;
    EDIT_WATCH: u32 = 10;
    EDIT_STOP: u32 = 11;
    EDIT_RESHAPE: u32 = 12;
    EDIT_FORCE: u32 = 13;

    /// Bits of a report's kind.
    REPORT_CONTACT: u32 = 1;
    REPORT_NEAR: u32 = 2;
    REPORT_SLEEPING: u32 = 4;
    REPORT_SENSED: u32 = 8;
    REPORT_EVENTS: u32 = 16;
    /// It is for a contact's hit; that goes on in the present substep; it did so in the step's first.
    REPORT_HIT: u32 = 32;
    REPORT_HITTING: u32 = 64;
    REPORT_EARLY: u32 = 128;

    JOINT_BALL: u32 = 1;
    JOINT_HINGE: u32 = 2;
    JOINT_SLIDER: u32 = 3;
    JOINT_FIXED: u32 = 4;
    JOINT_DISTANCE: u32 = 5;
    JOINT_WHEEL: u32 = 6;
    /// Traits of a joint: a bit for each coordinate with a drive; it can break; in a tree, the body that hangs from it.
    JOINT_DRIVEN: u32 = 7;
    JOINT_BREAKABLE: u32 = 8;
    JOINT_CARRIES_FIRST: u32 = 16;
    JOINT_CARRIES_SECOND: u32 = 32;
    /// It is a weld: fixed, and closed. It is part of a weldment.
    JOINT_CLOSED: u32 = 64;
    JOINT_WELDED: u32 = 128;
    /// Above these lies that body's link, or in a weldment one more than the member that is its second body.
    JOINT_LINK_SHIFT: u32 = 8;
    /// Above a link's free directions: its joint holds nothing; its body is that joint's second; that joint has a
    /// drive; it holds a point and nothing else, which has a shorter way.
    LINK_LOOSE: u32 = 64;
    LINK_REVERSED: u32 = 128;
    LINK_DRIVEN: u32 = 256;
    LINK_PIVOTS: u32 = 512;
    /// Its drives are all free, and can go on to other modes only by reaching their limits.
    LINK_UNBOUND: u32 = 1024;
    /// The passes that joints may call for: for articulations, for iterative joints, for articulations with loops, for
    /// the parts of sets that are none, and for weldments.
    ARTICULATION_PASSES: u32 = 1;
    ITERATIVE_PASSES: u32 = 2;
    LINKAGE_PASSES: u32 = 4;
    PART_PASSES: u32 = 8;
    WELDMENT_PASSES: u32 = 16;
    /// As `weldments/welds.wesl` and `sums.wesl` say.
    IN_WELDMENT: u32 = 1 << 31;
    WELDMENT_SUMS: u32 = 18 + 2 * crate::model::tuning::LOAD_ROUNDS;
    /// Traits of a weldment: a weld can break; it has other joints, which are iterative.
    BRITTLE: u32 = 1;
    TETHERED: u32 = 2;
    /// Flags of a member: nothing touches it, and it moves as the root does; it has been torn off.
    QUIET: u32 = 1;
    TORN: u32 = 2;
    /// Threads in a workgroup, where each takes an articulation.
    ARTICULATION_THREADS: u32 = 32;

    /// The records at the start of a shape's geometry.
    HEADER: u32 = 3;
    /// Those before a heightfield's heights.
    HEIGHTFIELD_HEADER: u32 = HEADER + 5;
    /// Set in a manifold's feature if its normal was turned to a triangle's.
    FLATTENED: u32 = 1 << 31;
    /// The most nodes of trees that one pair of bodies visits.
    NODE_LIMIT: u32 = 30_000;
    /// Keeps a cell's number, and its negative, above zero.
    EXTENT_BIAS: u32 = 1 << 30;

    /// The grid's level for planes, above all others.
    PLANE_LEVEL: u32 = 31;
    /// A level with no more bodies than this, such as a floor or the walls of a bin, keeps them in one cell.
    FEW_BODIES: u32 = 8;
    /// The biased exponent of the widths on level 0, which begin at 0.12 mm. Smaller bodies share that level.
    FINEST_EXPONENT: u32 = 114;
    /// The most bodies that one search visits.
    NEIGHBOUR_LIMIT: u32 = 60_000;

    /// The pairs of floats among the wrenches that each of these takes.
    WRENCH_RECORDS: u32 = 5;
    LINK_RECORDS: u32 = 3;
    SURFACE_RECORDS: u32 = 3;
    ROLL_RECORDS: u32 = 2;
    BOND_RECORDS: u32 = 3;
    /// A contact is inactive if its bodies' paths leave this share of the smaller one's size between them.
    INACTIVE_GAP: f64 = 0.001;
    /// 2³² over the golden ratio, which scatters what it multiplies.
    GOLDEN: u32 = 0x9e37_79b9;
    /// One body's contacts are spread over 2 to this power of the history's heads.
    HEAD_BITS: u32 = 11;
    /// The passes for each kind of contact: ball contacts; other contacts of balls; wide manifolds; those of links.
    BALL_PASSES: u32 = 1;
    POINT_PASSES: u32 = 2;
    WIDE_PASSES: u32 = 4;
    LINK_PASSES: u32 = 8;

    /// Marks the first record of a contact that is carried.
    FIRST_RECORD: u32 = 1 << 31;

    /// Traits of a contact. The second body is a support to the first; twice this is the reverse.
    SUPPORTED: u32 = 1;
    /// The first body's inertia differs from axis to axis; twice this is the second's.
    UNEVEN: u32 = 4;
    /// Its surfaces may move over their bodies.
    CONVEYED: u32 = 16;
    /// It has a ball, and so one point.
    POINT_CONTACT: u32 = 32;
    /// As `shaders/solver/graph/inactive.wesl` says.
    INACTIVE: u32 = 64;
    /// Its first point touches, and does not hover. The next three bits are the same for the others.
    POINT_TOUCHES: u32 = 128;
    /// One of its bodies is part of an articulation.
    ARTICULATED: u32 = 2048;
    RESISTS_ROLLING: u32 = 4096;
    /// Of a pair of balls alone: they are too far apart to have one.
    NO_CONTACT: u32 = 8192;
    /// Its island has more than the least effort.
    EXERTED: u32 = 16384;
    /// In a ball contact, where a manifold has the first three: the greatest part of its normal is y; is z; is
    /// negative.
    NORMAL_ALONG_Y: u32 = 1;
    NORMAL_ALONG_Z: u32 = 2;
    NORMAL_NEGATIVE: u32 = 4;

    /// Passes for effort: those that grant it; and in the extra substeps, the iterations of ball contacts, of point contacts,
    /// and of wider manifolds.
    GRANTING: u32 = 1;
    EXTRA_BALLS: u32 = 2;
    EXTRA_POINTS: u32 = 4;
    EXTRA_WIDE: u32 = 8;

    /// Bits of an edge: its body is the contact's second; its contact is a manifold.
    EDGE_SECOND: u32 = 1;
    EDGE_MANIFOLD: u32 = 2;
    /// Flags of an adjacency: contacts meet its link's mobility, and not its own mass; it is in a cluster in this substep;
    /// it is fast, and so are many around it; it is no ball, has no joint, and stands upright, as in a stack; its articulation
    /// takes several impacts in this round; it is a member of a weldment.
    HAS_MOBILITY: u32 = 1;
    SQUEEZED: u32 = 2;
    IN_CROWD: u32 = 4;
    UPRIGHT: u32 = 8;
    SHARES_IMPACTS: u32 = 16;
    WELDED: u32 = 32;
    /// Above those, up to the middle of the word, it counts the impact rounds that have struck it in these units.
    STRIKE: u32 = 256;
    /// Added to the key of an inactive contact's edge.
    INACTIVE_KEY: u32 = 1 << 31;
    /// Threads that share the edges of a struck body.
    MARK_LANES: u32 = 8;
    /// A hub with this many edges gets a workgroup for each `PART_EDGES` of them.
    LARGE_HUB_DEGREE: u32 = 4096;
    PART_EDGES: u32 = 2048;
}
