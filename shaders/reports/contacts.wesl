// For each manifold of a body that is reported on, or with `BALLS` for each such ball contact: starts its report.

import package::buffers::read::{ball_gaps, bodies, entries, states};
import package::common::ball_pairs::{ball_pair_at, ball_places};
import package::common::contacts::contact_index;
import package::common::manifolds::{manifold_at, manifold_places, separations_of};
import package::common::maths::{basis_of, has, least_of_four, position_of};
import package::common::threads::{Thread, item};
import package::constants::{HITS, NONE, REPORTED, REPORT_CONTACT, REPORT_HIT, REPORT_NEAR, WORKGROUP};
import package::reports::append::append;
import package::solver::graph::edges::{ball_link, manifold_link};
import package::tuning::SKIN;

fn is_watched(pair: vec2<u32>) -> bool {
    return has(entries[pair.x].bounds.flags | entries[pair.y].bounds.flags, REPORTED);
}

fn watch(pair: vec2<u32>, link: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    let near = select(0u, REPORT_NEAR, gap < 0.5 * SKIN * bodies[slots.x].size);
    append(slots, REPORT_CONTACT | near, position_of(states[slots.x]) + arm, normal, vec3(0.0), vec3(0.0), link);
    if has(bodies[slots.x].flags | bodies[slots.y].flags, HITS) {
        append(slots, REPORT_HIT, vec3(0.0), normal, vec3(0.0), vec3(0.0), link);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    @if(BALLS) if index != NONE && is_watched(ball_places(index)) {
        let pair = ball_pair_at(index);
        let gap = ball_gaps[index].separation;
        let reach = bodies[entries[pair.places.x].slot].size + max(gap, 0.0);
        watch(pair.places, ball_link(index), -reach * pair.normal, pair.normal, gap);
    }
    @if(!BALLS) if index != NONE && is_watched(manifold_places(index)) {
        let manifold = manifold_at(index);
        let gap = least_of_four(separations_of(index));
        let arm = basis_of(manifold.normal) * manifold.first_arm - max(gap, 0.0) * manifold.normal;
        watch(vec2(manifold.first, manifold.second), manifold_link(index), arm, manifold.normal, gap);
    }
}
