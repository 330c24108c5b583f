// The records of weldments, which only the GPU knows. They last for one collision step. A weldment's own axes are the
// world's at the start of that, and its origin is the centre of its root, which is its lowest slot.

import package::constants::WELDMENT_SUMS;

// How far a weldment has come in the step.
struct Shift {
    rotation: vec4<f32>,
    translation: vec3<f32>,
}

struct Weldment {
    // As it lies in the substep that was last solved, and once that is over.
    before: Shift,
    after: Shift,
    // At its origin, in world axes, likewise. In an impact round `gain` is what that adds.
    velocity: mat2x3<f32>,
    next_velocity: mat2x3<f32>,
    gain: mat2x3<f32>,
    // Its inverse inertia in its own axes, as `half_of` gives it. Zero if it is held, as its inverse mass is.
    inverse_inertia: mat2x3<f32>,
    // In its own axes: its centre of mass, or its holder's.
    centre: vec3<f32>,
    inverse_mass: f32,
    // Its turn in the last substep.
    turn: vec3<f32>,
    // Sorted indices: of its root, and of the body that cannot move and holds it, or `NONE`.
    root: u32,
    // In its own axes: how fast its spin changes as it tumbles.
    precession: vec3<f32>,
    holder: u32,
    // The impacts of the last round, and the lowest slot that had one.
    impacts: u32,
    first_struck: u32,
    // The size of its root, m.
    size: f32,
    // `BRITTLE`, and those that follow it.
    traits: atomic<u32>,
    // How many members have edges. The two above while they are counted, the second with its bits flipped.
    touched: atomic<u32>,
    kicks: atomic<u32>,
    first_kicked: atomic<u32>,
    // The bits of the units of its sums: the greatest mass, reach and force of any member.
    units: array<atomic<u32>, 3>,
    // As `sums.wesl` says.
    sums: array<array<atomic<u32>, 2>, WELDMENT_SUMS>,
}

struct Member {
    // From the origin, in the weldment's axes.
    arm: vec3<f32>,
    mass: f32,
    weldment: u32,
    sorted_index: u32,
    link: u32,
    // `QUIET` or `TORN`.
    flags: u32,
    // In the weldment's axes, as `half_of` gives it.
    inertia: mat2x3<f32>,
    // The impulse that its welds have given it so far, in the weldment's axes.
    borne: mat2x3<f32>,
    // As `residual.wesl` says.
    potential: mat2x3<f32>,
    slot: u32,
    // How many welds it has, and no less than the force that they can bear together, N.
    welds: f32,
    strength: f32,
    // Its least half-size, and its outer radius, m.
    size: f32,
    outer_radius: f32,
    // A force that is lost in the rounding of its velocity, N.
    noise: f32,
}
