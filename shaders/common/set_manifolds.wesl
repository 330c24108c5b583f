// Writes what `manifolds.wesl` reads.

import package::buffers::write::{impulses, manifolds, points};
import package::common::ends::packed_ends;
import package::common::manifolds::{
    BIAS_PLANE, FRICTION_PLANE, PUSH_PLANE, SEPARATION_PLANE, U_PLANE, V_PLANE, ends_of, in_plane,
};
import package::narrowphase::records::{Manifold, Points, StoredManifold};

fn set_manifold(index: u32, manifold: Manifold, at: Points, feature: u32) {
    let ends = packed_ends(vec2(manifold.first, manifold.second), manifold.traits);
    manifolds[index] = StoredManifold(manifold.normal, feature, manifold.first_arm, ends.x, manifold.second_arm, ends.y);
    points[in_plane(U_PLANE, index)] = at.u;
    points[in_plane(V_PLANE, index)] = at.v;
}

fn add_traits(index: u32, traits: u32) {
    let ends = ends_of(index) | packed_ends(vec2(0u), traits);
    manifolds[index].first_end = ends.x;
    manifolds[index].second_end = ends.y;
}

fn set_separations(index: u32, separations: vec4<f32>) {
    points[in_plane(SEPARATION_PLANE, index)] = separations;
}

fn set_pushes(index: u32, normal: vec4<f32>) {
    impulses[in_plane(PUSH_PLANE, index)] = normal;
}

fn set_friction(index: u32, friction: vec3<f32>) {
    impulses[in_plane(FRICTION_PLANE, index)].x = friction.x;
    impulses[in_plane(FRICTION_PLANE, index)].y = friction.y;
    impulses[in_plane(FRICTION_PLANE, index)].z = friction.z;
}

fn set_friction_coefficient(index: u32, coefficient: f32) {
    impulses[in_plane(FRICTION_PLANE, index)].w = coefficient;
}

fn set_biases(index: u32, biases: vec4<f32>) {
    impulses[in_plane(BIAS_PLANE, index)] = biases;
}
