// Writes what `manifolds.wesl` reads.

import package::buffers::write::{manifold_gaps, manifolds, points};
import package::common::manifolds::{
    BIAS_PLANE, FIRST_ARM_PLANE, PAIR_PLANE, SECOND_ARM_PLANE, SEPARATION_PLANE, SURFACE_PLANE, U_PLANE, V_PLANE,
    feature_of, in_plane,
};
import package::common::records::{Manifold, Points};
import package::common::texels::{texel_layer, texel_spot};

fn set_manifold_texel(number: u32, value: vec4<u32>) {
    textureStore(manifolds, texel_spot(number), texel_layer(number), value);
}

fn set_point_texel(number: u32, value: vec4<f32>) {
    textureStore(points, texel_spot(number), texel_layer(number), bitcast<vec4<u32>>(value));
}

fn set_manifold(index: u32, manifold: Manifold) {
    set_manifold_texel(in_plane(PAIR_PLANE, index), vec4(manifold.first, manifold.second, manifold.traits, bitcast<u32>(manifold.normal.x)));
    set_manifold_texel(in_plane(FIRST_ARM_PLANE, index), bitcast<vec4<u32>>(vec4(manifold.first_arm, manifold.normal.y)));
    set_manifold_texel(in_plane(SECOND_ARM_PLANE, index), bitcast<vec4<u32>>(vec4(manifold.second_arm, manifold.normal.z)));
}

fn set_points(index: u32, at: Points, feature: u32) {
    set_point_texel(in_plane(U_PLANE, index), at.u);
    set_point_texel(in_plane(V_PLANE, index), at.v);
    manifold_gaps[in_plane(SURFACE_PLANE, index)] = vec4(0u, 0u, 0u, feature);
}

fn set_separations(index: u32, separations: vec4<f32>) {
    manifold_gaps[in_plane(SEPARATION_PLANE, index)] = bitcast<vec4<u32>>(separations);
}

fn set_surface_velocity(index: u32, velocity: vec3<f32>) {
    manifold_gaps[in_plane(SURFACE_PLANE, index)] = vec4(bitcast<vec3<u32>>(velocity), feature_of(index));
}

fn set_biases(index: u32, biases: vec4<f32>) {
    manifold_gaps[in_plane(BIAS_PLANE, index)] = bitcast<vec4<u32>>(biases);
}

// For a manifold of one point.
fn set_bias(index: u32, bias: f32) {
    manifold_gaps[in_plane(BIAS_PLANE, index)].x = bitcast<u32>(bias);
}
