// Reads manifolds. `src/gpu/inspect.rs` reads them too.

import package::buffers::read::{manifold_gaps, manifolds, parameters, plan, points};
import package::common::records::{Manifold, Points};
import package::common::texels::{spot_of, texel_of};
import package::common::words::from_quad;
import package::constants::{NONE, POINT_TOUCHES};
import package::dialects::portable::quad_words;

// `manifold_gaps` is in planes, so that a kernel's cache lines hold only what it needs: the separations; the surface's
// velocity, and the feature; the points' biases in this substep.
const SEPARATION_PLANE = 0u;
const SURFACE_PLANE = 1u;
const BIAS_PLANE = 2u;

fn in_plane(plane: u32, index: u32) -> u32 {
    return plane * parameters.manifold_capacity + index;
}

fn skipped_before(number: u32, holes: array<vec4<u32>, 2>) -> vec4<u32> {
    return select(vec4(0u), holes[1], vec4(number) >= holes[0]);
}

// The index of the manifold that is this one in the count, or `NONE`.
fn manifold_index(number: u32) -> u32 {
    let skipped = skipped_before(number, plan.inner_holes) + skipped_before(number, plan.outer_holes);
    return select(NONE, number + dot(skipped, vec4(1u)), number < plan.manifolds.w);
}

// The places and the traits, and the two arms. Each ends with a part of the normal.
fn manifold_texel(index: u32, part: u32) -> vec4<u32> {
    let spot = spot_of(index, 3u);
    return textureLoad(manifolds, texel_of(spot, part), spot.layer);
}

fn point_texel(index: u32, part: u32) -> vec4<f32> {
    let spot = spot_of(index, 2u);
    return bitcast<vec4<f32>>(textureLoad(points, texel_of(spot, part), spot.layer));
}

fn manifold_at(index: u32) -> Manifold {
    let pair = manifold_texel(index, 0u);
    let first = bitcast<vec4<f32>>(manifold_texel(index, 1u));
    let second = bitcast<vec4<f32>>(manifold_texel(index, 2u));
    return Manifold(vec3(bitcast<f32>(pair.w), first.w, second.w), pair.z, first.xyz, pair.x, second.xyz, pair.y);
}

fn manifold_places(index: u32) -> vec2<u32> {
    return manifold_texel(index, 0u).xy;
}

fn traits_at(index: u32) -> u32 {
    return manifold_texel(index, 0u).z;
}

fn touching_points(traits: u32) -> vec4<bool> {
    return (vec4(traits) & (POINT_TOUCHES * vec4(1u, 2u, 4u, 8u))) != vec4(0u);
}

fn points_of(index: u32) -> Points {
    return Points(point_texel(index, 0u), point_texel(index, 1u));
}

// The gap at each point when the step begins.
fn separations_of(index: u32) -> vec4<f32> {
    return from_quad(manifold_gaps[in_plane(SEPARATION_PLANE, index)]);
}

// The first surface's velocity over its body, less the second's. Only a rim's has a part along the normal.
fn surface_velocity_of(index: u32) -> vec3<f32> {
    return from_quad(manifold_gaps[in_plane(SURFACE_PLANE, index)]).xyz;
}

// The second piece's node in its tree, the first's above `FIRST_NODE_SHIFT`, and `FLATTENED`.
fn feature_of(index: u32) -> u32 {
    return quad_words(manifold_gaps[in_plane(SURFACE_PLANE, index)]).w;
}

fn biases_at(index: u32) -> vec4<f32> {
    return from_quad(manifold_gaps[in_plane(BIAS_PLANE, index)]);
}
