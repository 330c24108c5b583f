// For each body with a joint, around every substep: turns it, and its inertia with it. Were a thin link's inertia to lag
// behind its anchors, the pull of its joints would set it spinning about its length.

import package::buffers::read::{bodies, iteration, joint_links, joint_rows, parameters, placements, plan};
import package::buffers::write::{motions, solver_bodies, states};
import package::common::maths::{is_sound, item};
import package::constants::WORKGROUP;
import package::solver::progress::progress_of;
import package::solver::rotation::{mass_of, tumble};
import package::solver::set_body::{set_mass, set_velocity};
import package::solver::set_progress::set_turn;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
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
        let decay = select(max(progress_of(place).angular_decay, 1e-20), 1.0, is_step_over);
        state.angular = select(motions[place].free_angular, solver_bodies[place].velocity.angular, is_step_over);
        let can_turn = is_sound(state.angular);
        tumble(&state, body.inverse_inertia, state.angular * (parameters.substep / decay), 1u);
        motions[place].free_angular = state.angular;
        var velocity = solver_bodies[place].velocity;
        velocity.angular = state.angular;
        set_velocity(place, velocity);
        if can_turn && is_sound(state.rotation.xyz) {
            states[slot].rotation = state.rotation;
        }
    }
    if is_step_over {
        set_turn(place, vec3(0.0));
        return;
    }

    // Tension swings a link into line like a spring. Where that would outrun a substep, the link is made slower to turn.
    var leverage = 0.0;
    for (var next = placements[slot].joints; next != 0u; ) {
        let link = joint_links[next - 1u];
        leverage = max(leverage, select(joint_rows[next - 1u].second_leverage, joint_rows[next - 1u].first_leverage, link.x == slot));
        next = select(link.w, link.z, link.x == slot);
    }
    let quickest = 1.0 / max(leverage * parameters.substep * solver_bodies[place].mass.contacts, 1e-35);
    set_mass(place, mass_of(min(body.inverse_inertia, vec3(quickest)), state.rotation, body.inverse_mass, solver_bodies[place].mass.contacts));
}
