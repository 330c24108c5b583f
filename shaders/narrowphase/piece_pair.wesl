// What the kernels that run over pairs of pieces share.

import package::buffers::read::states;
import package::common::feature::nodes_of;
import package::narrowphase::approach::Approach;
import package::shapes::pieces::{Piece, piece_of};

// Both pieces in world axes, from the first body's centre.
struct Pieces {
    first: Piece,
    second: Piece,
}

fn pieces_of(approach: Approach) -> Pieces {
    let nodes = nodes_of(approach.feature);
    return Pieces(
        piece_of(approach.first, nodes.x, vec3(0.0), states[approach.slots.x].rotation),
        piece_of(approach.second, nodes.y, -approach.between, states[approach.slots.y].rotation),
    );
}
