// The speed below which a contact does not bounce.
//
// A body that something keeps pressing on another would bounce for ever, in hops too short for the substeps. So the default
// threshold goes with the acceleration that could bring it back. On a level, with nothing pushing, there is next to none.

import package::buffers::read::{adjacencies, parameters};
import package::effort::pace::pace;
import package::solver::bearing::downwards;

// A body's *unrest* is the share of the whole threshold that it has on a level. It takes the upper half of its flags.
fn packed_unrest(share: f32) -> u32 {
    return u32(round(65535.0 * saturate(share))) << 16u;
}

fn whole_threshold() -> f32 {
    return max(3.0 * parameters.gravity_strength * pace.time_step, 1e-3);
}

// The setting, or if that is -1 this share of the default.
fn threshold_at(share: f32) -> f32 {
    let given = parameters.restitution_threshold;
    return select(given, max(min(share, 1.0) * whole_threshold(), 1e-3), given < 0.0);
}

// Whether a point that closes at this rate, which is negative, is fast enough.
fn is_impact(rate: f32, normal: vec3<f32>, pair: vec2<u32>) -> bool {
    let slope = abs(dot(normal, downwards()));
    return -rate > threshold_at(slope) && -rate > threshold_at(slope + f32(max(adjacencies[pair.x].flags, adjacencies[pair.y].flags) >> 16u) / 65535.0);
}
