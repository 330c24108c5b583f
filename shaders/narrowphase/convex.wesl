// For each pair of convex pieces: their manifold.

import package::buffers::atomics::counters;
import package::buffers::read::{piece_pairs, plan};
import package::common::maths::{basis_of, has, rotate, unrotate};
import package::common::threads::{Thread, item, were_loops_cut_short};
import package::constants::{FLATTENED, HEIGHTFIELD, MESH, ROUND, SENSOR, SPHERE, WORKGROUP};
import package::narrowphase::approach::{Approach, approach_in_order, reach_along, whip_along};
import package::narrowphase::conservative_advancement::{moment_of, swept_at};
import package::narrowphase::flat_edges::flat_face;
import package::narrowphase::manifold::add_manifold;
import package::narrowphase::outline::{candidate_count, candidates, keep_four, on_first_side, overlap_outlines};
import package::narrowphase::records::PiecePair;
import package::shapes::gjk::{Separation, cropped};
import package::shapes::pieces::{Piece, corners_of_triangle, nearest_weights, normal_of_triangle, support};
import package::tuning::{AHEAD, MISSED, NO_POINT, ON_FACE, SKIN, TOUCHING};

// The widest gap at this moment that could close during the step.
fn reach_at(approach: Approach, normal: vec3<f32>, time: f32) -> f32 {
    return max(reach_along(approach, normal) + time * dot(normal, approach.drift), SKIN * approach.size);
}

// A triangle's normal wins near ties, also for a point that is not over it.
fn is_astray(piece: Piece, found: Separation, size: f32) -> bool {
    if !has(piece.solid.flags, MESH) {
        return false;
    }
    let corners = corners_of_triangle(piece.solid);
    let foot = unrotate(piece.rotation, found.point - found.gap * found.normal - piece.position);
    let is_on_face = abs(dot(normal_of_triangle(corners, foot), unrotate(piece.rotation, found.normal))) > 1.0 - ON_FACE;
    return is_on_face && distance(foot, corners * nearest_weights(mat3x3(-foot, corners[1] - foot, corners[2] - foot))) > TOUCHING * size;
}

fn collide(pair: PiecePair) {
    var approach = approach_in_order(pair);
    let enough = AHEAD * approach.margin + length(approach.along) + length(approach.drift);
    let met = moment_of(approach, enough);
    let first = met.pieces.first;
    var found = met.separation;
    if found.gap >= reach_at(approach, found.normal, met.time) {
        return;
    }

    let is_ball = has(first.solid.flags | met.pieces.second.solid.flags, SPHERE);
    var face = flat_face(approach, met.pieces, found.normal);
    // Terrain pushes nothing down. What touches it from beneath is pushed up, as from a valley's far plane.
    let frame = met.pieces.second.rotation;
    if has(approach.second.flags, HEIGHTFIELD) && unrotate(frame, select(found.normal, face.xyz, any(face != vec4(0.0)))).y < 0.0 {
        face = vec4(rotate(frame, normal_of_triangle(corners_of_triangle(met.pieces.second.solid), vec3(0.0, 1.0, 0.0))), 1.0);
        let is_beside = is_ball && dot(face.xyz, found.normal) > ON_FACE - 1.0;
        if is_beside || found.gap - met.time * dot(found.normal, approach.drift) >= SKIN * approach.size {
            return;
        }
    }
    if any(face != vec4(0.0)) {
        found = Separation(face.xyz, NO_POINT, vec3(0.0));
        // A ball that is coming to a valley meets the plane beyond it, which lies under the surface until then. Otherwise
        // it touches the triangle beyond the edge instead.
        if is_ball {
            if face.w == 0.0 {
                return;
            }
            found.point = first.position - first.solid.half_extents.x * face.xyz;
            found.gap = dot(face.xyz, found.point - support(met.pieces.second, face.xyz));
        }
        approach.feature |= FLATTENED;
    }

    let basis = basis_of(found.normal);
    var kept = mat4x4(vec4(found.point * basis, found.gap), vec4(0.0, 0.0, 0.0, NO_POINT), vec4(0.0, 0.0, 0.0, NO_POINT), vec4(0.0, 0.0, 0.0, NO_POINT));
    if !is_ball {
        let reach = reach_at(approach, found.normal, met.time) + whip_along(approach, found.normal);
        let second = cropped(met.pieces.second, first.position, 3.0 * length(first.solid.half_extents) + enough);
        let corners = overlap_outlines(first, second, basis, reach);
        var deepest = NO_POINT;
        for (var candidate = 0u; candidate < candidate_count; candidate++) {
            deepest = min(deepest, candidates[candidate].w);
        }
        // The outlines can miss the nearest point: at crossed round sides, or at a corner that they leave out.
        if found.gap < deepest - MISSED * approach.size && !is_astray(met.pieces.second, found, approach.size) {
            candidates[candidate_count] = vec4(select(kept[0].xyz, on_first_side(kept[0].xyz), corners == 2u), found.gap);
            candidate_count++;
        }
        // Where points move by more than the skin in a step, any may come down next, so they must lie all round the face.
        kept = keep_four(approach.size, max(reach - 2.0 * SKIN * approach.size, 0.0));
    }
    if kept[0].w < NO_POINT {
        let arms = basis * mat4x3(kept[0].xyz, kept[1].xyz, kept[2].xyz, kept[3].xyz);
        let swept = mat4x3(swept_at(approach, met, arms[0]), swept_at(approach, met, arms[1]), swept_at(approach, met, arms[2]), swept_at(approach, met, arms[3]));
        add_manifold(approach, found.normal, met.time, arms, transpose(kept)[3], met.time * found.normal * swept);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.piece_pairs.count || has(piece_pairs[index].flags, SENSOR | ROUND) {
        return;
    }
    collide(piece_pairs[index]);
    if were_loops_cut_short() {
        atomicMax(&counters.crowded, piece_pairs[index].slots.x + 1u);
    }
}
