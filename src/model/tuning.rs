//! The constants of the method, shared by the reference and the shaders. `docs/solver.md` gives the reasons at length.
//!
//! Lengths are fractions of a body's size, its least half-extent, so that no constant names a scale.

super::shared::shared_constants! {
    /// A body further than this from zero along any axis is set aside, m.
    WORLD_LIMIT: f64 = 1e7;
    /// Bodies at rest get a contact when they are this close.
    SKIN: f64 = 0.04;
    /// A moving body looks for contacts this far in every direction, and beyond that only along its path.
    SIDEWAYS_REACH: f64 = 0.5;
    /// Paths are followed for this many steps, so that a plane which clears one also clears what gravity adds to it.
    AHEAD: f64 = 1.25;
    /// A blow at one point of a manifold can bring another down this many times as fast as the bodies were closing.
    WHIP: f64 = 2.0;
    /// A body that turns by less than this in a step is taken as it lies, rad.
    LEAST_TURN: f64 = 0.02;
    /// A box whirls, and has its turning followed, if that carries its corners this far in a step.
    WHIRL: f64 = 0.5;
    /// Turning bodies that close by more than this along their paths meet in a blow.
    BLOW: f64 = 0.25;
    /// A contact glances if the bodies pass each other by this much in a substep.
    GLANCE: f64 = 0.05;
    /// A cylinder is on its rim while the cosine between its axis and the normal lies between these.
    ON_RIM_FROM: f64 = 0.05;
    ON_RIM_UNTIL: f64 = 0.999;
    /// A rim is followed while it touches within this share of its radius from its contact, and not at all beyond twice
    /// that.
    RIM_STRAY: f64 = 0.25;
    /// An overlap this shallow still counts as apart when a normal is chosen.
    SLOP: f64 = 0.005;
    /// When a manifold's points are chosen, height above the deepest counts this many times as much as width.
    HOVER_PENALTY: f64 = 300.0;
    /// The fourth point gains this many times the distance of the first two, if it is across their line from the third.
    FAR_SIDE_BONUS: f64 = 4.0;
    /// Two shapes' nearest point joins their manifold if it is deeper by this much than all that their outlines give.
    MISSED: f64 = 1e-4;
    /// The furthest out that the centre of pressure of two boxes is taken to be.
    PRESSURE_REACH: f64 = 30.0;
    /// A pair this close counts as touching in reports.
    TOUCHING: f64 = 0.002;
    /// An overlap this much deeper than its load explains is removed by velocity, and any more by nudging.
    SPRING_DEPTH: f64 = 0.03;
    /// A point that its manifold's tilt has lifted stays on the spring up to this many times the gap that the load
    /// explains.
    SPRING_REACH: f64 = 2.0;
    /// The furthest that a body is nudged in a step.
    CORRECTION_LIMIT: f64 = 0.1;
    /// No point ends a step deeper than this in a mesh, unless it began so.
    MESH_DEPTH: f64 = 0.5;
    /// A body is a support to another if it is immovable, or at least this share as long.
    SUPPORT_LENGTH: f64 = 0.25;
    /// A body with more contacts than this is a hub. The GPU gives it a workgroup to itself.
    HUB_DEGREE: u32 = 64;
    /// A body's impacts are scaled together if it has at most this many contacts, as one thread goes through them.
    MOST_SHARED: u32 = 512;
    /// Each of a body's supports meets one part of its mass in twice their number plus this, or more.
    SPARE_PARTS: f64 = 8.0;
    /// An overlap is removed over about this many collision steps.
    RECOVERY_STEPS: f64 = 6.0;
    /// A body is squeezed if one contact gives it this many times its net impulse, and the square of this times its
    /// weight and its lasting load.
    SQUEEZE: f64 = 1.5;
    /// A body's lasting load follows its strongest contact, and grows by at most this factor in a collision step.
    LOAD_RISE: f64 = 1.2;
    /// Effort rises when an overlap passes this share of its limit. For an upright body, whose overlaps add up in a stack,
    /// it then aims at the square of that.
    OVERLAP_AIM: f64 = 0.45;
    /// A body asks for this many times the substeps that it needs.
    EFFORT_MARGIN: f64 = 1.1;
    /// An overlap may be this many times as deep as a force would press a lone body, by wedging and mass splitting.
    LEVERAGE: f64 = 128.0;
    /// A body is jammed if something that cannot move presses on it this many times as hard as all else does. A smooth wedge
    /// would have to be sharper than 4° for that.
    WEDGE: f64 = 16.0;
    /// The forces on an island are taken as the greatest on one of its bodies, times their number up to this.
    COUNTED_BODIES: u32 = 4096;
    /// A body is in a stack if its loads are upright within this, rad, and it nearly is. They lean if they pass twice
    /// this share of its half-width from its centre.
    PLUMB: f64 = 0.01;
    /// A column of N cubes of width w buckles at a substep h when N³ g h² / w reaches about twice this.
    BUCKLING: f64 = 1.3;
    /// A body that travels further than its length in a step is fast. Among this many fast ones it is in a crowd.
    CROWD: u32 = 6;
    /// A collision step is cut until a body that touches something turns by no more than this in it, rad.
    MOST_TURN: f64 = 0.5;
    /// It is cut into no more than this many for that.
    MOST_SWING_PARTS: f64 = 16.0;
    /// A lopsided body tumbles in parts that turn it by no more than this, rad.
    TUMBLE_TURN: f64 = 0.0625;
    /// A contact is on a face if the cosine between their normals is within this of 1.
    ON_FACE: f64 = 1e-6;
    /// A surface of triangles that bends by less than this goes on flat, rad.
    FLAT_BEND: f64 = 1e-3;
    /// A heightfield keeps the range of heights in blocks from 2 to this power cells wide.
    FINEST_BLOCK: u32 = 2;
    /// Where a body floats, waves damp it by this share of the critical damping, times the water's coefficient of drag.
    WAVE_DAMPING: f64 = 0.3;
    /// A round body that is partly under water is taken to have this many sides, and a capsule's ends this many bands.
    FLOATING_SIDES: u32 = 16;
    FLOATING_BANDS: u32 = 4;
    /// One tile hides another only if their contacts' normals are further apart than this, rad.
    INTERNAL_EDGE_TURN: f64 = 1e-3;
    /// A body that moves further than this in a step has its path checked.
    FAST: f64 = 0.8;
    /// The radius of the core that must pass through nothing.
    CORE: f64 = 0.75;
    /// A path is checked against bodies at least 1/this of its length across, and no smaller than the body that takes
    /// it.
    PATH_DETAIL: f64 = 256.0;
    /// One that left its foreseen path by `SIDEWAYS_REACH` is checked against smaller ones too: down to the root of its
    /// size times the path's length, over this.
    STRUCK_DETAIL: f64 = 48.0;
    /// The separation given to a point that must not act, m.
    NO_POINT: f64 = 1e12;
    /// Sequential passes over a manifold's points in an iteration.
    ROW_PASSES: u32 = 2;
    /// The same in an impact. Fewer leave a flat cube spinning.
    IMPACT_PASSES: u32 = 8;
    /// Steps of the search for the time at which a ball meets a shape.
    SEARCH_STEPS: u32 = 16;
    /// Internal edges are smoothed for bodies with at most this many contacts and joints, as the work grows with the
    /// square.
    INTERNAL_EDGE_CONTACTS: u32 = 4096;
    /// The most corners of a face that are clipped. A cylinder's end has as many.
    FACE_CORNERS: u32 = 8;
    /// Overlapping convex shapes are drawn this far apart to find their normal, at most `LIFTS` times over.
    LIFT: f64 = 0.05;
    LIFTS: u32 = 4;
    /// Steps of the search for the nearest points of two convex shapes.
    SIMPLEX_STEPS: u32 = 20;
    /// Steps of the search for the point at which a ray meets a shape.
    RAY_STEPS: u32 = 32;
    /// A cast shape has met what it is this close to. One that starts so stops only if it closes by the same share of its
    /// motion.
    CAST_GAP: f64 = 1e-4;
    /// A body is at rest below this share of the speed `sqrt(g size)`: 1.8 mm/s for a one-metre cube on Earth.
    REST_SPEED: f64 = 8e-4;
    /// The share of that speed which counts for a body with one contact, which may roll or slide freely.
    LONE_SHARE: f64 = 0.25;
    /// A body may be faster if it only trembles, within the distance that this many collision steps take at that speed.
    TREMOR_STEPS: f64 = 30.0;
    /// Below this many times that speed a body is idle. A large pile of balls always has a few that roll or spin.
    IDLE_SPEED: f64 = 20.0;
    /// Once a pile sleeps, those of its bodies that are awake may be this many times faster, and still be idle. Without
    /// that, each ball that rolls off its perch would wake all the rest. Whatever is poured is several times faster
    /// yet.
    PILE_TOLERANCE: f64 = 15.0;
    /// An island of this many bodies sleeps around its idle ones, whose momentum could not bring it to the rest speed.
    PILE_BODIES: u32 = 64;
    /// A body is ready to sleep when it has been at rest for this long, s.
    REST_TIME: f64 = 0.5;
    /// A servo has arrived within this of where it will end, rad or as a share of its smaller body's size.
    ARRIVED: f64 = 1e-4;
    /// The most joints of an articulation. One thread takes it, and lavapipe would cut a longer one's loops short.
    ARTICULATION_JOINTS: u32 = 1024;
    /// A set that is no linkage keeps its tree if at most so many of its joints are left to the iterations.
    ARTICULATION_LOOPS: u32 = 32;
    /// The most leaders of a coupling, and the most couplings of an articulation, each of which costs it one more solve.
    MOST_LEADERS: u32 = 4;
    MOST_COUPLINGS: u32 = 16;
    /// A coupling gives way by this share of what its joints would, and of what a lone body of its articulation's mass would.
    COUPLING_PLAY: f64 = 1e-5;
    /// A set that is no articulation is cut where its slots pass a multiple of this. A part may be one if at most so many joints
    /// lead out of it.
    PART_SLOTS: u32 = 256;
    PART_CUTS: u32 = 8;
    /// A fixed joint is a weld while it is open by no more than this, in radians and as a share of the smaller body's width.
    WELD_PLAY: f64 = 0.005;
    /// The loads in a weldment's welds are improved this many times in a step, until they lack only this share of what its
    /// members bear.
    LOAD_ROUNDS: u32 = 8;
    LOAD_TOLERANCE: f64 = 0.002;
    /// What a linkage's joint holds, it drags on with this many times the mass that it meets. With more, `f32` would lose that mass.
    LINKAGE_STIFFNESS: f64 = 1e5;
    /// An articulation is solved again, up to this many times in all, while a limit or a cap begins or ceases to act.
    MODE_ROUNDS: u32 = 8;
    /// After this many, what holds goes on holding, so that the rounds end.
    FREE_ROUNDS: u32 = 4;
    /// The share of an articulation's errors that is removed in a substep.
    ARTICULATION_RECOVERY: f64 = 0.2;
    /// A hinge or a slider that lies beyond a limit comes back at no more than this, 1/s. It keeps the speed that this gives it.
    /// Links of one articulation part no faster.
    LIMIT_RECOVERY: f64 = 20.0;
    /// An iterative joint takes back this share of the stretch that its load does not explain, at the rate of recovery.
    STRETCH_RECOVERY: f64 = 0.2;
    /// A link whose inertia was raised against its tension loses the spin of what was added, once it turns by this much
    /// in a substep, rad. Below that it loses a share that goes with the square.
    WHIP_TURN: f64 = 0.1;
    /// A contact meets at least this share of its body's own mobility, however rigidly the joints hold that.
    LEAST_MOBILITY: f64 = 1.0 / 512.0;
    /// With N bodies touched, an articulation's contacts take their bodies' own mass for (N - 1) parts in N plus this.
    OWN_MASS_PARTS: f64 = 3.0;
    /// A coordinate with no limit has this one, and a force with no cap has that.
    NO_LIMIT: f64 = 1e12;
    UNCAPPED: f64 = 1e30;
    /// The time in which a wheel's steering closes most of the way to its angle, s.
    STEERING_LAG: f64 = 0.03;
    /// A locked axis has this many times the body's greatest moment of inertia, and what spin that leaves is dropped.
    LOCKED_INERTIA: f64 = 1e4;
    /// A joint to a locked body leaves an error this small about that axis, rad.
    LOCK_PLAY: f64 = 1e-3;
    /// A contact may be a hit if it closes at this share of the speed that gravity gives in a substep. The hit goes on
    /// while it closes at this share of the speed that it began with.
    HIT_ONSET: f64 = 0.25;
    HIT_TAIL: f64 = 0.005;
    /// Adhesion takes hold across this gap, and once it pulls it holds up to that one.
    BOND_REACH: f64 = 0.005;
    BOND_STRETCH: f64 = 0.02;
    /// The pairs of materials that a world may have. Their table is a uniform buffer, which may be as small as 16 KB.
    MOST_PAIRS: u32 = 256;
    /// A period is at least this many times the outer radius of a body that repeats with it.
    PERIOD_RADII: f64 = 5.0;
    /// The sums of a wall map have this many bits after the point.
    WALL_UNIT_BITS: u32 = 80;
    /// Jacobi iterations in a substep. A push crosses one contact in each.
    ITERATIONS: u32 = 4;
    /// After a substep's first impact round, the others come `ITERATIONS - 1` at a time, up to this many times.
    MOST_IMPACT_TURNS: u32 = 42;
    /// A body that has been struck in this many rounds of a collision step is spent, as a wedged one would go on for ever.
    MOST_STRIKES: u32 = 32;
    /// A contact's feature is the second piece's node in its tree, plus the first piece's shifted by this.
    FIRST_NODE_SHIFT: u32 = 22;
}
