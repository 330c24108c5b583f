// A body's travel in a step: a distance in any direction, as it may be turned aside, and the rest along its path.

import package::buffers::read::parameters;
import package::common::maths::has;
import package::common::records::{Body, State};
import package::constants::{BOX, COMPOUND, GENERAL, MESH};
import package::tuning::SIDEWAYS_REACH;

struct Travel {
    along: vec3<f32>,
    around: f32,
    // How much further its surface may reach by turning.
    turning: f32,
}

fn travel_of(body: Body, state: State) -> Travel {
    let size = body.size;
    let drift = state.linear * parameters.time_step;
    let fall = parameters.gravity * (body.gravity_scale * parameters.time_step * parameters.time_step);
    let distance = length(drift) + length(fall);
    var travel = Travel(vec3(0.0), min(distance, SIDEWAYS_REACH * size), 0.0);
    if distance > travel.around {
        travel.along = (drift + fall) * (1.0 - travel.around / distance);
    }
    if has(body.flags, BOX | GENERAL) {
        let outer = body.outer_radius;
        travel.turning = min(length(state.angular) * parameters.time_step * outer, select(outer - size, outer, has(body.flags, MESH | COMPOUND)));
    }
    return travel;
}
