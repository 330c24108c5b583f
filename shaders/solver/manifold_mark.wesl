// For each manifold: whether it fires in this impact round. Where its impulse will go it leaves its points' rates, or
// zero, and then its restitution.

import package::buffers::read::{manifolds, motions, plan, points};
import package::buffers::write::wrenches;
import package::common::maths::{item, least};
import package::constants::WORKGROUP;
import package::solver::contact_law::{bounces, law_of};
import package::solver::impact::{hitting_rates, impact_velocity, is_round_needed, mark_impact};
import package::solver::response::{gaps_of, point_rows, rates_of};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w || !is_round_needed() {
        return;
    }
    var hitting = vec4(0.0);
    let restitution = law_of(vec2(motions[manifolds[index].first].material, motions[manifolds[index].second].material)).restitution;
    if restitution > 0.0 {
        let manifold = manifolds[index];
        let at = points[index];
        let first = motions[manifold.first];
        let second = motions[manifold.second];
        let rates = rates_of(manifold, impact_velocity(first), impact_velocity(second)).normal * point_rows(at.u, at.v);
        let closing = hitting_rates(gaps_of(manifold, at, first, second), rates);
        if bounces(restitution, min(least(closing.xyz), closing.w)) {
            hitting = closing;
            wrenches[3u * index + 1u].x = restitution;
            mark_impact(vec2(manifold.first, manifold.second));
        }
    }
    wrenches[3u * index] = hitting;
}
