// Where a shape that moves along a line first meets one body.

import package::buffers::read::{bodies, states};
import package::common::maths::{axes_of, compose, conjugate, least, rotate, towards, unrotate};
import package::constants::NONE;
import package::queries::records::Query;
import package::shapes::gjk::{Separation, separation};
import package::shapes::pieces::{Piece, next_leaf, piece_of};
import package::shapes::solid::{convex_solid, solid_of};
import package::tuning::{CAST_GAP, NO_POINT, RAY_STEPS};

struct Stop {
    // `NO_POINT` for a miss.
    distance: f32,
    separation: Separation,
    node: u32,
}

// Distance along a line is convex, so Newton's step never passes the first meeting. The shape stays where it is, which
// keeps precision, and the piece comes to it.
fn stop_at(own: Piece, piece: Piece, direction: vec3<f32>, reach: f32, is_still: bool) -> Stop {
    let size = least(own.solid.half_extents);
    var distance = 0.0;
    for (var attempt = 0u; attempt < RAY_STEPS && distance <= reach; attempt++) {
        let found = separation(own, Piece(piece.solid, piece.position - distance * direction, piece.rotation), size, 4.0 * length(own.solid.half_extents));
        let rate = dot(found.normal, direction);
        let touches = found.gap <= CAST_GAP * size + 1e-6 * distance;
        if select(touches && (rate < -CAST_GAP || attempt > 0u), found.gap < 0.0, is_still) {
            return Stop(distance, found, 0u);
        }
        if touches || rate >= 0.0 || is_still {
            break;
        }
        distance += found.gap / max(-rate, 1e-12);
    }
    return Stop(NO_POINT, Separation(), 0u);
}

// Within `reach`. The result is in world axes, from the cast's start.
fn cast_shape_at(query: Query, slot: u32, reach: f32) -> Stop {
    let solid = solid_of(bodies[slot]);
    let rotation = states[slot].rotation;
    let start = unrotate(rotation, towards(states[slot], query.ticks, query.offset));
    let direction = unrotate(rotation, query.direction);
    let own = Piece(convex_solid(query.half_extents, query.flags, query.geometry), vec3(0.0), compose(conjugate(rotation), query.rotation));
    let axes = axes_of(own.rotation);
    let half = mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * query.half_extents * (1.0 + 2.0 * CAST_GAP);
    var nearest = Stop(NO_POINT, Separation(), 0u);
    for (var node = 0u; ; node++) {
        let furthest = min(reach, nearest.distance);
        node = next_leaf(solid, node, start, direction * min(furthest, length(start) + bodies[slot].outer_radius + length(half)), half);
        if node == NONE {
            break;
        }
        let found = stop_at(own, piece_of(solid, node, -start, vec4(0.0, 0.0, 0.0, 1.0)), direction, furthest, query.reach == 0.0);
        if found.distance < nearest.distance {
            nearest = Stop(found.distance, found.separation, node);
        }
    }
    let point = rotate(rotation, nearest.separation.point) + nearest.distance * query.direction;
    return Stop(nearest.distance, Separation(rotate(rotation, nearest.separation.normal), nearest.separation.gap, point), nearest.node);
}
