// A body's travel in a step: a distance in any direction, as it may be turned aside, and the rest along its path.

import package::buffers::read::parameters;
import package::common::maths::{across, has, rotate};
import package::common::records::{Body, State};
import package::constants::{BOX, CAPSULE, COMPOUND, CYLINDER, GENERAL, MESH, SPHERE};
import package::effort::needs::need_of;
import package::effort::pace::pace;
import package::tuning::{LEAST_TURN, SIDEWAYS_REACH, WHIRL};

struct Travel {
    along: vec3<f32>,
    around: f32,
    // How much further its surface may reach by turning.
    turning: f32,
}

fn travel_of(body: Body, state: State) -> Travel {
    let size = body.size;
    let drift = state.linear * pace.time_step;
    let fall = parameters.gravity * (body.gravity_scale * pace.time_step * pace.time_step);
    let distance = length(drift) + length(fall);
    var travel = Travel(vec3(0.0), min(distance, SIDEWAYS_REACH * size), 0.0);
    if distance > travel.around {
        travel.along = (drift + fall) * (1.0 - travel.around / distance);
    }
    // Of the bodies that make ball contacts, only balls can turn.
    @if(!BALLS) if has(body.flags, BOX | GENERAL) {
        let outer = body.outer_radius;
        travel.turning = min(length(state.angular) * pace.time_step * outer, select(outer - size, outer, has(body.flags, MESH | COMPOUND)));
    }
    return travel;
}

// The part of a body's rotation vector in a step that moves its outline.
fn whole_swing_of(body: Body, state: State) -> vec3<f32> {
    var swing = state.angular * pace.time_step;
    if has(body.flags, CYLINDER | CAPSULE) {
        swing = across(swing, rotate(state.rotation, vec3(0.0, 1.0, 0.0)));
    }
    return select(swing, vec3(0.0), has(body.flags, SPHERE));
}

// The same, or zero if that is too little to matter.
fn swing_of(body: Body, state: State) -> vec3<f32> {
    let swing = whole_swing_of(body, state);
    // The least lag would feed the swing of a ring in tension.
    let may_be_taut = has(body.flags, COMPOUND) && need_of(state).level > 0u;
    return select(swing, vec3(0.0), length(swing) < LEAST_TURN && !may_be_taut);
}

// Whether a box turns too fast for the kernels that take it as it lies.
fn whirls(body: Body, state: State) -> bool {
    return has(body.flags, BOX) && length(swing_of(body, state)) * (body.outer_radius - body.size) > WHIRL * body.size;
}
