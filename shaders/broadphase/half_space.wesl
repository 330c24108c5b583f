// A plane's AABB, packed into an `Aabb`.

import package::broadphase::records::Aabb;
import package::constants::{IN_ARTICULATION, TILT_BITS};

struct HalfSpace {
    point: vec3<f32>,
    normal: vec3<f32>,
    margin: f32,
    // How far the normal turns in the step, rad. Only its upper bits are kept, rounded up.
    tilt: f32,
}

fn packed_half_space(space: HalfSpace, flags: u32) -> Aabb {
    let tilt = (bitcast<u32>(space.tilt) + ~(TILT_BITS | IN_ARTICULATION)) & TILT_BITS;
    return Aabb(space.point, space.margin, space.normal, flags | tilt);
}

fn half_space_in(aabb: Aabb) -> HalfSpace {
    return HalfSpace(aabb.centre, aabb.half, aabb.radius, bitcast<f32>(aabb.flags & TILT_BITS));
}

fn without_tilt(flags: u32) -> u32 {
    return flags & ~TILT_BITS;
}
