// Internal edges. For each contact with a tile, a piece of a body that is not dynamic: switches it off if another tile
// hides it.
//
// While a body is kept above the face of one tile, it cannot reach a tile that lies wholly behind that face. A contact
// with such a tile, at another angle, could only trip it. With `BALLS` it takes the ball contacts, and otherwise the
// manifolds. Either kind may hide the other.

import package::buffers::read::{adjacencies, bodies, edges, plan, states};
import package::buffers::write::ball_gaps;
import package::common::ball_pairs::{ball_bodies, ball_normal, ball_pair_at};
import package::common::feature::nodes_of;
import package::common::manifolds::{feature_of, manifold_at, manifold_bodies, manifold_index};
import package::common::maths::has;
import package::common::periods::{between_nearest, repeats};
import package::common::records::State;
import package::common::set_manifolds::set_separations;
import package::common::threads::{Thread, item};
import package::constants::{
    CAPSULE, CYLINDER, DYNAMIC, EDGE_MANIFOLD, FLATTENED, NONE, NO_CONTACT, PLANE, SPHERE, STILL, WORKGROUP,
};
import package::effort::pace::{level_in, pace, take_level};
import package::shapes::pieces::{Piece, facing_normal, piece_of, support, touched_node};
import package::shapes::solid::{skin_of, solid_of};
import package::solver::graph::edges::{contact_of, leads};
import package::tuning::{AHEAD, INTERNAL_EDGE_CONTACTS, INTERNAL_EDGE_TURN, NO_POINT, ON_FACE, SLOP};

@if(BALLS) const OWN_EDGES = 0u;
@else const OWN_EDGES = EDGE_MANIFOLD;

// The index of the contact that is this one in the count, or `NONE`.
fn index_of(number: u32) -> u32 {
    @if(BALLS) return select(NONE, number, number < plan.balls.count && !has(ball_pair_at(number).traits, NO_CONTACT));
    @else return manifold_index(number);
}

struct Contact {
    sorted_indices: vec2<u32>,
    normal: vec3<f32>,
    feature: u32,
}

fn contact_at(index: u32, is_manifold: bool) -> Contact {
    if is_manifold {
        return Contact(manifold_bodies(index), manifold_at(index).normal, feature_of(index));
    }
    return Contact(ball_bodies(index), ball_normal(index), 0u);
}

fn switch_off(contact: u32) {
    @if(BALLS) {
        ball_gaps[contact].separation = NO_POINT;
    } @else {
        set_separations(contact, vec4(NO_POINT));
    }
}

struct Tile {
    piece: Piece,
    flags: u32,
    normal: vec3<f32>,
    // Whether the contact is on one of its flat faces.
    is_on_face: bool,
}

fn is_on_tile(contact: Contact) -> bool {
    let sorted_index = contact.sorted_indices.y;
    return adjacencies[sorted_index].degree == NONE && !has(bodies[adjacencies[sorted_index].slot].flags, DYNAMIC | SPHERE);
}

// From the centre of the body that touches it.
fn tile_of(contact: Contact, toucher: State) -> Tile {
    let slot = adjacencies[contact.sorted_indices.y].slot;
    let solid = solid_of(bodies[slot]);
    let position = between_nearest(states[slot], toucher, repeats(bodies[slot]));
    let rotation = states[slot].rotation;
    let piece = piece_of(solid, touched_node(solid, nodes_of(contact.feature).y, position, rotation), position, rotation);
    let normal = contact.normal;
    let is_flat = !has(piece.solid.flags, SPHERE | CAPSULE | CYLINDER) && !has(contact.feature, FLATTENED);
    return Tile(piece, bodies[slot].flags, normal, is_flat && dot(facing_normal(piece, normal), normal) > 1.0 - ON_FACE);
}

// Whether `back` lies wholly behind a face of `front`, which the contact with `front` is on.
fn is_behind(back: Tile, front: Tile, slop: f32) -> bool {
    let excess = dot(front.normal, support(back.piece, front.normal) - support(front.piece, front.normal)) + skin_of(back.piece.solid);
    return front.is_on_face && !has(back.flags, PLANE) && excess <= slop;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let own = index_of(item(thread));
    if own == NONE {
        return;
    }
    let contact = contact_at(own, OWN_EDGES == EDGE_MANIFOLD);
    let pair = contact.sorted_indices;
    if !is_on_tile(contact) || adjacencies[pair.x].degree > INTERNAL_EDGE_CONTACTS {
        return;
    }
    let adjacency = adjacencies[pair.x];
    let slot = adjacency.slot;
    take_level(level_in(adjacency.effort));
    // A contact is taken when its bodies meet, by which time a tile in the same plane may have turned this far.
    let least_turn = INTERNAL_EDGE_TURN + length(states[adjacencies[pair.y].slot].angular) * AHEAD * pace.time_step;
    for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
        let edge = edges[index];
        if !leads(edge, edge & EDGE_MANIFOLD) {
            continue;
        }
        let other = contact_at(contact_of(edge), has(edge, EDGE_MANIFOLD));
        let turn = other.normal - contact.normal;
        if dot(turn, turn) <= least_turn * least_turn || !is_on_tile(other) || nodes_of(other.feature).x != nodes_of(contact.feature).x {
            continue;
        }
        let hidden = tile_of(contact, states[slot]);
        let cover = tile_of(other, states[slot]);
        let slop = SLOP * bodies[slot].size;
        // Two faces of a ridge each lie behind the other, and both must stay.
        if !has(cover.flags ^ hidden.flags, STILL) && is_behind(hidden, cover, slop) && !is_behind(cover, hidden, slop) {
            switch_off(own);
            return;
        }
    }
}
