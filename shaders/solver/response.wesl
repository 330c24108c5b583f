// The matrix K of a manifold, in its own axes.
//
// The points' impulses add up to a push along the normal and two tilting torques, and friction is two tangent pushes
// and a twist. So however many rows a manifold has, K is three blocks of 3 by 3, cheaper to rebuild than to store.

import package::buffers::read::solver_bodies;
import package::common::maths::{basis_of, inverse_inertia_of};
import package::common::records::{Manifold, Mass, Motion, Points};

struct Response {
    // The normal rate and the two tilting rates, from the push and the tilting torques.
    normal: mat3x3<f32>,
    // The two tangent rates and the twisting rate, from friction.
    friction: mat3x3<f32>,
    // The first three rates, from friction.
    mixed: mat3x3<f32>,
}

// `share` is the number of contacts that the body's mass is divided among.
fn response_of_body(mass: Mass, share: f32, basis: mat3x3<f32>, arm: vec3<f32>) -> Response {
    let spin = (transpose(basis) * inverse_inertia_of(mass) * basis) * share;
    // The spin, and then the velocity at the centre, that a unit push along each axis gives.
    let spin_x = spin[1] * arm.z - spin[2] * arm.y;
    let spin_y = spin[2] * arm.x - spin[0] * arm.z;
    let spin_z = spin[0] * arm.y - spin[1] * arm.x;
    let inverse_mass = mass.inverse_mass * share;
    let from_x = cross(spin_x, arm) + vec3(inverse_mass, 0.0, 0.0);
    let from_y = cross(spin_y, arm) + vec3(0.0, inverse_mass, 0.0);
    let from_z = cross(spin_z, arm).z + inverse_mass;
    return Response(
        mat3x3(vec3(from_z, spin_z.xy), vec3(spin_z.x, spin[0].xy), vec3(spin_z.y, spin[0].y, spin[1].y)),
        mat3x3(vec3(from_x.xy, spin_x.z), vec3(from_x.y, from_y.y, spin_y.z), vec3(spin_x.z, spin_y.z, spin[2].z)),
        mat3x3(vec3(from_x.z, spin_x.xy), vec3(from_y.z, spin_y.xy), vec3(spin_z.z, spin[0].z, spin[1].z)),
    );
}

fn response_of(manifold: Manifold, shares: vec2<f32>) -> Response {
    let basis = basis_of(manifold.normal);
    let first = response_of_body(solver_bodies[manifold.first].mass, shares.x, basis, manifold.first_arm);
    let second = response_of_body(solver_bodies[manifold.second].mass, shares.y, basis, manifold.second_arm);
    return Response(first.normal + second.normal, first.friction + second.friction, first.mixed + second.mixed);
}

// The number of parts that each body's mass is divided into for lasting contacts. `supports` are as in `Impulses`.
fn lasting_shares(manifold: Manifold, supports: u32) -> vec2<f32> {
    let first = solver_bodies[manifold.first];
    let second = solver_bodies[manifold.second];
    let shared_masses = vec2(first.velocity.shared_inverse_mass, second.velocity.shared_inverse_mass);
    let others = shared_masses / max(vec2(first.mass.inverse_mass, second.mass.inverse_mass), vec2(1e-37));
    return select(others, vec2(first.mass.contacts, second.mass.contacts), (vec2(supports) & vec2(1u, 2u)) != vec2(0u));
}

// The Jacobian of the points: a column for each, from its impulse to the push and the tilting torques.
fn point_rows(u: vec4<f32>, v: vec4<f32>) -> mat4x3<f32> {
    return transpose(mat3x4(vec4(1.0), v, -u));
}

struct Rates {
    normal: vec3<f32>,
    friction: vec3<f32>,
}

// The first body's motion against the second's, from the linear and angular part of each.
fn rates_of(manifold: Manifold, first: mat2x3<f32>, second: mat2x3<f32>) -> Rates {
    let basis = basis_of(manifold.normal);
    let first_spin = first[1] * basis;
    let second_spin = second[1] * basis;
    let linear = (first[0] - second[0]) * basis + cross(first_spin, manifold.first_arm) - cross(second_spin, manifold.second_arm);
    let angular = first_spin - second_spin;
    return Rates(vec3(linear.z, angular.xy), vec3(linear.xy, angular.z));
}

// The points' gaps now, given how far the bodies have moved in this step.
fn gaps_of(manifold: Manifold, at: Points, first: Motion, second: Motion) -> vec4<f32> {
    let moved = rates_of(manifold, mat2x3(first.translation, first.turn), mat2x3(second.translation, second.turn));
    return at.separation + moved.normal * point_rows(at.u, at.v);
}
