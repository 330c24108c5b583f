//! Switches off contacts with the hidden edges and sides of a tiled floor.
//!
//! While a body is kept above the face of one tile, it cannot reach a tile that lies wholly behind that face. A contact
//! with such a tile, at another angle, could only trip it.

use super::manifold::Manifold;
use crate::cpu::body::Body;
use crate::cpu::broadphase::travel::Horizon;
use crate::cpu::shapes::pieces::{Piece, piece};
use crate::cpu::solver::bodies::Motion;
use crate::model::Shape;
use crate::model::tuning::{AHEAD, INTERNAL_EDGE_CONTACTS, INTERNAL_EDGE_TURN, NO_POINT, ON_FACE, SLOP};

pub fn smooth(bodies: &[Body], motions: &[Motion], manifolds: &mut [Manifold], horizon: &Horizon) {
    let mut tiles = vec![Vec::new(); bodies.len()];
    for (index, manifold) in manifolds.iter().enumerate() {
        let tile = &bodies[manifold.bodies[1]];
        if !tile.has_mass() && !matches!(tile.shape(), Shape::Sphere { .. }) {
            tiles[manifold.bodies[0]].push(index);
        }
    }
    for (own, _) in tiles.iter().zip(motions).filter(|(_, motion)| motion.contacts <= INTERNAL_EDGE_CONTACTS) {
        for &index in own {
            let time_step = horizon.of(&bodies[manifolds[index].bodies[0]]).time;
            if own.iter().any(|&cover| hides(bodies, &manifolds[cover], &manifolds[index], time_step)) {
                manifolds[index].points.iter_mut().for_each(|point| point.separation = NO_POINT);
            }
        }
    }
}

fn hides(bodies: &[Body], cover: &Manifold, hidden: &Manifold, time_step: f64) -> bool {
    // A contact is taken when its bodies meet, by which time a tile in the same plane may have turned this far.
    let turn = bodies[hidden.bodies[1]].velocity.angular.length() * AHEAD * time_step;
    let tile = |manifold: &Manifold| {
        let body = &bodies[manifold.bodies[1]];
        piece(body.shape(), body.seen_from(&bodies[manifold.bodies[0]]), manifold.nodes[1])
    };
    // Whether a tile lies wholly behind the flat face that a contact is on.
    let is_behind = |back: Piece<'_>, contact: &Manifold| {
        let (front, normal) = (tile(contact), contact.normal);
        let is_flat = front.shape().is_none_or(|shape| shape.rolling_radius().is_infinite()) && !contact.is_flattened;
        is_flat
            && front.face_towards(normal).0.dot(normal) > 1.0 - ON_FACE
            && back.shape() != Some(&Shape::Plane)
            && normal.dot(back.support(normal) - front.support(normal)) + back.skin() <= SLOP * cover.size
    };
    // Two faces of a ridge each lie behind the other, and both must stay.
    cover.normal.distance(hidden.normal) > INTERNAL_EDGE_TURN + turn
        && cover.nodes[0] == hidden.nodes[0]
        && bodies[cover.bodies[1]].is_still() == bodies[hidden.bodies[1]].is_still()
        && is_behind(tile(hidden), cover)
        && !is_behind(tile(cover), hidden)
}
