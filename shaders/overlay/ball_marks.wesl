// For each ball contact: its mark.

import package::buffers::read::{ball_geometry, ball_pairs, bodies, entries, plan};
import package::common::maths::item;
import package::constants::{NO_CONTACT, WORKGROUP};
import package::overlay::mark::write_mark;
import package::tuning::NO_POINT;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.balls.w {
        let place = ball_pairs[index].places.x & ~NO_CONTACT;
        let geometry = ball_geometry[index];
        let gap = select(geometry.separation, NO_POINT, ball_pairs[index].places.x >= NO_CONTACT);
        write_mark(index, place, -bodies[entries[place].slot].size * geometry.normal, geometry.normal, gap);
    }
}
