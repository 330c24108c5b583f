// Reads a body as the sweeps need it: a copy of parts of `solver_bodies`, in three texels. Between one sweep and the next
// it is the only one with the velocities.

import package::buffers::read::swept_bodies;
import package::common::records::Velocity;
import package::common::texels::{Spot, spot_of, texel_of};

// Two neighbours trade a texel, so that a body's velocities lie side by side: each gather then takes over half as many
// cache lines from another core's sweep at a time.
fn swept_spot(place: u32, part: u32) -> Spot {
    let is_traded = part < 2u;
    let spot = spot_of(select(place, (place & ~1u) + part, is_traded), 3u);
    return Spot(texel_of(spot, select(part, place & 1u, is_traded)), spot.layer);
}

fn swept_texel(place: u32, part: u32) -> vec4<f32> {
    let spot = swept_spot(place, part);
    return bitcast<vec4<f32>>(textureLoad(swept_bodies, spot.texel, spot.layer));
}

fn swept_velocity(place: u32) -> Velocity {
    let linear = swept_texel(place, 0u);
    let angular = swept_texel(place, 1u);
    return Velocity(linear.xyz, linear.w, angular.xyz, angular.w);
}

struct SweptBody {
    velocity: Velocity,
    // The inverse mass, the first part of the inverse inertia, and the `contacts` of `Mass`.
    mass: vec3<f32>,
    // In a mechanism, one more than its node; negative while it offers contacts its own mass. Otherwise zero.
    node: f32,
}

fn swept_body(place: u32) -> SweptBody {
    let rest = swept_texel(place, 2u);
    return SweptBody(swept_velocity(place), rest.xyz, rest.w);
}
