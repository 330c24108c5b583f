// Reads manifolds. Their two buffers are each four planes, with a vector for each manifold, so that a kernel's cache
// lines hold only what it needs. `src/gpu/inspect.rs` reads them too.

import package::buffers::read::{manifolds, parameters, points};
import package::common::records::{Manifold, Points};

// In `manifolds`: the places and the friction; the two arms; the bias. The first three end with a part of the normal.
const PAIR_PLANE = 0u;
const FIRST_ARM_PLANE = 1u;
const SECOND_ARM_PLANE = 2u;
const BIAS_PLANE = 3u;
// In `points`: the two of `Points`; the separations; the surface's velocity, and the feature.
const U_PLANE = 0u;
const V_PLANE = 1u;
const SEPARATION_PLANE = 2u;
const SURFACE_PLANE = 3u;

fn in_plane(plane: u32, index: u32) -> u32 {
    return plane * parameters.manifold_capacity + index;
}

fn manifold_places(index: u32) -> vec2<u32> {
    return manifolds[in_plane(PAIR_PLANE, index)].xy;
}

fn manifold_friction(index: u32) -> f32 {
    return bitcast<f32>(manifolds[in_plane(PAIR_PLANE, index)].z);
}

fn manifold_at(index: u32) -> Manifold {
    let pair = manifolds[in_plane(PAIR_PLANE, index)];
    let first = bitcast<vec4<f32>>(manifolds[in_plane(FIRST_ARM_PLANE, index)]);
    let second = bitcast<vec4<f32>>(manifolds[in_plane(SECOND_ARM_PLANE, index)]);
    let bias = bitcast<vec4<f32>>(manifolds[in_plane(BIAS_PLANE, index)]);
    return Manifold(vec3(bitcast<f32>(pair.w), first.w, second.w), bitcast<f32>(pair.z), first.xyz, pair.x, second.xyz, pair.y, bias);
}

fn points_of(index: u32) -> Points {
    return Points(bitcast<vec4<f32>>(points[in_plane(U_PLANE, index)]), bitcast<vec4<f32>>(points[in_plane(V_PLANE, index)]));
}

// The gap at each point when the step begins.
fn separations_of(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(points[in_plane(SEPARATION_PLANE, index)]);
}

// The first surface's velocity over its body, less the second's. Only a rim's has a part along the normal.
fn surface_velocity_of(index: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(points[in_plane(SURFACE_PLANE, index)].xyz);
}

// The second piece's node in its tree, the first's above `FIRST_NODE_SHIFT`, and `FLATTENED`.
fn feature_of(index: u32) -> u32 {
    return points[in_plane(SURFACE_PLANE, index)].w;
}
