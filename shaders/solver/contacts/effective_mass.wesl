// The matrix K of a manifold, in its own axes: the inverse of its effective mass.
//
// The points' impulses add up to a push along the normal and two tilting torques, and friction is two tangent pushes
// and a twist. So however many rows a manifold has, K is three blocks of 3 by 3, cheaper to rebuild than to store.

import package::buffers::read::{adjacencies, ball_gaps, mobilities, motions, solver_bodies};
import package::common::manifolds::{points_of, pushes_of, separations_of};
import package::common::maths::{basis_of, has, inverse_inertia_of};
import package::common::spatial::{Blocks, blocks_of, in_axes, mobility_at, scaled};
import package::constants::{ARTICULATED, HAS_MOBILITY, SUPPORTED, UNEVEN};
import package::effort::pace::{pace, progress_of};
import package::narrowphase::records::{Manifold, Points};
import package::solver::records::{Progress, SolverBody, Velocity};
import package::tuning::LEAST_MOBILITY;

struct InverseEffectiveMass {
    // The normal rate and the two tilting rates, from the push and the tilting torques.
    normal: mat3x3<f32>,
    // The two tangent rates and the twisting rate, from friction.
    friction: mat3x3<f32>,
    // The first three rates, from friction.
    mixed: mat3x3<f32>,
}

// `share` is the number of contacts that the body's mass is divided among.
fn k_of_body(sorted_index: u32, share: f32, basis: mat3x3<f32>, arm: vec3<f32>) -> InverseEffectiveMass {
    let turned = inverse_inertia_of(solver_bodies[sorted_index].mass) * basis;
    let x = (turned[0] * basis) * share;
    let y = vec2(dot(turned[1], basis[1]), dot(turned[1], basis[2])) * share;
    let spin = mat3x3(x, vec3(x.y, y), vec3(x.z, y.y, dot(turned[2], basis[2]) * share));
    // The spin, and then the velocity at the centre, that a unit push along each axis gives.
    let spin_x = spin[1] * arm.z - spin[2] * arm.y;
    let spin_y = spin[2] * arm.x - spin[0] * arm.z;
    let spin_z = spin[0] * arm.y - spin[1] * arm.x;
    let inverse_mass = solver_bodies[sorted_index].mass.inverse_mass * share;
    let from_x = cross(spin_x, arm) + vec3(inverse_mass, 0.0, 0.0);
    let from_y = cross(spin_y, arm) + vec3(0.0, inverse_mass, 0.0);
    let from_z = cross(spin_z, arm).z + inverse_mass;
    return InverseEffectiveMass(
        mat3x3(vec3(from_z, spin_z.xy), vec3(spin_z.x, spin[0].xy), vec3(spin_z.y, spin[0].y, spin[1].y)),
        mat3x3(vec3(from_x.xy, spin_x.z), vec3(from_x.y, from_y.y, spin_y.z), vec3(spin_x.z, spin_y.z, spin[2].z)),
        mat3x3(vec3(from_x.z, spin_x.xy), vec3(from_y.z, spin_y.xy), vec3(spin_z.z, spin[0].z, spin[1].z)),
    );
}

fn both(first: InverseEffectiveMass, second: InverseEffectiveMass) -> InverseEffectiveMass {
    return InverseEffectiveMass(first.normal + second.normal, first.friction + second.friction, first.mixed + second.mixed);
}

fn uneven_k(manifold: Manifold, shares: vec2<f32>) -> InverseEffectiveMass {
    let basis = basis_of(manifold.normal);
    return both(k_of_body(manifold.first, shares.x, basis, manifold.first_arm), k_of_body(manifold.second, shares.y, basis, manifold.second_arm));
}

