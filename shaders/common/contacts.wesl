// Reading contacts of either kind.

import package::buffers::read::{ball_pairs, parameters, plan, wrenches};
import package::common::manifolds::manifold_places;
import package::common::maths::unpacked;
import package::constants::NONE;

// For the kernels that run over all contacts: the ball contacts, and then the manifolds.
// The first place is `NO_CONTACT` or more where there is none.
fn places_of_contact(index: u32) -> vec2<u32> {
    if index < plan.balls.w {
        return ball_pairs[index].places;
    }
    if index < plan.contacts.w {
        return manifold_places(index - plan.balls.w);
    }
    return vec2(NONE);
}

fn wrench_at(record: u32) -> vec3<f32> {
    return unpacked(wrenches[record]);
}

// The rolling torque, and the greatest for each unit of normal impulse. Manifolds count from `parameters.ball_capacity`.
fn roll_of(contact: u32) -> vec4<f32> {
    return vec4(wrench_at(parameters.rolls + 2u * contact), wrenches[parameters.rolls + 2u * contact + 1u].x);
}
