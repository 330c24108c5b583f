// For each manifold, or with `BALLS` for each ball contact: whether it fires in this impact round.

import package::buffers::atomics::{adjacencies, impacts};
import package::buffers::read::{iteration, motions, plan};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::manifolds::{manifold_at, manifold_bodies, points_of, traits_at};
import package::common::maths::{has, least_of_four};
import package::common::records::Dispatch;
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, dispatch_of, item};
import package::constants::{EDGE_MANIFOLD, MARK_LANES, NONE, NO_CONTACT, STRIKE, WORKGROUP};
import package::effort::pace::{effort_of_contact, pace, progress_of, take_substep};
import package::solver::contact_law::law_of;
import package::solver::contacts::effective_mass::{ball_gap_of, gaps_of, point_rows, rates_of};
import package::solver::graph::kicks::count_kick;
import package::solver::impacts::candidates::{Candidate, candidate_at, candidates_of, is_taken};
import package::solver::impacts::round::{Closing, as_kick, as_wrench, fired_at, impact_velocity};
import package::solver::impacts::threshold::is_impact;
import package::tuning::{MOST_SHARED, MOST_STRIKES};

// The rate at each point whose gap would close within the substep, and zero at the others.
fn hitting_rates(gaps: vec4<f32>, rates: vec4<f32>) -> vec4<f32> {
    return select(vec4(0.0), rates, max(gaps, vec4(0.0)) + pace.substep * rates < vec4(0.0));
}

// Two bodies that are spent, or cannot move, are left to the iterations.
fn are_spent(pair: vec2<u32>) -> bool {
    let strikes = (vec2(adjacencies[pair.x].flags, adjacencies[pair.y].flags) & vec2(0xffffu)) / STRIKE;
    let degrees = vec2(atomicLoad(&adjacencies[pair.x].degree), atomicLoad(&adjacencies[pair.y].degree));
    return all((strikes == vec2(MOST_STRIKES)) | (degrees == vec2(NONE)));
}

// `list` counts the dispatches of an `ImpactRound`.
fn ask_in_round(list: u32, dispatch: Dispatch) {
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&impacts.rounds[iteration.index][list].workgroups[axis], dispatch.workgroups[axis]);
    }
}

// Lists the body with the impact that makes it a member of a cluster.
fn count_impact(sorted_index: u32) {
    let is_link = adjacencies[sorted_index].link != 0u;
    if count_kick(sorted_index) == select(2u, 1u, is_link) && (is_link || atomicLoad(&adjacencies[sorted_index].degree) <= MOST_SHARED) {
        let rank = atomicAdd(&impacts.rounds[iteration.index][4].count, 1u);
        adjacencies[rank].lists.clustered = sorted_index;
        if rank % WORKGROUP == 0u {
            ask_in_round(4u, dispatch_of(rank + 1u, WORKGROUP));
        }
    }
}

// `kind` is as for `fired_at`.
fn mark_impact(kind: u32, contact: u32, pair: vec2<u32>) {
    count_impact(pair.x);
    count_impact(pair.y);
    let rank = atomicAdd(&impacts.rounds[iteration.index][kind].count, 1u);
    impacts.fired[fired_at(kind, rank)] = contact;
    if rank % WORKGROUP == 0u {
        ask_in_round(kind, dispatch_of(rank + 1u, WORKGROUP));
    }
    if rank == 0u {
        ask_in_round(2u, plan.gathered);
        ask_in_round(3u, plan.articulations);
    }
}

@if(BALLS) fn mark(candidate: Candidate) {
    let index = candidate.contact;
    let contact = ball_pair_at(index);
    let pair = contact.sorted_indices;
    if has(contact.traits, NO_CONTACT) || !take_substep(effort_of_contact(contact.traits, pair)) || !is_taken(candidate, pair) {
        return;
    }
    let normal = contact.normal;
    let rate = dot(normal, impact_velocity(pair.x)[0] - impact_velocity(pair.y)[0]);
    var found = Closing();
    if is_impact(rate, normal, pair) {
        let gap = ball_gap_of(index, pair, normal);
        let law = law_of(vec2(motions[pair.x].material, motions[pair.y].material));
        if law.restitution > 0.0 && hitting_rates(vec4(gap), vec4(rate)).x < 0.0 && !are_spent(pair) {
            found = Closing(vec4(rate), law.restitution, law.friction);
            mark_impact(0u, index, pair);
        }
    }
    ball_kicks[index] = as_kick(found);
}

@if(!BALLS) fn mark(candidate: Candidate) {
    let index = candidate.contact;
    let pair = manifold_bodies(index);
    if !take_substep(effort_of_contact(traits_at(index), pair)) || !is_taken(candidate, pair) {
        return;
    }
    var found = mat2x3<f32>();
    let law = law_of(vec2(motions[pair.x].material, motions[pair.y].material));
    if law.restitution > 0.0 {
        let manifold = manifold_at(index);
        let at = points_of(index);
        let rates = rates_of(manifold, impact_velocity(pair.x), impact_velocity(pair.y)).normal * point_rows(at);
        let closing = hitting_rates(gaps_of(index, manifold, at, motions[pair.x].progress, progress_of(pair.y)), rates);
        if is_impact(least_of_four(closing), manifold.normal, pair) && !are_spent(pair) {
            found = as_wrench(Closing(closing, law.restitution, law.friction));
            mark_impact(1u, index, pair);
        }
    }
    set_wrench(index, found[0], found[1], vec3(0.0));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let candidates = candidates_of(item(thread));
    for (var number = candidates.start; number < candidates.end; number += MARK_LANES) {
        @if(BALLS) let candidate = candidate_at(candidates, number, 0u);
        @else let candidate = candidate_at(candidates, number, EDGE_MANIFOLD);
        if candidate.contact != NONE {
            mark(candidate);
        }
    }
}
