// For each contact with a tile: shares its bond among the contacts that the same piece has with the same surface, which
// holds no harder for being made of many tiles.

import package::buffers::read::{adjacencies, edges, proxies};
import package::common::ball_pairs::ball_normal;
import package::common::contacts::{contact_at, partner_of};
import package::common::feature::nodes_of;
import package::common::manifolds::{feature_of, manifold_at};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::common::wrenches::number_of_manifold;
import package::constants::{DYNAMIC, EDGE_MANIFOLD, NO_CONTACT, SLEEPING, WORKGROUP};
import package::solver::cohesion::{may_hold, share_bond};
import package::solver::graph::edges::{contact_of, leads};
import package::tuning::{BOND_STRETCH, INTERNAL_EDGE_CONTACTS};

struct Touch {
    // As for `roll_of`.
    number: u32,
    // Of the first body's piece.
    node: u32,
    normal: vec3<f32>,
}

fn touch_of(edge: u32) -> Touch {
    let index = contact_of(edge);
    if has(edge, EDGE_MANIFOLD) {
        return Touch(number_of_manifold(index), nodes_of(feature_of(index)).x, manifold_at(index).normal);
    }
    return Touch(index, 0u, ball_normal(index));
}

fn is_on_tile(edge: u32) -> bool {
    return !has(proxies[partner_of(edge)].aabb.flags, DYNAMIC | SLEEPING);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    let adjacency = adjacencies[contact.sorted_indices.x];
    if has(contact.traits, NO_CONTACT) || !is_on_tile(contact.edge) || adjacency.degree > INTERNAL_EDGE_CONTACTS {
        return;
    }
    let own = touch_of(contact.edge);
    var count = 0.0;
    for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
        let edge = edges[index];
        if leads(edge, edge & EDGE_MANIFOLD) && is_on_tile(edge) {
            let other = touch_of(edge);
            count += f32(other.node == own.node && dot(other.normal, own.normal) > 1.0 - BOND_STRETCH && may_hold(other.number));
        }
    }
    share_bond(own.number, 1.0 / max(count, 1.0));
}
