// Where a manifold's impulses bear, and so where its friction acts.

import package::common::maths::{greatest_of_four, sum};
import package::narrowphase::records::Points;

struct Pressure {
    // What a unit of friction along each tangent there adds to the twist about the manifold's centre; and the points' mean
    // distance from there, at which the twist counts as a force.
    arms: vec3<f32>,
    // The inverse of that lever, or zero if it is too short to twist.
    per_lever: f32,
    // From 1, down to 0 as the load gathers on one point, about which nothing can stick in twist.
    breadth: f32,
}

// The first two of the `arms`, where the points bear these shares of the push.
fn offset_of(at: Points, shares: vec4<f32>) -> vec2<f32> {
    return vec2(-dot(shares, at.v), dot(shares, at.u));
}

// A little of the holds counts too, or rounding would place the centre of a bond that is about to part.
fn pressure_of(at: Points, pressed: vec4<f32>, holds: vec4<f32>, size: f32) -> Pressure {
    let weights = pressed + holds / 256.0;
    let shares = weights * (1.0 / max(sum(weights), 1e-37));
    let offset = offset_of(at, shares);
    let u = at.u - offset.y;
    let v = at.v + offset.x;
    let lever = dot(shares, sqrt(u * u + v * v));
    let levers = select(vec2(0.0), vec2(lever, 1.0 / max(lever, 1e-37)), lever > 1e-3 * size);
    let extent = max(sqrt(greatest_of_four(at.u * at.u + at.v * at.v)), 1e-3 * size);
    return Pressure(vec3(offset, levers.x), levers.y, saturate(8.0 * lever / extent - 1.0));
}

// From a manifold's friction, the three forces there that share one limit.
fn friction_at(pressure: Pressure, friction: vec3<f32>) -> vec3<f32> {
    return vec3(friction.xy, (friction.z - dot(pressure.arms.xy, friction.xy)) * pressure.per_lever);
}

// And back.
fn friction_from(pressure: Pressure, forces: vec3<f32>) -> vec3<f32> {
    return vec3(forces.xy, dot(pressure.arms, forces));
}

// Such forces, which come with the lever of their own centre, once they have moved to another. Their twist shrinks with the
// lever, but does not grow.
fn carried_to(pressure: Pressure, forces: vec4<f32>) -> vec3<f32> {
    return vec3(forces.xy, forces.z * min(forces.w * pressure.per_lever, 1.0));
}
