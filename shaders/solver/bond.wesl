// For each contact: fills in the records of `cohesion.wesl`, with the most that it could hold, for the warm start.

import package::buffers::read::{ball_gaps, bodies, entries, pair_laws, parameters};
import package::buffers::write::wrenches;
import package::common::contacts::contact_at;
import package::common::manifolds::{feature_of, separations_of};
import package::common::maths::{has, item, least, nodes_of};
import package::common::words::as_duo;
import package::constants::{CAPSULE, CYLINDER, LINK_MANIFOLD, NONE, NO_CONTACT, SPHERE, WORKGROUP};
import package::dialects::portable::{Duo, Thread};
import package::shapes::pieces::piece_of;
import package::shapes::solid::solid_of;
import package::solver::cohesion::{bond_reach, bond_record, renew_hold};
import package::solver::contact_law::pair_of;

fn piece_curvature(slot: u32, node: u32) -> f32 {
    let solid = piece_of(solid_of(bodies[slot]), node, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0)).solid;
    return select(0.0, 1.0 / max(solid.half_extents.x, 1e-20), has(solid.flags, SPHERE | CAPSULE | CYLINDER));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if contact.places.x >= NO_CONTACT {
        return;
    }
    let index = contact.link / 4u;
    let number = index + select(0u, parameters.ball_capacity, has(contact.link, LINK_MANIFOLD));
    let slots = vec2(entries[contact.places.x].slot, entries[contact.places.y].slot);
    let pair = pair_of(vec2(bodies[slots.x].material, bodies[slots.y].material));
    if pair == NONE {
        wrenches[bond_record(number)] = Duo();
        wrenches[bond_record(number) + 1u] = Duo();
        return;
    }
    var gap: f32;
    var nodes = vec2(0u);
    if has(contact.link, LINK_MANIFOLD) {
        gap = min(least(separations_of(index).xyz), separations_of(index).w);
        nodes = nodes_of(feature_of(index));
    } else {
        gap = ball_gaps[index].separation;
    }
    let law = pair_laws[pair];
    let size = bodies[slots.x].size;
    let curvature = piece_curvature(slots.x, nodes.x) + piece_curvature(slots.y, nodes.y);
    let radius = select(size, 1.0 / max(curvature, 1e-20), curvature > 0.0);
    wrenches[bond_record(number) + 1u] = as_duo(vec2(law.pull_off, law.bridge_pull) * (radius * parameters.substep));
    if law.bridge_pull > 0.0 {
        wrenches[bond_record(number) + 2u] = as_duo(vec2(sqrt(2.0 * radius / law.volume), min(law.rupture, size)));
    }
    renew_hold(number, gap, bond_reach(size, true), true);
}
