// For each ball contact: starts from the impulse that it carried in the last step.

import package::buffers::read::{ball_geometry, ball_pairs, plan};
import package::buffers::write::ball_impulses;
import package::common::maths::{item, packed};
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::solver::history::{find_record, recorded_impulse};
import package::tuning::NO_POINT;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || ball_pairs[index].places.x >= NO_CONTACT {
        return;
    }
    var impulse = vec3(0.0);
    let record = find_record(ball_pairs[index].places, 0u);
    if record != NONE {
        let geometry = ball_geometry[index];
        let recorded = recorded_impulse(record);
        impulse = select(impulse, recorded, dot(recorded, geometry.normal) > 0.0 && geometry.separation < NO_POINT);
    }
    ball_impulses[index] = packed(impulse);
}
