// Writes what `manifolds.wesl` reads.

import package::buffers::write::{manifold_gaps, manifolds, points};
import package::common::manifolds::{BIAS_PLANE, SEPARATION_PLANE, SURFACE_PLANE, feature_of, in_plane};
import package::common::records::{Manifold, Points};
import package::common::texels::{spot_of, texel_of};
import package::common::words::as_quad;
import package::dialects::portable::quad_of;

fn set_manifold_texel(index: u32, part: u32, value: vec4<u32>) {
    let spot = spot_of(index, 3u);
    textureStore(manifolds, texel_of(spot, part), spot.layer, value);
}

fn set_point_texel(index: u32, part: u32, value: vec4<f32>) {
    let spot = spot_of(index, 2u);
    textureStore(points, texel_of(spot, part), spot.layer, bitcast<vec4<u32>>(value));
}

fn set_manifold(index: u32, manifold: Manifold) {
    set_manifold_texel(index, 0u, vec4(manifold.first, manifold.second, manifold.traits, bitcast<u32>(manifold.normal.x)));
    set_manifold_texel(index, 1u, bitcast<vec4<u32>>(vec4(manifold.first_arm, manifold.normal.y)));
    set_manifold_texel(index, 2u, bitcast<vec4<u32>>(vec4(manifold.second_arm, manifold.normal.z)));
}

fn set_points(index: u32, at: Points, feature: u32) {
    set_point_texel(index, 0u, at.u);
    set_point_texel(index, 1u, at.v);
    manifold_gaps[in_plane(SURFACE_PLANE, index)] = quad_of(vec4(0u, 0u, 0u, feature));
}

fn set_separations(index: u32, separations: vec4<f32>) {
    manifold_gaps[in_plane(SEPARATION_PLANE, index)] = as_quad(separations);
}

fn set_surface_velocity(index: u32, velocity: vec3<f32>) {
    manifold_gaps[in_plane(SURFACE_PLANE, index)] = quad_of(vec4(bitcast<vec3<u32>>(velocity), feature_of(index)));
}

fn set_biases(index: u32, biases: vec4<f32>) {
    manifold_gaps[in_plane(BIAS_PLANE, index)] = as_quad(biases);
}
