// For each contact: keeps what the solver needs of its two materials.

import package::buffers::read::{bodies, entries, parameters};
import package::buffers::write::{ball_gaps, impulses};
import package::common::contacts::contact_at;
import package::common::maths::{has, item};
import package::common::set_wrenches::set_roll;
import package::common::words::as_quad;
import package::constants::{LINK_MANIFOLD, NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::contact_law::{Law, law_of, rolling_lever};

// The coefficient of friction, with its sign set if the contact resists rolling. `roll` is its record of rolling torque.
fn marked_friction(law: Law, slots: vec2<u32>, roll: u32) -> f32 {
    if parameters.ball_records == 1u {
        return law.friction;
    }
    let lever = rolling_lever(law, bodies[slots.x], bodies[slots.y]);
    set_roll(roll, vec4(0.0, 0.0, 0.0, lever));
    return bitcast<f32>(bitcast<u32>(law.friction) | select(0u, 0x80000000u, lever > 0.0));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if contact.places.x >= NO_CONTACT {
        return;
    }
    let slots = vec2(entries[contact.places.x].slot, entries[contact.places.y].slot);
    let law = law_of(vec2(bodies[slots.x].material, bodies[slots.y].material));
    let index = contact.link / 4u;
    if has(contact.link, LINK_MANIFOLD) {
        impulses[index].friction = as_quad(vec4(vec3(0.0), marked_friction(law, slots, parameters.ball_capacity + index)));
    } else {
        ball_gaps[index].friction = marked_friction(law, slots, index);
    }
}
