// For each pair with a sensor, a general shape or a box that whirls: lists the pairs of their convex pieces that may
// touch. It walks the BVH of a mesh or a compound.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, general_pairs, parameters, plan, states};
import package::buffers::write::piece_pairs;
import package::common::feature::{feature_from, nodes_of};
import package::common::maths::{axes_of, compose, conjugate, has, rotate, unrotate};
import package::common::threads::{Thread, item, were_loops_cut_short};
import package::constants::{BOX, CLUMP, COMPOUND, NODE_LIMIT, NONE, PLANE, ROUND, SENSOR, SPHERE, STILL, WORKGROUP};
import package::narrowphase::approach::approach_in_order;
import package::narrowphase::in_order::in_order;
import package::shapes::nearest::nearest_on_primitive;
import package::shapes::pieces::{Piece, leaf_at, next_leaf, nodes_visited, part_at, piece_of, touched_node};
import package::shapes::solid::skin_of;
import package::tuning::NO_POINT;

// Whether the boxes of two pieces stay a margin apart along one of their own axes, as the first goes along a path. The BVH's
// boxes lie along the compound's axes, and are far looser.
fn are_apart(first: Piece, second: Piece, path: vec3<f32>, margin: f32) -> bool {
    let into_second = conjugate(second.rotation);
    let axes = axes_of(compose(into_second, first.rotation));
    let spans = mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    let way = rotate(into_second, 0.5 * path);
    let between = rotate(into_second, first.position - second.position) + way;
    let reach = second.solid.half_extents + spans * first.solid.half_extents + abs(way);
    let own_reach = first.solid.half_extents + second.solid.half_extents * spans + abs(way * axes);
    return any(max(abs(between) - reach, abs(between * axes) - own_reach) > vec3(margin));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.general_pairs.count {
        return;
    }
    var pair = in_order(general_pairs[index]);
    let approach = approach_in_order(pair);
    let is_surface = has(approach.second.flags, STILL) && has(approach.second.flags, BOX | PLANE);
    let are_round = has(approach.first.flags, SPHERE | CLUMP) && (has(approach.second.flags, SPHERE | CLUMP) || is_surface) && !has(pair.flags, SENSOR);
    let has_parts = has(approach.second.flags, COMPOUND);
    pair.flags |= select(0u, ROUND, are_round);
    let into_second = conjugate(states[pair.slots.y].rotation);
    let position = rotate(into_second, approach.between);
    let rotation = compose(into_second, states[pair.slots.x].rotation);
    let path = rotate(into_second, approach.along);

    // The first body's parts are those near the second's bounding ball, and the second's those near each of them.
    let second_reach = select(bodies[pair.slots.y].outer_radius + approach.margin, NO_POINT, has(pair.flags, PLANE));
    let second_centre = unrotate(rotation, -position);
    for (var part = 0u; nodes_visited < NODE_LIMIT; part++) {
        part = next_leaf(approach.first, part, second_centre, unrotate(rotation, -path), vec3(second_reach));
        if part == NONE {
            break;
        }
        let piece = piece_of(approach.first, part, position, rotation);
        let axes = axes_of(piece.rotation);
        let skin = skin_of(piece.solid);
        let half = mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * (piece.solid.half_extents - skin) + (skin + approach.margin);
        for (var node = 0u; nodes_visited < NODE_LIMIT; node++) {
            node = next_leaf(approach.second, node, piece.position, path, half);
            if node == NONE {
                break;
            }
            if are_round || has_parts {
                let other = part_at(approach.second, leaf_at(approach.second, node));
                if select(are_apart(piece, other, path, approach.margin), nearest_on_primitive(other.solid, piece.position - other.position).w - skin > approach.margin + length(path), are_round) {
                    continue;
                }
            }
            pair.feature = feature_from(vec2(part, node));
            if touched_node(approach.second, nodes_of(pair.feature).y, -position, vec4(0.0, 0.0, 0.0, 1.0)) != node {
                nodes_visited = NODE_LIMIT;
            }
            if atomicLoad(&counters.piece_pairs) > parameters.pair_limit {
                return;
            }
            let at = atomicAdd(&counters.piece_pairs, 1u);
            if at < parameters.piece_capacity {
                piece_pairs[at] = pair;
            }
        }
    }
    if nodes_visited >= NODE_LIMIT || were_loops_cut_short() {
        atomicMax(&counters.crowded, pair.slots.x + 1u);
    }
}
