// Reads a body as the sweeps need it: a copy of parts of `solver_bodies`, in three texels. Between one sweep and the next
// it is the only one with the velocities, unless there are joints.

import package::buffers::read::swept_bodies;
import package::common::records::Velocity;
import package::common::texels::floats_at;

fn swept_velocity(place: u32) -> Velocity {
    let linear = floats_at(swept_bodies, 3u * place);
    let angular = floats_at(swept_bodies, 3u * place + 1u);
    return Velocity(linear.xyz, linear.w, angular.xyz, angular.w);
}

// The inverse mass, the first part of the inverse inertia, and the `contacts` of `Mass`.
fn swept_mass(place: u32) -> vec3<f32> {
    return floats_at(swept_bodies, 3u * place + 2u).xyz;
}
