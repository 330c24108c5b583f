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
    /// An overlap this shallow still counts as apart when a normal is chosen.
    SLOP: f64 = 0.005;
    /// When a manifold's points are chosen, height above the deepest counts this many times as much as width.
    HOVER_PENALTY: f64 = 300.0;
    /// The furthest out that the centre of pressure of two boxes is taken to be.
    PRESSURE_REACH: f64 = 30.0;
    /// A pair this close counts as touching in reports.
    TOUCHING: f64 = 0.002;
    /// An overlap this much deeper than its load explains is removed by velocity, and any more by nudging.
    SPRING_DEPTH: f64 = 0.03;
    /// The share of that excess which a step's nudge takes out of a lone pair.
    NUDGE_SHARE: f64 = 0.8;
    /// The furthest that a body is nudged in a step.
    NUDGE_LIMIT: f64 = 0.1;
    /// A warm start is dropped if the cosine of the normal's turn is below this.
    SAME_NORMAL: f64 = 0.9;
    /// A warm start is shared among a manifold's points by their scatter. This share of it is added in every direction,
    /// which makes points on a line solvable.
    SPREAD_SLACK: f64 = 1e-4;
    /// A contact is on a face if the cosine between their normals is within this of 1.
    ON_FACE: f64 = 1e-6;
    /// One tile hides another only if their contacts' normals are further apart than this, rad.
    SEAM_TURN: f64 = 1e-3;
    /// A body that moves further than this in a step has its path checked.
    FAST: f64 = 0.8;
    /// The radius of the core that must pass through nothing.
    CORE: f64 = 0.5;
    /// A path is checked against bodies at least 1/this of its length across.
    PATH_DETAIL: f64 = 256.0;
    /// The separation given to a point that must not act, m.
    NO_POINT: f64 = 1e12;
    /// Sequential passes over a manifold's points in a sweep.
    SWEEP_PASSES: u32 = 2;
    /// The same in an impact. Fewer leave a flat cube spinning.
    IMPACT_PASSES: u32 = 8;
    /// Steps of the search for the time at which a ball meets a shape.
    SEARCH_STEPS: u32 = 16;
    /// Seams are smoothed for bodies with at most this many contacts and joints, as the work grows with the square.
    SEAM_CONTACTS: u32 = 4096;
    /// The most corners of a face that are clipped. A cylinder's end has as many.
    FACE_CORNERS: u32 = 8;
    /// Overlapping convex shapes are drawn this far apart to find their normal, at most `LIFTS` times over.
    LIFT: f64 = 0.05;
    LIFTS: u32 = 4;
    /// Steps of the search for the nearest points of two convex shapes.
    SIMPLEX_STEPS: u32 = 20;
    /// Steps of the search for the point at which a ray meets a shape.
    RAY_STEPS: u32 = 32;
    /// A body is at rest below this share of the speed `sqrt(g size)`: 1.8 mm/s for a one-metre cube on Earth.
    REST_SPEED: f64 = 8e-4;
    /// The share of that speed which counts for a body with one contact, which may roll or slide freely.
    LONE_SHARE: f64 = 0.25;
    /// Below this many times that speed a body is idle. A large pile always has a few that roll, spin or tremble.
    IDLE_SPEED: f64 = 20.0;
    /// Once a pile sleeps, those of its bodies that are awake may be this many times faster, and still be idle. Without
    /// that, each ball that rolls off its perch would wake all the rest. Whatever is poured is several times faster yet.
    PILE_TOLERANCE: f64 = 15.0;
    /// The share of a turning body's surface speed that counts for that. A box that is held at two corners turns for ever.
    IDLE_TURNING: f64 = 0.2;
    /// An island of this many bodies sleeps around its idle ones, whose momentum could not bring it to the rest speed.
    PILE_BODIES: u32 = 64;
    /// A body is ready to sleep when it has been at rest for this long, s.
    REST_TIME: f64 = 0.5;
    /// Jacobi sweeps in a substep, and as many impact rounds. A push crosses one contact in each.
    SWEEPS: u32 = 4;
    /// A contact's feature is the second piece's node in its tree, plus the first piece's shifted by this.
    FIRST_NODE_SHIFT: u32 = 22;
}
