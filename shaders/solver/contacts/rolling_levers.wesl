// For each contact, in a world with rolling friction: the greatest torque for each unit of normal force.

import package::buffers::read::{bodies, proxies};
import package::buffers::write::ball_pairs;
import package::common::contacts::contact_at;
import package::common::ends::packed_ends;
import package::common::feature::nodes_of;
import package::common::manifolds::feature_of;
import package::common::maths::has;
import package::common::set_manifolds::add_traits;
import package::common::set_wrenches::set_roll;
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, number_of_manifold};
import package::constants::{EDGE_MANIFOLD, NO_CONTACT, RESISTS_ROLLING, WORKGROUP};
import package::shapes::curvature::curvature_of;
import package::solver::contact_law::{law_of, rolling_lever};
import package::solver::graph::edges::contact_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if has(contact.traits, NO_CONTACT) {
        return;
    }
    let slots = vec2(proxies[contact.sorted_indices.x].slot, proxies[contact.sorted_indices.y].slot);
    let law = law_of(vec2(bodies[slots.x].material, bodies[slots.y].material));
    let index = contact_of(contact.edge);
    let is_manifold = has(contact.edge, EDGE_MANIFOLD);
    var nodes = vec2(0u);
    if is_manifold {
        nodes = nodes_of(feature_of(index));
    }
    let lever = rolling_lever(law, curvature_of(slots, nodes));
    set_roll(select(index, number_of_manifold(index), is_manifold), Roll(vec3(0.0), lever));
    if lever > 0.0 && is_manifold {
        add_traits(index, RESISTS_ROLLING);
    } else if lever > 0.0 {
        ball_pairs[index] |= vec4(packed_ends(vec2(0u), RESISTS_ROLLING), 0u, 0u);
    }
}
