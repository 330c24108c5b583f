// For each contact: keeps what the solver needs of its two materials.

import package::buffers::read::{bodies, parameters, proxies};
import package::buffers::write::{ball_gaps, ball_pairs};
import package::common::contacts::contact_at;
import package::common::ends::packed_ends;
import package::common::manifolds::Friction;
import package::common::maths::has;
import package::common::set_manifolds::{add_traits, set_friction};
import package::common::set_wrenches::set_roll;
import package::common::threads::{Thread, item};
import package::common::wrenches::{Roll, number_of_manifold};
import package::constants::{EDGE_MANIFOLD, NO_CONTACT, RESISTS_ROLLING, WORKGROUP};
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
    if is_manifold {
        set_friction(index, Friction(vec3(0.0), law.friction));
    } else {
        ball_gaps[index].friction = law.friction;
    }
    if parameters.has_rolling == 0u {
        return;
    }
    let lever = rolling_lever(law, bodies[slots.x], bodies[slots.y]);
    set_roll(select(index, number_of_manifold(index), is_manifold), Roll(vec3(0.0), lever));
    if lever > 0.0 && is_manifold {
        add_traits(index, RESISTS_ROLLING);
    } else if lever > 0.0 {
        ball_pairs[index] |= vec4(packed_ends(vec2(0u), RESISTS_ROLLING), 0u, 0u);
    }
}
