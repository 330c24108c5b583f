// Reads manifolds. `src/gpu/narrowphase/inspect.rs` reads them too.
//
// Their list is filled from both ends, with the inactive ones at the back, so that threads which run together have like
// work.

import package::buffers::read::{impulses, manifolds, parameters, plan, points};
import package::common::ends::{indices_in, traits_in};
import package::constants::{NONE, POINT_TOUCHES};
import package::narrowphase::records::{Manifold, Points};

// `points` and `impulses` are in planes, so that a kernel's cache lines hold only what it needs.
const U_PLANE = 0u;
const V_PLANE = 1u;
const SEPARATION_PLANE = 2u;

const PUSH_PLANE = 0u;
const FRICTION_PLANE = 1u;
const BIAS_PLANE = 2u;

fn in_plane(plane: u32, index: u32) -> u32 {
    return plane * parameters.manifold_capacity + index;
}

// The index of the manifold that has this rank among the near ones, or among the inactive.
fn index_from_end(rank: u32, is_inactive: bool) -> u32 {
    return select(rank, parameters.manifold_capacity - 1u - rank, is_inactive);
}

fn index_among(number: u32, near: u32, count: u32) -> u32 {
    return select(NONE, index_from_end(select(number, number - near, number >= near), number >= near), number < count);
}

// The index of the manifold that is this one in the count, or `NONE`.
fn manifold_index(number: u32) -> u32 {
    return index_among(number, plan.active_manifolds, plan.manifolds.count);
}

// The same among the plan's `wide_manifolds`.
fn wide_manifold_index(number: u32) -> u32 {
    return index_among(number, plan.active_wide_manifolds, plan.wide_manifolds.count);
}

fn ends_of(index: u32) -> vec2<u32> {
    return vec2(manifolds[index].first_end, manifolds[index].second_end);
}

fn manifold_bodies(index: u32) -> vec2<u32> {
    return indices_in(ends_of(index));
}

fn traits_at(index: u32) -> u32 {
    return traits_in(ends_of(index));
}

fn manifold_at(index: u32) -> Manifold {
    let stored = manifolds[index];
    let ends = vec2(stored.first_end, stored.second_end);
    return Manifold(stored.normal, traits_in(ends), stored.first_arm, indices_in(ends).x, stored.second_arm, indices_in(ends).y);
}

fn feature_of(index: u32) -> u32 {
    return manifolds[index].feature;
}

fn touching_points(traits: u32) -> vec4<bool> {
    return (vec4(traits) & (POINT_TOUCHES * vec4(1u, 2u, 4u, 8u))) != vec4(0u);
}

fn points_of(index: u32) -> Points {
    return Points(points[in_plane(U_PLANE, index)], points[in_plane(V_PLANE, index)]);
}

// The gap at each point when the step begins.
fn separations_of(index: u32) -> vec4<f32> {
    return points[in_plane(SEPARATION_PLANE, index)];
}

// The normal impulse of each point.
fn pushes_of(index: u32) -> vec4<f32> {
    return impulses[in_plane(PUSH_PLANE, index)];
}

struct Friction {
    // Along the two tangents, and the twist.
    impulses: vec3<f32>,
    coefficient: f32,
}

fn friction_of(index: u32) -> Friction {
    let stored = impulses[in_plane(FRICTION_PLANE, index)];
    return Friction(stored.xyz, stored.w);
}

// What each point's gap asks of its rate in this substep.
fn biases_at(index: u32) -> vec4<f32> {
    return impulses[in_plane(BIAS_PLANE, index)];
}
