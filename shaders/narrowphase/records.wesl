// The records of contacts.

// A ball against a ball or a still surface is small records in separate tables: these three, and a kick, which is the
// impulse of an impact or a correction. `ball_pairs.wesl` packs this one into four words.
struct BallPair {
    sorted_indices: vec2<u32>,
    normal: vec3<f32>,
    // `NO_CONTACT`, `INACTIVE` and `RESISTS_ROLLING`.
    traits: u32,
}

struct BallGap {
    separation: f32,
    friction: f32,
}

// Two convex pieces that may touch, the bodies in the order of a contact.
struct PiecePair {
    sorted_indices: vec2<u32>,
    slots: vec2<u32>,
    feature: u32,
    // Those of the second body's AABB; `IN_ARTICULATION` if either is, `REPEATING` if both are, and `ROUND`.
    flags: u32,
}

// Every other contact is a manifold. Its axes are two tangents and the normal, which points at the first body.
struct Manifold {
    normal: vec3<f32>,
    // `SUPPORTED` and those that follow it.
    traits: u32,
    // From each centre of mass to the manifold's centre, in the manifold's axes.
    first_arm: vec3<f32>,
    first: u32,
    second_arm: vec3<f32>,
    second: u32,
}

// The same in 48 bytes, with the feature. `ends.wesl` packs the sorted indices and the traits.
struct StoredManifold {
    normal: vec3<f32>,
    feature: u32,
    first_arm: vec3<f32>,
    first_end: u32,
    second_arm: vec3<f32>,
    second_end: u32,
}

// Four points, one in each component, by their distances from the centre along the tangents.
struct Points {
    u: vec4<f32>,
    v: vec4<f32>,
}
