// What the kernels that run over pairs of pieces share.

import package::buffers::read::states;
import package::common::feature::nodes_of;
import package::narrowphase::approach::Approach;
import package::shapes::pieces::{Piece, piece_of, touched_node};

// Both pieces in world axes, from the first body's centre.
struct Pieces {
    first: Piece,
    second: Piece,
}

fn second_node(approach: Approach) -> u32 {
    return touched_node(approach.second, nodes_of(approach.feature).y, -approach.between, states[approach.slots.y].rotation);
}

fn pieces_of(approach: Approach) -> Pieces {
    return Pieces(
        piece_of(approach.first, nodes_of(approach.feature).x, vec3(0.0), states[approach.slots.x].rotation),
        piece_of(approach.second, second_node(approach), -approach.between, states[approach.slots.y].rotation),
    );
}
