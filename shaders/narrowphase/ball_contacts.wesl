// For each pair of a ball with a ball or a still surface: its contact, among those of its zone. Nearly every such pair has
// one, so the list is not compacted; a pair without gets `NO_CONTACT` added to its first place.

import package::buffers::read::{found_pairs, plan};
import package::buffers::write::{ball_geometry, ball_pairs};
import package::common::maths::{item, zone_of};
import package::common::records::BallGeometry;
import package::constants::{NO_CONTACT, WORKGROUP};
import package::narrowphase::approach::{ball_touch, reach_along, seed_of};
import package::narrowphase::count_contact::count_contact;
import package::narrowphase::in_order::approach_of;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    if item(thread) >= plan.balls.w {
        return;
    }
    let found = found_pairs[item(thread)];
    let zone = zone_of(found.finder);
    let index = plan.zones[zone / 4u][zone % 4u] + found.rank;
    let approach = approach_of(vec2(found.finder, found.other));
    let touch = ball_touch(approach.size, approach.second, approach.slots.y, approach.between, approach.drift, seed_of(approach));
    let normal = touch.surface.xyz;
    let separation = touch.surface.w - touch.time * dot(normal, approach.drift);
    if separation >= reach_along(approach, normal) {
        ball_pairs[index].places = approach.places | vec2(NO_CONTACT, 0u);
        return;
    }
    ball_pairs[index].places = approach.places;
    ball_geometry[index] = BallGeometry(normal, separation);
    count_contact(approach);
}
