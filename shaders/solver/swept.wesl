// Reads a body as the sweeps need it: a copy of parts of `solver_bodies`, in three texels. Between one sweep and the next
// it is the only one with the velocities.

import package::buffers::read::swept_bodies;
import package::common::records::Velocity;
import package::common::texels::{spot_of, texel_of};

fn swept_texel(place: u32, part: u32) -> vec4<f32> {
    let spot = spot_of(place, 3u);
    return bitcast<vec4<f32>>(textureLoad(swept_bodies, texel_of(spot, part), spot.layer));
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
