// For each sorted body: the body as the solver sees it, at the start of the first substep, and room for its edges.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, materials, parameters, plan, proxies, states};
import package::buffers::write::{adjacencies, motions, solver_bodies};
import package::common::maths::{greatest, has, unrotate};
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{
    DYNAMIC, EXTRA_BALLS, HAS_JOINTS, MAKES_BALL_CONTACTS, NONE, SLEEPING, SPHERE, UPRIGHT, WORKGROUP,
};
import package::effort::needs::{effort_of, need_of};
import package::effort::pace::{level_in, pace, take_pace};
import package::effort::passes::call_for;
import package::integrate::rotation::mass_of;
import package::solver::graph::supports::parts_of;
import package::solver::hubs::parts::parts_for;
import package::solver::records::{Mass, Motion, Progress, SolverBody, Velocity};
import package::tuning::{HUB_DEGREE, PLUMB, SQUEEZE};

// By its series where the rate is low, since a driver's `exp` may be some last bits away from 1 at zero.
fn decay_of(rate: f32) -> f32 {
    let x = rate * pace.substep;
    return select(exp(-x), 1.0 - x * (1.0 - x * (0.5 - x / 6.0)), x < 0.02);
}

// A sleeper that something touches does not move. Its mass still sets the contact's stiffness, as when it was awake, so
// that the body which leans on it feels no change.
fn pin(sorted_index: u32, body: Body, state: State) {
    let contacts = f32(state.contacts);
    solver_bodies[sorted_index].mass = mass_of(body.inverse_inertia, state.rotation, body.inverse_mass, contacts, body.flags);
    solver_bodies[sorted_index].velocity = Velocity(vec3(0.0), contacts * body.inverse_mass, vec3(0.0), body.size);
    motions[sorted_index] = Motion(vec3(0.0), 0.0, vec3(0.0), body.material, Progress());
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count {
        return;
    }
    let slot = proxies[sorted_index].slot;
    adjacencies[sorted_index].slot = slot;
    if has(proxies[sorted_index].aabb.flags, SLEEPING) {
        if adjacencies[sorted_index].degree > 0u {
            pin(sorted_index, bodies[slot], states[slot]);
        }
        adjacencies[sorted_index].degree = NONE;
        return;
    }
    let state = states[slot];
    let body = bodies[slot];
    if !has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        adjacencies[sorted_index].degree = NONE;
        solver_bodies[sorted_index] = SolverBody(Velocity(state.linear, 0.0, state.angular, body.size), Mass());
        motions[sorted_index] = Motion(state.linear, 0.0, state.angular, body.material, Progress(state.linear, -1.0, state.angular, -1.0));
        return;
    }
    let effort = effort_of(state);
    take_pace(effort);
    if effort != parameters.substeps && atomicLoad(&counters.substeps[level_in(effort)]) < pace.substeps {
        atomicMax(&counters.substeps[level_in(effort)], pace.substeps);
    }
    let count = adjacencies[sorted_index].degree;
    if pace.substeps > parameters.substeps && count > 0u && has(body.flags, MAKES_BALL_CONTACTS) {
        call_for(EXTRA_BALLS);
    }
    let parts = parts_of(f32(count), f32(adjacencies[sorted_index].supports));
    adjacencies[sorted_index].effort = effort;
    adjacencies[sorted_index].least_squeeze = SQUEEZE * SQUEEZE * max(need_of(state).load * pace.substep, pace.fall / body.inverse_mass);
    let down = unrotate(state.rotation, parameters.gravity * sign(body.gravity_scale));
    if !has(proxies[sorted_index].aabb.flags, SPHERE | HAS_JOINTS) && greatest(abs(down)) > (1.0 - 0.1 * PLUMB) * parameters.gravity_strength {
        adjacencies[sorted_index].flags |= UPRIGHT;
    }
    if count > 0u {
        adjacencies[sorted_index].start = atomicAdd(&counters.edges, count);
    }
    if count > 3u * HUB_DEGREE / 4u {
        atomicStore(&counters.near_hub, 1u);
    }
    if count > HUB_DEGREE {
        adjacencies[atomicAdd(&counters.hubs, 1u)].lists.hubs = sorted_index;
        atomicAdd(&counters.hub_parts, parts_for(count));
    }
    if atomicLoad(&counters.asleep) != 0u {
        adjacencies[atomicAdd(&counters.awake, 1u)].lists.awake = sorted_index;
    }

    solver_bodies[sorted_index].mass = mass_of(body.inverse_inertia, state.rotation, body.inverse_mass, parts.x, body.flags);
    let decay = vec2(decay_of(materials[body.material].linear_damping), decay_of(materials[body.material].angular_damping));
    let linear = state.linear * decay.x + parameters.gravity * (body.gravity_scale * pace.substep);
    let angular = state.angular * decay.y;
    solver_bodies[sorted_index].velocity = Velocity(linear, parts.y * body.inverse_mass, angular, body.size);
    motions[sorted_index] = Motion(linear, body.gravity_scale, angular, body.material, Progress(vec3(0.0), decay.x, vec3(0.0), decay.y));
}
