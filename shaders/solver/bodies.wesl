// For each place: the body as the solver sees it, at the start of the first substep, and room for its links.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, entries, materials, parameters, plan, states};
import package::buffers::write::{motions, ranges, solver_bodies};
import package::common::maths::has;
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{DORMANT, HUB_LINKS, IN_MECHANISM, NONE, STATIC, WORKGROUP};
import package::integrate::rotation::mass_of;
import package::solver::graph::supports::parts_of;
import package::solver::hubs::parts::parts_for;
import package::solver::records::{Motion, Progress, Velocity};

// By its series where the rate is low, since a driver's `exp` may be some last bits away from 1 at zero.
fn decay_of(rate: f32) -> f32 {
    let x = rate * parameters.substep;
    return select(exp(-x), 1.0 - x * (1.0 - x * (0.5 - x / 6.0)), x < 0.02);
}

// With the inertia that it has been lent, and its own weight.
fn braced(slot: u32, brace: f32) -> Body {
    var body = bodies[slot];
    if brace > 1.0 {
        body.inverse_mass /= brace;
        body.inverse_inertia /= brace;
        body.gravity_scale /= brace;
    }
    return body;
}

// A sleeper that something touches does not move. Its mass still sets the contact's stiffness, as when it was awake, so
// that the body which leans on it feels no change.
fn pin(place: u32, body: Body, state: State) {
    let contacts = f32(state.contacts);
    solver_bodies[place].mass = mass_of(body.inverse_inertia, state.rotation, body.inverse_mass, contacts, body.flags);
    solver_bodies[place].velocity = Velocity(vec3(0.0), contacts * body.inverse_mass, vec3(0.0), body.size);
    motions[place] = Motion(vec3(0.0), 0.0, vec3(0.0), body.material, Progress());
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if place >= plan.places {
        return;
    }
    let slot = entries[place].slot;
    if has(entries[place].bounds.flags, DORMANT) {
        if ranges[place].degree > 0u {
            pin(place, braced(slot, states[slot].brace), states[slot]);
        }
        ranges[place].degree = NONE;
        return;
    }
    let state = states[slot];
    let brace = select(max(state.brace, 1.0), 1.0, has(entries[place].bounds.flags, IN_MECHANISM));
    let body = braced(slot, brace);
    let count = ranges[place].degree;
    let parts = parts_of(f32(count), f32(ranges[place].supports));
    ranges[place].brace = brace;
    if count > 0u {
        ranges[place].start = atomicAdd(&counters.links, count);
    }
    if count > 3u * HUB_LINKS / 4u {
        atomicStore(&counters.near_hub, 1u);
    }
    if count > HUB_LINKS {
        ranges[atomicAdd(&counters.hubs, 1u)].lists.hubs = place;
        atomicAdd(&counters.hub_parts, parts_for(count));
    }
    if has(body.flags, STATIC) {
        ranges[place].degree = NONE;
    } else if atomicLoad(&counters.asleep) != 0u {
        ranges[atomicAdd(&counters.awake, 1u)].lists.awake = place;
    }

    solver_bodies[place].mass = mass_of(body.inverse_inertia, state.rotation, body.inverse_mass, parts.x, body.flags);
    let decay = vec2(decay_of(materials[body.material].linear_damping), decay_of(materials[body.material].angular_damping));
    let linear = state.linear * decay.x + parameters.gravity * (body.gravity_scale * parameters.substep);
    let angular = state.angular * decay.y;
    solver_bodies[place].velocity = Velocity(linear, parts.y * body.inverse_mass, angular, body.size);
    motions[place] = Motion(linear, body.gravity_scale, angular, body.material, Progress(vec3(0.0), decay.x, vec3(0.0), decay.y));
}
