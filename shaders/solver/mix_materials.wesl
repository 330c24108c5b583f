// For each contact: keeps what the solver needs of its two materials and shapes.

import package::buffers::read::{bodies, entries, parameters, plan};
import package::buffers::write::{ball_pairs, impulses, wrenches};
import package::common::contacts::places_of_contact;
import package::common::maths::{has, is_negative, item};
import package::common::records::{Body, Packed};
import package::common::set_manifolds::set_friction;
import package::constants::{
    CONVEYED, CONVEYOR, CYLINDER, NO_CONTACT, POINT_CONTACT, SPHERE, SUPPORTED, UNEVEN, WORKGROUP,
};
import package::solver::contact_law::{Law, law_of, rolling_lever};
import package::solver::supports::supports_of;

// The coefficient of friction, with its sign set if the contact resists rolling. `roll` is its record of rolling torque.
fn marked_friction(law: Law, slots: vec2<u32>, roll: u32) -> f32 {
    if parameters.ball_records == 1u {
        return law.friction;
    }
    let lever = rolling_lever(law, bodies[slots.x], bodies[slots.y]);
    wrenches[parameters.rolls + 2u * roll] = Packed();
    wrenches[parameters.rolls + 2u * roll + 1u].x = lever;
    return bitcast<f32>(bitcast<u32>(law.friction) | select(0u, 0x80000000u, lever > 0.0));
}

fn traits_of(first: Body, second: Body, friction: f32) -> u32 {
    let is_uneven = vec2(any(first.inverse_inertia != first.inverse_inertia.yzx), any(second.inverse_inertia != second.inverse_inertia.yzx));
    let is_conveyed = has(first.flags, CONVEYOR | CYLINDER) || has(second.flags, CONVEYOR);
    let is_point = has(first.flags | second.flags, SPHERE) && !is_negative(friction);
    let sides = SUPPORTED * vec2<u32>(supports_of(first, second)) + UNEVEN * vec2<u32>(is_uneven);
    return sides.x + 2u * sides.y + select(0u, CONVEYED, is_conveyed) + select(0u, POINT_CONTACT, is_point);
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
    let friction = marked_friction(law, slots, parameters.ball_capacity + number);
    set_friction(number, friction);
    impulses[number].traits = traits_of(bodies[slots.x], bodies[slots.y], friction);
}
