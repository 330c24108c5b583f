// For each pair of a ball with a ball or a still surface: its contact, among those of its zone. Nearly every such pair has
// one, so the list is not compacted; a pair without gets `NO_CONTACT` added to its first place.

import package::buffers::read::{found_pairs, plan};
import package::buffers::write::{ball_gaps, ball_pairs};
import package::common::maths::{greatest_axis, item, zone_of};
import package::common::records::BallPair;
import package::common::texels::spot_of;
import package::constants::{BALL_MARK_SHIFT, NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::narrowphase::approach::{ball_touch, reach_along, seed_of, stays_apart};
import package::narrowphase::chunks::index_in_chunk;
import package::narrowphase::count_contact::count_contact;
import package::narrowphase::in_order::approach_of;

// As `ball_pair_at` reads it.
fn set_ball_pair(index: u32, pair: BallPair) {
    let axis = greatest_axis(abs(pair.normal)) > vec3(0.0);
    let turned = select(select(pair.normal, pair.normal.yzx, axis.y), pair.normal.zxy, axis.z);
    let marks = dot(vec4<u32>(vec4(pair.is_distant, axis.yz, turned.x < 0.0)), vec4(1u, 2u, 4u, 8u));
    let texel = vec4(pair.places.x, pair.places.y | (marks << BALL_MARK_SHIFT), bitcast<vec2<u32>>(turned.yz));
    let spot = spot_of(index, 1u);
    textureStore(ball_pairs, spot.texel, spot.layer, texel);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= plan.balls.w {
        return;
    }
    let found = found_pairs[item(thread)];
    let zone = zone_of(found.finder);
    let approach = approach_of(vec2(found.finder, found.other));
    let touch = ball_touch(approach.size, approach.second, approach.slots.y, approach.between, approach.drift, seed_of(approach));
    let normal = touch.surface.xyz;
    let separation = touch.surface.w - touch.time * dot(normal, approach.drift);
    let is_beyond = separation >= reach_along(approach, normal);
    let is_distant = is_beyond || stays_apart(approach, normal, separation);
    let index = index_in_chunk(plan.zones[zone / 4u][zone % 4u] + found.rank, is_distant, plan.balls.w, 0u);
    set_ball_pair(index, BallPair(approach.places | vec2(select(0u, NO_CONTACT, is_beyond), 0u), normal, is_distant));
    ball_gaps[index].separation = separation;
    if !is_beyond {
        count_contact(approach);
    }
}
