// For each ball contact: whether it fires in this impact round. If so it leaves its rate and its restitution where its
// impulse will go, and otherwise zero.

import package::buffers::read::{ball_geometry, ball_pairs, motions, plan};
import package::buffers::write::ball_kicks;
import package::common::maths::{item, packed};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::solver::contact_law::{bounces, law_of};
import package::solver::impact::{hitting_rates, impact_velocity, is_round_needed, mark_impact};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || !is_round_needed() || ball_pairs[index].places.x >= NO_CONTACT {
        return;
    }
    let pair = ball_pairs[index].places;
    let first = motions[pair.x];
    let second = motions[pair.y];
    let geometry = ball_geometry[index];
    let gap = geometry.separation + dot(geometry.normal, first.translation - second.translation);
    let rate = hitting_rates(vec4(gap), vec4(dot(geometry.normal, impact_velocity(first)[0] - impact_velocity(second)[0]))).x;
    var found = vec3(0.0);
    if rate < 0.0 {
        let restitution = law_of(vec2(first.material, second.material)).restitution;
        if bounces(restitution, rate) {
            found = vec3(rate, restitution, 0.0);
            mark_impact(pair);
        }
    }
    ball_kicks[index] = packed(found);
}
