// For each contact: keeps what the solver needs of its two materials and shapes.

import package::buffers::read::{bodies, entries, materials, parameters, plan, states};
import package::buffers::write::{ball_pairs, impulses, manifolds, wrenches};
import package::common::contacts::places_of_contact;
import package::common::maths::{basis_of, has, item, rotate, unpacked};
import package::constants::{CONVEYOR, NO_CONTACT, WORKGROUP};
import package::solver::contact_law::{Law, law_of, rolling_lever};
import package::solver::supports::supports_of;

// The coefficient of friction, with its sign set if the contact resists rolling. `roll` is its record of rolling torque.
fn marked_friction(law: Law, slots: vec2<u32>, roll: u32) -> f32 {
    if parameters.ball_records == 1u {
        return law.friction;
    }
    let lever = rolling_lever(law, bodies[slots.x], bodies[slots.y]);
    wrenches[parameters.rolls + roll] = vec4(0.0, 0.0, 0.0, lever);
    return bitcast<f32>(bitcast<u32>(law.friction) | select(0u, 0x80000000u, lever > 0.0));
}

fn surface_velocity_of(slot: u32) -> vec3<f32> {
    return rotate(states[slot].rotation, unpacked(materials[bodies[slot].material].surface_velocity));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    let pair = places_of_contact(index);
    if pair.x >= NO_CONTACT {
        return;
    }
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    let law = law_of(vec2(bodies[slots.x].material, bodies[slots.y].material));
    if index < plan.balls.w {
        ball_pairs[index].friction = marked_friction(law, slots, index);
        return;
    }
    let number = index - plan.balls.w;
    manifolds[number].friction = marked_friction(law, slots, parameters.ball_capacity + number);
    impulses[number].supports = dot(vec2<u32>(supports_of(bodies[slots.x], bodies[slots.y])), vec2(1u, 2u));
    if has(bodies[slots.x].flags | bodies[slots.y].flags, CONVEYOR) {
        let surface = surface_velocity_of(slots.x) - surface_velocity_of(slots.y);
        manifolds[number].surface_velocity = vec3((surface * basis_of(manifolds[number].normal)).xy, 0.0);
    }
}
