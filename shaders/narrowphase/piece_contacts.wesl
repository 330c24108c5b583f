// For each pair of convex pieces: their manifold.

import package::buffers::atomics::counters;
import package::buffers::read::{geometry, piece_pairs, plan};
import package::common::maths::{basis_of, greatest, has, item, unrotate, were_loops_cut_short};
import package::constants::{FLATTENED, MESH, SENSOR, SPHERE, WORKGROUP};
import package::narrowphase::approach::{approach_in_order, reach_along};
import package::narrowphase::manifold::add_manifold;
import package::narrowphase::outline::{candidate_count, candidates, keep_four, overlap_outlines};
import package::narrowphase::piece_pair::pieces_of;
import package::shapes::pieces::{Piece, corners_of_triangle, facing_normal};
import package::shapes::separation::{Separation, cropped, encounter};
import package::tuning::{NO_POINT, ON_FACE};

// Whether a normal leans over the triangle's edges only where the surface goes on flat beyond them.
fn leans_over_flat_edges(triangle: Piece, normal: vec3<f32>) -> bool {
    let corners = corners_of_triangle(triangle.solid);
    let local = unrotate(triangle.rotation, normal);
    let area = cross(corners[1], corners[2]);
    let leans = local * mat3x3(cross(corners[1], area), cross(corners[2] - corners[1], area), cross(-corners[2], area)) > vec3(0.0);
    let heights = local * corners;
    let is_highest = heights >= vec3(greatest(heights) - 1e-4 * (length(corners[1]) + length(corners[2])));
    let is_sharp = (vec3(geometry[triangle.solid.data].w) & vec3(1u, 2u, 4u)) == vec3(0u);
    return !any(is_sharp & leans & (is_highest | is_highest.yzx));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.piece_pairs.w || has(piece_pairs[index].flags, SENSOR) {
        return;
    }
    var approach = approach_in_order(piece_pairs[index]);
    let pieces = pieces_of(approach);
    let first = pieces.first;
    let enough = approach.margin + length(approach.along) + length(approach.drift);
    let met = encounter(first, pieces.second, approach.drift, approach.size, enough);
    var found = met.separation;
    if found.gap >= reach_along(approach, found.normal) + met.time * dot(found.normal, approach.drift) {
        return;
    }

    let is_ball = has(first.solid.flags | pieces.second.solid.flags, SPHERE);
    if has(pieces.second.solid.flags, MESH) {
        let face = facing_normal(pieces.second, first.position - pieces.second.position);
        if dot(face, found.normal) < 1.0 - ON_FACE && leans_over_flat_edges(pieces.second, found.normal) {
            // Such an edge is no part of the surface. A ball touches the triangle beyond it instead.
            if is_ball {
                return;
            }
            found = Separation(face, NO_POINT, vec3(0.0));
            approach.feature |= FLATTENED;
        }
    }

    let basis = basis_of(found.normal);
    let reach = reach_along(approach, found.normal) + met.time * dot(found.normal, approach.drift);
    var kept = mat4x4(vec4(found.point * basis, found.gap), vec4(0.0, 0.0, 0.0, NO_POINT), vec4(0.0, 0.0, 0.0, NO_POINT), vec4(0.0, 0.0, 0.0, NO_POINT));
    if !is_ball {
        let second = Piece(pieces.second.solid, pieces.second.position - met.time * approach.drift, pieces.second.rotation);
        overlap_outlines(first, cropped(second, first.position, 3.0 * length(first.solid.half_extents) + enough), basis, reach);
        var deepest = NO_POINT;
        for (var candidate = 0u; candidate < candidate_count; candidate++) {
            deepest = min(deepest, candidates[candidate].w);
        }
        // The outlines can miss the nearest point: at crossed round sides, or at a corner that they leave out.
        if found.gap < deepest - 1e-3 * approach.size {
            candidates[candidate_count] = kept[0];
            candidate_count++;
        }
        kept = keep_four(approach.size);
    }
    if kept[0].w < NO_POINT {
        let arms = basis * mat4x3(kept[0].xyz, kept[1].xyz, kept[2].xyz, kept[3].xyz);
        add_manifold(approach, found.normal, met.time, arms, transpose(kept)[3]);
    }
    if were_loops_cut_short() {
        atomicMax(&counters.crowded, approach.slots.x + 1u);
    }
}
