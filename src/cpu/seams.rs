//! Switches off contacts with the hidden edges and sides of a tiled floor.
//!
//! While a body is kept above the face of one tile, it cannot reach a tile that lies wholly behind that face. A contact
//! with such a tile, at another angle, could only trip it.

use glam::DVec3;

use super::body::Body;
use super::contacts::Manifold;
use crate::model::Shape;
use crate::model::tuning::{NO_POINT, SEAM_CONTACTS, SLOP};

pub fn smooth(bodies: &[Body], manifolds: &mut [Manifold]) {
    let mut contacts = vec![0; bodies.len()];
    let mut tiles = vec![Vec::new(); bodies.len()];
    for (index, manifold) in manifolds.iter().enumerate() {
        manifold.bodies.iter().for_each(|&slot| contacts[slot] += 1);
        let tile = &bodies[manifold.bodies[1]];
        if !tile.is_dynamic() && !matches!(tile.shape(), Shape::Sphere { .. }) {
            tiles[manifold.bodies[0]].push(index);
        }
    }
    for (own, _) in tiles.iter().zip(contacts).filter(|&(_, contacts)| contacts <= SEAM_CONTACTS) {
        for &index in own {
            if own.iter().any(|&cover| hides(bodies, &manifolds[cover], &manifolds[index])) {
                manifolds[index].points.iter_mut().for_each(|point| point.separation = NO_POINT);
            }
        }
    }
}

fn hides(bodies: &[Body], cover: &Manifold, hidden: &Manifold) -> bool {
    let [front, back] = [cover, hidden].map(|manifold| &bodies[manifold.bodies[1]]);
    let is_behind = |body: &Body, face: &Body, normal: DVec3| {
        *body.shape() != Shape::Plane
            && normal.dot(body.position - face.position) + body.support(normal) - face.support(normal)
                <= SLOP * cover.size
    };
    let is_face = |body: &Body, normal: DVec3| (body.rotation.inverse() * normal).abs().max_element() > 1.0 - 1e-6;
    front.is_still() == back.is_still()
        && cover.normal.distance_squared(hidden.normal) > 1e-6
        && is_face(front, cover.normal)
        && is_behind(back, front, cover.normal)
        // Two faces of a ridge each lie behind the other, and both must stay.
        && !(is_face(back, hidden.normal) && is_behind(front, back, hidden.normal))
}
