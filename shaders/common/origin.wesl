// A body's origin and its own axes, which for a hull or a compound are not the solver's.

import package::buffers::read::geometry;
import package::common::maths::{compose, has, position_of, rotate};
import package::common::records::{Body, Pose, State};
import package::constants::{COMPOUND, EMPTY, HULL};

fn pose_of(body: Body, state: State) -> Pose {
    var pose = Pose(position_of(state), state.status, state.rotation);
    if has(body.flags, HULL | COMPOUND) && state.status != EMPTY {
        pose.position += rotate(state.rotation, bitcast<vec3<f32>>(geometry[body.geometry].xyz));
        pose.rotation = compose(state.rotation, bitcast<vec4<f32>>(geometry[body.geometry + 1u]));
    }
    return pose;
}
