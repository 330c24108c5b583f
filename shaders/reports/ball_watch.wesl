// For each ball contact of a body that is reported on: starts its report.

import package::buffers::read::{ball_geometry, ball_pairs, bodies, entries, plan};
import package::common::maths::item;
import package::constants::WORKGROUP;
import package::reports::watch::{is_watched, watch};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.balls.w && is_watched(ball_pairs[index].places) {
        let pair = ball_pairs[index].places;
        let geometry = ball_geometry[index];
        let reach = bodies[entries[pair.x].slot].size + max(geometry.separation, 0.0);
        watch(pair, 4u * index, -reach * geometry.normal, geometry.normal, geometry.separation);
    }
}
