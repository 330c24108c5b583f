// Writes what `manifolds.wesl` reads.

import package::buffers::write::{manifolds, points};
import package::common::manifolds::{
    BIAS_PLANE, FIRST_ARM_PLANE, PAIR_PLANE, SECOND_ARM_PLANE, SEPARATION_PLANE, SURFACE_PLANE, U_PLANE, V_PLANE,
    feature_of, in_plane,
};
import package::common::records::{Manifold, Points};

fn set_manifold(index: u32, manifold: Manifold) {
    manifolds[in_plane(PAIR_PLANE, index)] = vec4(manifold.first, manifold.second, bitcast<vec2<u32>>(vec2(manifold.friction, manifold.normal.x)));
    manifolds[in_plane(FIRST_ARM_PLANE, index)] = bitcast<vec4<u32>>(vec4(manifold.first_arm, manifold.normal.y));
    manifolds[in_plane(SECOND_ARM_PLANE, index)] = bitcast<vec4<u32>>(vec4(manifold.second_arm, manifold.normal.z));
    set_bias(index, manifold.bias);
}

fn set_friction(index: u32, friction: f32) {
    manifolds[in_plane(PAIR_PLANE, index)].z = bitcast<u32>(friction);
}

fn set_bias(index: u32, bias: vec4<f32>) {
    manifolds[in_plane(BIAS_PLANE, index)] = bitcast<vec4<u32>>(bias);
}

fn set_points(index: u32, at: Points, feature: u32) {
    points[in_plane(U_PLANE, index)] = bitcast<vec4<u32>>(at.u);
    points[in_plane(V_PLANE, index)] = bitcast<vec4<u32>>(at.v);
    points[in_plane(SURFACE_PLANE, index)] = vec4(0u, 0u, 0u, feature);
}

fn set_separations(index: u32, separations: vec4<f32>) {
    points[in_plane(SEPARATION_PLANE, index)] = bitcast<vec4<u32>>(separations);
}

fn set_surface_velocity(index: u32, velocity: vec3<f32>) {
    points[in_plane(SURFACE_PLANE, index)] = vec4(bitcast<vec3<u32>>(velocity), feature_of(index));
}
