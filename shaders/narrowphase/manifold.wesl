// Appends a manifold to the list.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, parameters};
import package::common::manifolds::index_from_end;
import package::common::maths::{basis_of, has, least_of_four, sum};
import package::common::records::Body;
import package::common::set_manifolds::{set_manifold, set_separations};
import package::constants::{
    ARTICULATED, CLUMP, CONVEYED, CONVEYOR, CYLINDER, EXERTED, EXTRA_POINTS, EXTRA_WIDE, INACTIVE, LINK_PASSES, LOCKED,
    POINT_CONTACT, POINT_PASSES, POINT_TOUCHES, SPHERE, SUPPORTED, UNEVEN, WIDE_PASSES,
};
import package::effort::passes::call_for;
import package::narrowphase::approach::{Approach, stays_apart};
import package::narrowphase::count_contact::{count_contact, count_supports};
import package::narrowphase::records::{Manifold, Points};
import package::solver::contacts::platform::is_on_platform;
import package::solver::graph::supports::supports_of;
import package::tuning::{NO_POINT, SKIN, TOUCHING};

fn is_uneven_body(body: Body) -> bool {
    return any(body.inverse_inertia != body.inverse_inertia.yzx) || has(body.flags, 7u * LOCKED);
}

// Those that follow from the two bodies.
fn traits_of(first: Body, second: Body, supports: vec2<bool>, is_articulated: bool) -> u32 {
    let is_uneven = vec2(is_uneven_body(first), is_uneven_body(second));
    let is_conveyed = has(first.flags, CONVEYOR | CYLINDER) || has(second.flags, CONVEYOR) || is_on_platform(first, second, is_articulated);
    let is_point = has(first.flags | second.flags, SPHERE | CLUMP);
    return dot(vec4<u32>(vec4(supports, is_uneven)), vec4(SUPPORTED, 2u * SUPPORTED, UNEVEN, 2u * UNEVEN)) + select(0u, CONVEYED, is_conveyed) + select(0u, POINT_CONTACT, is_point);
}

// Counting goes on past the list's end, so that the host learns the size needed.
fn claim_rank(is_inactive: bool) -> u32 {
    if is_inactive {
        return atomicAdd(&counters.inactive_manifolds, 1u);
    }
    return atomicAdd(&counters.active_manifolds, 1u);
}

// `arms` lead from the first body's centre to its surface, and `gaps` are `NO_POINT` for those not in use. Both hold at
// `time`, the share of the path at which the bodies meet. Until then, turning has added `swung` to the gaps.
fn add_manifold(approach: Approach, normal: vec3<f32>, time: f32, arms: mat4x3<f32>, gaps: vec4<f32>, swung: vec4<f32>) {
    let supports = supports_of(bodies[approach.slots.x], bodies[approach.slots.y]);
    count_contact(approach);
    count_supports(approach, supports);
    // The centre is the middle of the points that touch; those that hover count for almost nothing.
    let used = gaps < vec4(NO_POINT);
    let closeness = select(vec4(0.0), clamp(2.0 - gaps / (SKIN * approach.size), vec4(1e-4), vec4(1.0)), used);
    let weights = closeness / sum(closeness);
    let centre = select(arms[0], arms * weights, used.y);
    let drifted = time * approach.drift;
    let second_arm = centre + approach.between + drifted - normal * dot(gaps, weights);

    let basis = basis_of(normal);
    let offsets = mat4x3(arms[0] - centre, arms[1] - centre, arms[2] - centre, arms[3] - centre);
    let separation = select(gaps, gaps - dot(normal, drifted) - swung, used);
    let deepest = least_of_four(separation);
    let is_inactive = stays_apart(approach, normal, deepest);
    // A load's tilt can lift a point that bears it, by up to the depth of the deepest.
    let touching = dot(vec4<u32>(separation <= vec4(abs(deepest) + TOUCHING * approach.size)), POINT_TOUCHES * vec4(1u, 2u, 4u, 8u));
    let traits = traits_of(bodies[approach.slots.x], bodies[approach.slots.y], supports, approach.is_articulated) + select(0u, INACTIVE, is_inactive) + select(0u, ARTICULATED, approach.is_articulated) + touching + approach.traits;

    if has(traits, EXERTED) && !has(traits, ARTICULATED) {
        call_for(select(EXTRA_WIDE, EXTRA_POINTS, has(traits, POINT_CONTACT)));
    }
    let passes = select(select(WIDE_PASSES, POINT_PASSES, has(traits, POINT_CONTACT)), LINK_PASSES, has(traits, ARTICULATED));
    if !has(atomicLoad(&counters.contact_passes), passes) {
        atomicOr(&counters.contact_passes, passes);
    }
    let rank = claim_rank(is_inactive);
    if rank >= parameters.manifold_capacity {
        return;
    }
    let index = index_from_end(rank, is_inactive);
    let at = Points(select(vec4(0.0), basis[0] * offsets, used), select(vec4(0.0), basis[1] * offsets, used));
    set_manifold(index, Manifold(normal, traits, centre * basis, approach.sorted_indices.x, second_arm * basis, approach.sorted_indices.y), at, approach.feature);
    set_separations(index, separation);
}
