//! Constants that the host and the shaders share. Each kernel's source begins with them.

crate::model::tuning::shared_constants! {
    /// Threads in a workgroup.
    WORKGROUP: u32 = 128;
    /// Workgroups in one row of a dispatch.
    ROW_WORKGROUPS: u32 = 32768;
    /// No index.
    NONE: u32 = u32::MAX;
    /// Added to the first place of a pair of balls that has no contact.
    NO_CONTACT: u32 = 1 << 31;
    /// Positions are counted in these, plus an `f32` remainder, m.
    TICK: f64 = 1.0 / 64.0;

    /// Flags of a body. One of the first three is always set.
    SPHERE: u32 = 1;
    BOX: u32 = 2;
    PLANE: u32 = 4;
    DYNAMIC: u32 = 8;
    STATIC: u32 = 16;
    CONVEYOR: u32 = 32;
    /// Static, and no conveyor.
    STILL: u32 = 64;
    /// Still, or a ball that is no conveyor. Two such bodies make a ball contact.
    LIGHT: u32 = 128;
    /// In bounds only: the body was placed since the last step.
    FRESH: u32 = 256;
    /// In bounds only: where the five bits of the level begin.
    LEVEL_SHIFT: u32 = 11;

    /// States of a slot. The pose buffer's documented layout has these values.
    EMPTY: u32 = 0;
    AWAKE: u32 = 1;
    SET_ASIDE: u32 = 3;

    /// The grid's level for planes, above all others.
    PLANE_LEVEL: u32 = 31;
    /// The biased exponent of the widths on level 0, which begin at 0.12 mm. Smaller bodies share that level.
    FINEST_EXPONENT: u32 = 114;
    /// Shares of the table, of 2³², between rows of cells. They are 1/ρ and 1/ρ² for the plastic number ρ, whose
    /// multiples spread evenly for a pile of any shape.
    Y_STRIDE: u32 = 3_242_174_889;
    Z_STRIDE: u32 = 2_447_445_414;
    /// The most bodies that one search visits.
    NEIGHBOUR_LIMIT: u32 = 60_000;

    /// Bits of a link: its body is the contact's second; its contact is a manifold.
    LINK_SECOND: u32 = 1;
    LINK_MANIFOLD: u32 = 2;
    /// A body with more links than this is a hub, and gets a workgroup to itself.
    HUB_LINKS: u32 = 64;
}
