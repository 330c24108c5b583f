// For each pair of a ball with a ball or a still surface: its contact. Nearly every such pair has one, so that takes
// the pair's own record, and the list is not compacted.

import package::buffers::read::plan;
import package::buffers::write::{ball_gaps, ball_pairs};
import package::common::ball_pairs::{ball_bodies, packed_ball_pair};
import package::common::threads::{Thread, item};
import package::constants::{INACTIVE, NO_CONTACT, WORKGROUP};
import package::narrowphase::approach::{ball_touch, reach_along, seed_of, stays_apart};
import package::narrowphase::count_contact::count_contact;
import package::narrowphase::in_order::approach_of;
import package::narrowphase::records::BallPair;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.count {
        return;
    }
    let approach = approach_of(ball_bodies(index));
    let touch = ball_touch(approach.size, approach.second, approach.slots.y, approach.between, approach.drift, seed_of(approach));
    let normal = touch.surface.xyz;
    let separation = touch.surface.w - touch.time * dot(normal, approach.drift);
    let is_beyond = separation >= reach_along(approach, normal);
    let traits = select(select(0u, INACTIVE, stays_apart(approach, normal, separation)) | approach.traits, NO_CONTACT, is_beyond);
    ball_pairs[index] = packed_ball_pair(BallPair(approach.sorted_indices, normal, traits));
    ball_gaps[index].separation = separation;
    if !is_beyond {
        count_contact(approach);
    }
}
