// Stacks, which buckle while their overlaps are still small.

import package::buffers::read::{adjacencies, edges};
import package::common::manifolds::{manifold_at, manifold_bodies};
import package::common::maths::{has, least};
import package::common::records::Body;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, POINT_TOUCHES};
import package::effort::pace::pace;
import package::solver::bearing::downwards;
import package::solver::graph::edges::{contact_of, is_joint};
import package::tuning::{BUCKLING, HUB_DEGREE, NO_POINT, PLUMB};

// Whether an edge is a level face against another dynamic body: below, and above.
fn level_face(edge: u32) -> vec2<bool> {
    if !has(edge, EDGE_MANIFOLD) || is_joint(edge) {
        return vec2(false);
    }
    let manifold = manifold_at(contact_of(edge));
    let along = dot(manifold.normal, downwards()) * select(1.0, -1.0, has(edge, EDGE_SECOND));
    let is_face = countOneBits(manifold.traits & (15u * POINT_TOUCHES)) > 2u && adjacencies[manifold.second].degree != NONE;
    return (vec2(-along, along) > vec2(1.0 - PLUMB)) & vec2(is_face);
}

// Whether it has one or two, both below and above. With more it is bonded both ways.
fn lies_between(sorted_index: u32) -> bool {
    if adjacencies[sorted_index].degree > HUB_DEGREE {
        return false;
    }
    var faces = vec2(0u);
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + adjacencies[sorted_index].degree; index++) {
        faces += vec2<u32>(level_face(edges[index]));
    }
    return all((faces == vec2(1u)) | (faces == vec2(2u)));
}

// Whether that holds for it, and for a body that it lies against. One alone may just be part of a heap.
fn is_in_stack(sorted_index: u32) -> bool {
    if lies_between(sorted_index) {
        let start = adjacencies[sorted_index].start;
        for (var index = start; index < start + adjacencies[sorted_index].degree; index++) {
            let edge = edges[index];
            if any(level_face(edge)) && lies_between(manifold_bodies(contact_of(edge))[u32(!has(edge, EDGE_SECOND))]) {
                return true;
            }
        }
    }
    return false;
}

// The inverse of the longest substep at which a stack of so many would not buckle, 1/s.
fn rate_for_stack(storeys: f32, gravity: f32, half_height: f32, half_width: f32) -> f32 {
    return storeys * sqrt(storeys * gravity * 0.5 * half_height / (half_width * half_width * BUCKLING));
}

// The substeps at which the stack that it is in would not buckle, as a multiple of those that it has. One that is exactly
// balanced stands until something else disturbs it. `down` is in its own axes.
fn for_height(body: Body, down: vec3<f32>, stack: vec2<f32>, weight: f32, is_exerted: bool) -> f32 {
    let half_width = least(select(body.half_extents, vec3(NO_POINT), abs(down) > vec3(0.5)));
    let storeys = 0.5 * stack.x / (pace.substep * weight);
    let rate = rate_for_stack(storeys, weight * body.inverse_mass, dot(body.half_extents, abs(down)), half_width);
    return select(0.0, pace.substep * rate, is_exerted || stack.y > 2.0 * PLUMB * half_width);
}
