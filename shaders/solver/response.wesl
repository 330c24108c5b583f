// The matrix K of a manifold, in its own axes.
//
// The points' impulses add up to a push along the normal and two tilting torques, and friction is two tangent pushes
// and a twist. So however many rows a manifold has, K is three blocks of 3 by 3, cheaper to rebuild than to store.

import package::buffers::read::solver_bodies;
import package::common::manifolds::{points_of, separations_of, surface_velocity_of};
import package::common::maths::{across, basis_of, has, inverse_inertia_of};
import package::common::records::{Manifold, Points};
import package::constants::{CONVEYED, SUPPORTED, UNEVEN};
import package::solver::contact_law::glancing_gaps;
import package::solver::progress::{Progress, progress_of};

struct Response {
    // The normal rate and the two tilting rates, from the push and the tilting torques.
    normal: mat3x3<f32>,
    // The two tangent rates and the twisting rate, from friction.
    friction: mat3x3<f32>,
    // The first three rates, from friction.
    mixed: mat3x3<f32>,
}

// `share` is the number of contacts that the body's mass is divided among. The inertia of a ball, a cube or anything
// immovable is one number, which spares most of the reading and of the sums.
fn response_of_body(place: u32, share: f32, is_uneven: bool, basis: mat3x3<f32>, arm: vec3<f32>) -> Response {
    let even = solver_bodies[place].mass.diagonal.x * share;
    var spin = mat3x3(even, 0.0, 0.0, 0.0, even, 0.0, 0.0, 0.0, even);
    if is_uneven {
        let turned = inverse_inertia_of(solver_bodies[place].mass) * basis;
        let x = (turned[0] * basis) * share;
        let y = vec2(dot(turned[1], basis[1]), dot(turned[1], basis[2])) * share;
        spin = mat3x3(x, vec3(x.y, y), vec3(x.z, y.y, dot(turned[2], basis[2]) * share));
    }
    // The spin, and then the velocity at the centre, that a unit push along each axis gives.
    let spin_x = spin[1] * arm.z - spin[2] * arm.y;
    let spin_y = spin[2] * arm.x - spin[0] * arm.z;
    let spin_z = spin[0] * arm.y - spin[1] * arm.x;
    let inverse_mass = solver_bodies[place].mass.inverse_mass * share;
    let from_x = cross(spin_x, arm) + vec3(inverse_mass, 0.0, 0.0);
    let from_y = cross(spin_y, arm) + vec3(0.0, inverse_mass, 0.0);
    let from_z = cross(spin_z, arm).z + inverse_mass;
    return Response(
        mat3x3(vec3(from_z, spin_z.xy), vec3(spin_z.x, spin[0].xy), vec3(spin_z.y, spin[0].y, spin[1].y)),
        mat3x3(vec3(from_x.xy, spin_x.z), vec3(from_x.y, from_y.y, spin_y.z), vec3(spin_x.z, spin_y.z, spin[2].z)),
        mat3x3(vec3(from_x.z, spin_x.xy), vec3(from_y.z, spin_y.xy), vec3(spin_z.z, spin[0].z, spin[1].z)),
    );
}

fn response_of(manifold: Manifold, traits: u32, shares: vec2<f32>) -> Response {
    let basis = basis_of(manifold.normal);
    let first = response_of_body(manifold.first, shares.x, has(traits, UNEVEN), basis, manifold.first_arm);
    let second = response_of_body(manifold.second, shares.y, has(traits, 2u * UNEVEN), basis, manifold.second_arm);
    return Response(first.normal + second.normal, first.friction + second.friction, first.mixed + second.mixed);
}

// The number of parts that a body's mass is divided into for lasting contacts.
fn lasting_share(place: u32, is_supported: bool) -> f32 {
    if is_supported {
        return solver_bodies[place].mass.contacts;
    }
    return solver_bodies[place].velocity.shared_inverse_mass / max(solver_bodies[place].mass.inverse_mass, 1e-37);
}

fn lasting_response(manifold: Manifold, traits: u32) -> Response {
    let shares = vec2(lasting_share(manifold.first, has(traits, SUPPORTED)), lasting_share(manifold.second, has(traits, 2u * SUPPORTED)));
    return response_of(manifold, traits, shares);
}

// The Jacobian of the points: a column for each, from its impulse to the push and the tilting torques.
fn point_rows(at: Points) -> mat4x3<f32> {
    return transpose(mat3x4(vec4(1.0), at.v, -at.u));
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
fn gaps_of(index: u32, manifold: Manifold, first: Progress, second: Progress) -> vec4<f32> {
    let moved = rates_of(manifold, mat2x3(first.translation, first.turn), mat2x3(second.translation, second.turn));
    return separations_of(index) + moved.normal * point_rows(points_of(index));
}

fn present_rates(manifold: Manifold) -> Rates {
    let first = solver_bodies[manifold.first].velocity;
    let second = solver_bodies[manifold.second].velocity;
    return rates_of(manifold, mat2x3(first.linear, first.angular), mat2x3(second.linear, second.angular));
}

// The gaps as a substep's sweeps take them. `rates` are the points'.
fn swept_gaps(index: u32, manifold: Manifold, rates: vec4<f32>) -> vec4<f32> {
    let first = solver_bodies[manifold.first].velocity;
    let passing = across(first.linear - solver_bodies[manifold.second].velocity.linear, manifold.normal);
    return glancing_gaps(gaps_of(index, manifold, progress_of(manifold.first), progress_of(manifold.second)), rates, passing, first.size);
}

fn conveying_of(index: u32, traits: u32) -> vec3<f32> {
    if has(traits, CONVEYED) {
        return surface_velocity_of(index);
    }
    return vec3(0.0);
}

// The larger eigenvalue of a positive definite block of 2 by 2.
fn stiffest_of(first: f32, second: f32, shear: f32) -> f32 {
    let mean = 0.5 * (first + second);
    return mean + mean * length(vec2(0.5 * (first - second), shear) * (1.0 / mean));
}