// The inertia of a ball, a cube or anything immovable is one number, which spares most of the reading and of the sums.
// `inverse_mass` is that of both bodies' parts together, and `spins` are the inverse inertias of each.
fn even_k(manifold: Manifold, inverse_mass: f32, spins: vec2<f32>) -> InverseEffectiveMass {
    let one = spins.x * manifold.first_arm;
    let other = spins.y * manifold.second_arm;
    let lever = one + other;
    let squares = one * manifold.first_arm + other * manifold.second_arm;
    let products = -(one.yzx * manifold.first_arm.zxy + other.yzx * manifold.second_arm.zxy);
    let linear = inverse_mass + squares.yzx + squares.zxy;
    let spin = spins.x + spins.y;
    return InverseEffectiveMass(
        mat3x3(vec3(linear.z, lever.y, -lever.x), vec3(lever.y, spin, 0.0), vec3(-lever.x, 0.0, spin)),
        mat3x3(vec3(linear.x, products.z, -lever.y), vec3(products.z, linear.y, lever.x), vec3(-lever.y, lever.x, spin)),
        mat3x3(vec3(products.y, 0.0, lever.z), vec3(products.x, -lever.z, 0.0), vec3(0.0)),
    );
}

// To each of its lasting contacts a body gives one part of its mass in so many.
fn shares_of(manifold: Manifold, first: SolverBody, second: SolverBody) -> vec2<f32> {
    let is_supported = vec2(has(manifold.traits, SUPPORTED), has(manifold.traits, 2u * SUPPORTED));
    let split_masses = vec2(first.velocity.split_inverse_mass, second.velocity.split_inverse_mass);
    return select(split_masses / max(vec2(first.mass.inverse_mass, second.mass.inverse_mass), vec2(1e-37)), vec2(first.mass.contacts, second.mass.contacts), is_supported);
}

// The two bodies' inverse masses, and their inverse inertias if those are even.
fn even_masses(first: SolverBody, second: SolverBody) -> mat2x2<f32> {
    return mat2x2(first.mass.inverse_mass, second.mass.inverse_mass, first.mass.diagonal.x, second.mass.diagonal.x);
}

fn lasting_k(manifold: Manifold, first: SolverBody, second: SolverBody) -> InverseEffectiveMass {
    let masses = even_masses(first, second);
    let shares = shares_of(manifold, first, second);
    if has(manifold.traits, 3u * UNEVEN) {
        return uneven_k(manifold, shares);
    }
    return even_k(manifold, dot(masses[0], shares), masses[1] * shares);
}

// What one body adds, given how it answers an impulse about its centre of mass.
fn k_from(mobility: Blocks, basis: mat3x3<f32>, arm: vec3<f32>) -> InverseEffectiveMass {
    let k = mobility_at(in_axes(mobility, basis), arm);
    return InverseEffectiveMass(
        mat3x3(vec3(k.linear[2].z, k.mixed[0].z, k.mixed[1].z), vec3(k.mixed[0].z, k.angular[0].xy), vec3(k.mixed[1].z, k.angular[1].xy)),
        mat3x3(vec3(k.linear[0].xy, k.mixed[2].x), vec3(k.linear[1].xy, k.mixed[2].y), vec3(k.mixed[2].xy, k.angular[2].z)),
        mat3x3(vec3(k.linear[0].z, k.mixed[0].x, k.mixed[1].x), vec3(k.linear[1].z, k.mixed[0].y, k.mixed[1].y), vec3(k.mixed[2].z, k.angular[2].xy)),
    );
}

fn lasting_share(sorted_index: u32, share: f32, basis: mat3x3<f32>, arm: vec3<f32>) -> InverseEffectiveMass {
    if has(adjacencies[sorted_index].flags, HAS_MOBILITY) {
        return k_from(scaled(blocks_of(mobilities[adjacencies[sorted_index].link - 1u].lasting), share), basis, arm);
    }
    return k_of_body(sorted_index, share, basis, arm);
}

