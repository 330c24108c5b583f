// A plane's bounds, packed into a `Bounds`.

import package::broadphase::records::Bounds;
import package::constants::{IN_MECHANISM, TILT_BITS};

struct HalfSpace {
    point: vec3<f32>,
    normal: vec3<f32>,
    margin: f32,
    // How far the normal turns in the step, rad. Only its upper bits are kept, rounded up.
    tilt: f32,
}

fn packed_half_space(space: HalfSpace, flags: u32) -> Bounds {
    let tilt = (bitcast<u32>(space.tilt) + ~(TILT_BITS | IN_MECHANISM)) & TILT_BITS;
    return Bounds(space.point, space.margin, space.normal, flags | tilt);
}

fn half_space_in(bounds: Bounds) -> HalfSpace {
    return HalfSpace(bounds.centre, bounds.half, bounds.radius, bitcast<f32>(bounds.flags & TILT_BITS));
}

fn without_tilt(flags: u32) -> u32 {
    return flags & ~TILT_BITS;
}
