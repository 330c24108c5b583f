// For each body with a joint, around every substep: turns it, and its inertia with it. Were a thin link's inertia to lag
// behind its anchors, the pull of its joints would set it spinning about its length.

import package::buffers::read::{bodies, iteration, joint_links, joint_rows, parameters, placements, plan};
import package::buffers::write::{motions, nodes, solver_bodies, states};
import package::common::maths::{is_sound, rotate, unrotate};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::integrate::rotation::{mass_of, turn_body};
import package::solver::records::Mass;
import package::tuning::WHIP_TURN;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].joints == 0u {
        return;
    }
    let place = placements[slot].place;
    let body = bodies[slot];
    var state = states[slot];
    let is_step_over = iteration.sweep != 0u;
    if iteration.index != 0u {
        // Within the step, the next substep's damping has been applied already.
        let decay = select(max(motions[place].progress.angular_decay, 1e-20), 1.0, is_step_over);
        let before = select(motions[place].free_angular, solver_bodies[place].velocity.angular, is_step_over);
        let can_turn = is_sound(before);
        state.angular = before;
        turn_body(&state, body, before * (parameters.substep / decay), 1u);
        motions[place].free_angular = state.angular;
        // What the warm start adds to a mechanism's velocities stays, as no gather puts it back.
        solver_bodies[place].velocity.angular = state.angular + (solver_bodies[place].velocity.angular - before);
        if can_turn && is_sound(state.rotation.xyz) {
            states[slot].rotation = state.rotation;
        }
    }
    if is_step_over {
        motions[place].progress.turn = vec3(0.0);
        return;
    }

    // Tension swings a link into line like a spring. Where that would outrun a substep, the link is made slower to turn.
    var most = 0.0;
    for (var next = placements[slot].joints; next != 0u; ) {
        let link = joint_links[next - 1u];
        let leverage = select(joint_rows[next - 1u].second_leverage, joint_rows[next - 1u].first_leverage, link.x == slot);
        most = max(most, leverage);
        next = select(link.w, link.z, link.x == slot);
    }
    let contacts = solver_bodies[place].mass.contacts;
    let node = placements[slot].node;
    let quickest = 1.0 / max(most * parameters.substep * select(contacts, f32(placements[slot].joint_count), node != 0u), 1e-35);
    let inverse_inertia = min(body.inverse_inertia, vec3(quickest));
    if any(inverse_inertia < body.inverse_inertia) {
        // The added inertia spins with energy that came from nowhere, and a whip would feed on that.
        let spin = unrotate(state.rotation, motions[place].free_angular);
        let turn = spin * (parameters.substep / WHIP_TURN);
        let lost = rotate(state.rotation, spin * (1.0 - inverse_inertia / body.inverse_inertia) * min(dot(turn, turn), 1.0));
        motions[place].free_angular = motions[place].free_angular - lost;
        solver_bodies[place].velocity.angular = solver_bodies[place].velocity.angular - lost;
    }
    let mass = mass_of(inverse_inertia, state.rotation, body.inverse_mass, contacts, body.flags);
    solver_bodies[place].mass = Mass(mass.diagonal, solver_bodies[place].mass.inverse_mass, mass.products, contacts);
    if node != 0u {
        nodes[node - 1u].rotation = state.rotation;
        nodes[node - 1u].moments = 1.0 / inverse_inertia;
    }
    if node != 0u && iteration.index == 0u {
        nodes[node - 1u].mass = 1.0 / body.inverse_mass;
        nodes[node - 1u].flags = body.flags;
    }
}