// As `lasting_k`, where a body may be part of an articulation.
fn articulated_k(manifold: Manifold, first: SolverBody, second: SolverBody) -> InverseEffectiveMass {
    let shares = shares_of(manifold, first, second);
    let basis = basis_of(manifold.normal);
    return both(lasting_share(manifold.first, shares.x, basis, manifold.first_arm), lasting_share(manifold.second, shares.y, basis, manifold.second_arm));
}

// Each point's own K.
fn point_ks(k: InverseEffectiveMass, at: Points) -> vec4<f32> {
    let rows = point_rows(at);
    let columns = k.normal * rows;
    return vec4(dot(rows[0], columns[0]), dot(rows[1], columns[1]), dot(rows[2], columns[2]), dot(rows[3], columns[3]));
}

// Whether joints keep both bodies from giving way at any of its points.
fn is_immovable(manifold: Manifold, at: Points, k: InverseEffectiveMass) -> bool {
    if !has(adjacencies[manifold.first].flags | adjacencies[manifold.second].flags, HAS_MOBILITY) {
        return false;
    }
    let own = uneven_k(manifold, shares_of(manifold, solver_bodies[manifold.first], solver_bodies[manifold.second]));
    return all(point_ks(k, at) <= 2.0 * LEAST_MOBILITY * point_ks(own, at));
}

// The overlap at each point that the manifold's load explains.
fn explained_depths(index: u32, manifold: Manifold) -> vec4<f32> {
    var k: InverseEffectiveMass;
    if has(manifold.traits, ARTICULATED) {
        k = articulated_k(manifold, solver_bodies[manifold.first], solver_bodies[manifold.second]);
    } else {
        k = lasting_k(manifold, solver_bodies[manifold.first], solver_bodies[manifold.second]);
    }
    let rows = point_rows(points_of(index));
    return max(pace.compliance * (k.normal * (rows * pushes_of(index))) * rows, vec4(0.0)) / pace.recovery;
}

// As `lasting_k`, where one body is likely to be even, as a ball is.
fn point_k(manifold: Manifold, first: SolverBody, second: SolverBody) -> InverseEffectiveMass {
    let masses = even_masses(first, second);
    let shares = shares_of(manifold, first, second);
    let is_uneven = vec2(has(manifold.traits, UNEVEN), has(manifold.traits, 2u * UNEVEN));
    let even_shares = select(shares, vec2(0.0), is_uneven);
    var k = even_k(manifold, dot(masses[0], even_shares), masses[1] * even_shares);
    if is_uneven.x {
        k = both(k, k_of_body(manifold.first, shares.x, basis_of(manifold.normal), manifold.first_arm));
    }
    if is_uneven.y {
        k = both(k, k_of_body(manifold.second, shares.y, basis_of(manifold.normal), manifold.second_arm));
    }
    return k;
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
fn gaps_of(index: u32, manifold: Manifold, at: Points, first: Progress, second: Progress) -> vec4<f32> {
    let moved = rates_of(manifold, mat2x3(first.translation, first.turn), mat2x3(second.translation, second.turn));
    return separations_of(index) + moved.normal * point_rows(at);
}

// The same for a ball contact.
fn ball_gap_of(index: u32, pair: vec2<u32>, normal: vec3<f32>) -> f32 {
    return ball_gaps[index].separation + dot(normal, motions[pair.x].progress.translation - progress_of(pair.y).translation);
}

// The first ball's surface against the second's.
fn ball_sliding(first: Velocity, second: Velocity, normal: vec3<f32>) -> vec3<f32> {
    return first.linear - second.linear - cross(first.size * first.angular + second.size * second.angular, normal);
}

fn present_rates(manifold: Manifold, first: Velocity, second: Velocity) -> Rates {
    return rates_of(manifold, mat2x3(first.linear, first.angular), mat2x3(second.linear, second.angular));
}

// The larger eigenvalue of a positive definite block of 2 by 2.
fn stiffest_of(first: f32, second: f32, shear: f32) -> f32 {
    let mean = 0.5 * (first + second);
    return mean + mean * length(vec2(0.5 * (first - second), shear) * (1.0 / mean));
}
