// For each body with a joint, around every substep: turns it, and its inertia with it. Were a thin link's inertia to
// lag behind its anchors, the pull of its joints would set it spinning about its length.

import package::buffers::read::{bodies, iteration, joint_lists, joint_rows, parameters, placements, plan};
import package::buffers::write::{links, motions, solver_bodies, states};
import package::common::maths::{compose, is_sound, quaternion_of, rotate, unrotate};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::effort::needs::effort_of;
import package::effort::pace::{pace, take_substep};
import package::integrate::rotation::{mass_of, turn_body};
import package::tuning::WHIP_TURN;
import package::weldments::welds::is_member;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].joints == 0u {
        return;
    }
    let sorted_index = placements[slot].sorted_index;
    let body = bodies[slot];
    var state = states[slot];
    let is_step_over = iteration.in_substep != 0u;
    if !take_substep(effort_of(state)) && !is_step_over {
        return;
    }
    let link = placements[slot].link;
    if iteration.index != 0u && is_member(slot) {
        let rotation = normalize(compose(quaternion_of(links[link - 1u].spin), state.rotation));
        state.rotation = select(state.rotation, rotation, is_sound(rotation.xyz));
        states[slot].rotation = state.rotation;
    } else if iteration.index != 0u {
        // Within the step, the next substep's damping has been applied already.
        let decay = select(max(motions[sorted_index].progress.angular_decay, 1e-20), 1.0, is_step_over);
        let before = select(motions[sorted_index].free_angular, solver_bodies[sorted_index].velocity.angular, is_step_over);
        let can_turn = is_sound(before);
        state.angular = before;
        turn_body(&state, body, before * (pace.substep / decay), 1u);
        motions[sorted_index].free_angular = state.angular;
        // What the warm start adds to an articulation's velocities stays, as no gather puts it back.
        solver_bodies[sorted_index].velocity.angular = state.angular + (solver_bodies[sorted_index].velocity.angular - before);
        if can_turn && is_sound(state.rotation.xyz) {
            states[slot].rotation = state.rotation;
        }
    }
    if is_step_over {
        motions[sorted_index].progress.turn = vec3(0.0);
        return;
    }

    // Tension swings a link into line like a spring. Where that would outrun a substep, the link is made slower to
    // turn.
    var most = 0.0;
    for (var next = select(placements[slot].joints, 0u, is_member(slot)); next != 0u; ) {
        let edge = joint_lists[next - 1u];
        let leverage = select(joint_rows[next - 1u].second_leverage, joint_rows[next - 1u].first_leverage, edge.x == slot);
        most = max(most, leverage);
        next = select(edge.w, edge.z, edge.x == slot);
    }
    let contacts = solver_bodies[sorted_index].mass.contacts;
    let quickest = 1.0 / max(most * pace.substep * select(contacts, f32(placements[slot].joint_count), link != 0u), 1e-35);
    let inverse_inertia = min(body.inverse_inertia, vec3(quickest));
    if any(inverse_inertia < body.inverse_inertia) {
        // The added inertia spins with energy that came from nowhere, and a whip would feed on that.
        let spin = unrotate(state.rotation, motions[sorted_index].free_angular);
        let turn = spin * (pace.substep / WHIP_TURN);
        let lost = rotate(state.rotation, spin * (1.0 - inverse_inertia / body.inverse_inertia) * min(dot(turn, turn), 1.0));
        motions[sorted_index].free_angular = motions[sorted_index].free_angular - lost;
        solver_bodies[sorted_index].velocity.angular = solver_bodies[sorted_index].velocity.angular - lost;
    }
    let mass = mass_of(inverse_inertia, state.rotation, body.inverse_mass, contacts, body.flags);
    solver_bodies[sorted_index].mass.diagonal = mass.diagonal;
    solver_bodies[sorted_index].mass.products = mass.products;
    if link != 0u {
        links[link - 1u].rotation = state.rotation;
        links[link - 1u].moments = 1.0 / inverse_inertia;
    }
    if link != 0u && iteration.index == 0u {
        links[link - 1u].mass = 1.0 / body.inverse_mass;
        links[link - 1u].flags = body.flags;
    }
}
