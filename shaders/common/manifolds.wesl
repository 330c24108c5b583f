// Reads manifolds. Their three tables are in planes, with a vector for each manifold, so that a kernel's cache lines
// hold only what it needs. `src/gpu/inspect.rs` reads them too.

import package::buffers::read::{manifold_gaps, manifolds, parameters, plan, points};
import package::common::records::{Manifold, Points};
import package::common::texels::{floats_at, texel_at};
import package::constants::NONE;

// In `manifolds`: the places and the traits; the two arms. Each ends with a part of the normal.
const PAIR_PLANE = 0u;
const FIRST_ARM_PLANE = 1u;
const SECOND_ARM_PLANE = 2u;
// In `points`.
const U_PLANE = 0u;
const V_PLANE = 1u;
// In `manifold_gaps`: the separations; the surface's velocity, and the feature; the points' biases in this substep.
const SEPARATION_PLANE = 0u;
const SURFACE_PLANE = 1u;
const BIAS_PLANE = 2u;

fn in_plane(plane: u32, index: u32) -> u32 {
    return plane * parameters.manifold_capacity + index;
}

// The index of the manifold that is this one in the count, or `NONE`. The last chunk has a hole before its distant ones.
fn manifold_index(number: u32) -> u32 {
    return select(NONE, number + select(0u, plan.hole.y, number >= plan.hole.x), number < plan.manifolds.w);
}

fn manifold_at(index: u32) -> Manifold {
    let pair = texel_at(manifolds, in_plane(PAIR_PLANE, index));
    let first = floats_at(manifolds, in_plane(FIRST_ARM_PLANE, index));
    let second = floats_at(manifolds, in_plane(SECOND_ARM_PLANE, index));
    return Manifold(vec3(bitcast<f32>(pair.w), first.w, second.w), pair.z, first.xyz, pair.x, second.xyz, pair.y);
}

fn manifold_places(index: u32) -> vec2<u32> {
    return texel_at(manifolds, in_plane(PAIR_PLANE, index)).xy;
}

fn points_of(index: u32) -> Points {
    return Points(floats_at(points, in_plane(U_PLANE, index)), floats_at(points, in_plane(V_PLANE, index)));
}

// The gap at each point when the step begins.
fn separations_of(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(manifold_gaps[in_plane(SEPARATION_PLANE, index)]);
}

// The first surface's velocity over its body, less the second's. Only a rim's has a part along the normal.
fn surface_velocity_of(index: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(manifold_gaps[in_plane(SURFACE_PLANE, index)].xyz);
}

// The second piece's node in its tree, the first's above `FIRST_NODE_SHIFT`, and `FLATTENED`.
fn feature_of(index: u32) -> u32 {
    return manifold_gaps[in_plane(SURFACE_PLANE, index)].w;
}

fn biases_at(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(manifold_gaps[in_plane(BIAS_PLANE, index)]);
}
