// Appends a manifold to the list.

import package::buffers::atomics::counters;
import package::buffers::read::parameters;
import package::common::maths::{basis_of, least, sum};
import package::common::records::{Manifold, Points};
import package::common::set_manifolds::{set_manifold, set_points, set_separations};
import package::narrowphase::approach::Approach;
import package::narrowphase::count_contact::{count_contact, count_supports};
import package::tuning::{NO_POINT, SKIN, TOUCHING};

// `arms` lead from the first body's centre to its surface, and `gaps` are `NO_POINT` for those not in use. Both hold at
// `time`, the share of the path at which the bodies meet. Until then, turning has added `swung` to the gaps.
fn add_manifold(approach: Approach, normal: vec3<f32>, time: f32, arms: mat4x3<f32>, gaps: vec4<f32>, swung: vec4<f32>) {
    count_contact(approach);
    count_supports(approach);
    let index = atomicAdd(&counters.manifolds, 1u);
    if index >= parameters.manifold_capacity {
        return;
    }
    // Friction acts at the middle of the points that touch; those that hover count for almost nothing.
    let used = gaps < vec4(NO_POINT);
    let closeness = select(vec4(0.0), clamp(2.0 - gaps / (SKIN * approach.size), vec4(1e-4), vec4(1.0)), used);
    let weights = closeness / sum(closeness);
    let centre = select(arms[0], arms * weights, used.y);
    let drifted = time * approach.drift;
    let second_arm = centre + approach.between + drifted - normal * dot(gaps, weights);

    let basis = basis_of(normal);
    let offsets = mat4x3(arms[0] - centre, arms[1] - centre, arms[2] - centre, arms[3] - centre);
    set_points(index, Points(select(vec4(0.0), basis[0] * offsets, used), select(vec4(0.0), basis[1] * offsets, used)), approach.feature);
    let separation = select(gaps, gaps - dot(normal, drifted) - swung, used);
    set_separations(index, separation);
    // A load's tilt can lift a point that bears it, by up to the depth of the deepest.
    let deepest = abs(min(least(separation.xyz), separation.w));
    let touching = vec4<f32>(separation <= vec4(deepest + TOUCHING * approach.size));

    // `mix_materials.wesl` fills in the friction.
    set_manifold(index, Manifold(normal, 0.0, centre * basis, approach.places.x, second_arm * basis, approach.places.y, touching));
}
