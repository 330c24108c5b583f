// For each manifold of a body that is reported on, or with `BALLS` for each such ball contact: starts its report.

import package::buffers::read::{ball_gaps, bodies, proxies, states};
import package::common::ball_pairs::{ball_bodies, ball_pair_at};
import package::common::contacts::contact_index;
import package::common::manifolds::{manifold_at, manifold_bodies, separations_of};
import package::common::maths::{basis_of, has, least_of_four, position_of};
import package::common::threads::{Thread, item};
import package::constants::{HITS, NONE, REPORTED, REPORT_CONTACT, REPORT_HIT, REPORT_NEAR, WORKGROUP};
import package::reports::append::append;
import package::solver::graph::edges::{ball_edge, manifold_edge};
import package::tuning::SKIN;

fn is_watched(pair: vec2<u32>) -> bool {
    return has(proxies[pair.x].aabb.flags | proxies[pair.y].aabb.flags, REPORTED);
}

fn watch(pair: vec2<u32>, edge: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    let slots = vec2(proxies[pair.x].slot, proxies[pair.y].slot);
    let near = select(0u, REPORT_NEAR, gap < 0.5 * SKIN * bodies[slots.x].size);
    append(slots, REPORT_CONTACT | near, position_of(states[slots.x]) + arm, normal, vec3(0.0), vec3(0.0), edge);
    if has(bodies[slots.x].flags | bodies[slots.y].flags, HITS) {
        append(slots, REPORT_HIT, vec3(0.0), normal, vec3(0.0), vec3(0.0), edge);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    @if(BALLS) if index != NONE && is_watched(ball_bodies(index)) {
        let pair = ball_pair_at(index);
        let gap = ball_gaps[index].separation;
        let reach = bodies[proxies[pair.sorted_indices.x].slot].size + max(gap, 0.0);
        watch(pair.sorted_indices, ball_edge(index), -reach * pair.normal, pair.normal, gap);
    }
    @if(!BALLS) if index != NONE && is_watched(manifold_bodies(index)) {
        let manifold = manifold_at(index);
        let gap = least_of_four(separations_of(index));
        let arm = basis_of(manifold.normal) * manifold.first_arm - max(gap, 0.0) * manifold.normal;
        watch(vec2(manifold.first, manifold.second), manifold_edge(index), arm, manifold.normal, gap);
    }
}
