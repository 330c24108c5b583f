// For each pair of a ball with a ball or a still surface: its contact, in place. Nearly every such pair has one, so the
// list is not compacted; a pair without gets `NO_CONTACT` added to its first place.

import package::buffers::read::plan;
import package::buffers::write::{ball_geometry, ball_pairs};
import package::common::maths::item;
import package::common::records::BallGeometry;
import package::constants::{NO_CONTACT, WORKGROUP};
import package::narrowphase::approach::{ball_touch, reach_along, seed_of};
import package::narrowphase::count_contact::count_contact;
import package::narrowphase::in_order::approach_of;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w {
        return;
    }
    let approach = approach_of(ball_pairs[index].places);
    let touch = ball_touch(approach.size, approach.second, approach.slots.y, approach.between, approach.drift, seed_of(approach));
    let normal = touch.surface.xyz;
    let separation = touch.surface.w - touch.time * dot(normal, approach.drift);
    if separation >= reach_along(approach, normal) {
        ball_pairs[index].places.x |= NO_CONTACT;
        return;
    }
    ball_pairs[index].places = approach.places;
    ball_geometry[index] = BallGeometry(normal, separation);
    count_contact(approach);
}
