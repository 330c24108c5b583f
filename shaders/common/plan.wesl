// Turns the counts into the sizes of the indirect dispatches, or halts the step if something did not fit.
// Runs whenever a list has been filled, and last of all before anything lasting is written. With impacts it runs after the
// substeps too, once what they wrote has been taken back.

import package::buffers::atomics::counters;
import package::buffers::read::{cells, parameters};
import package::buffers::write::plan;
import package::common::records::Plan;
import package::common::threads::dispatch_of;
import package::constants::{ARTICULATION_THREADS, BALL_PASSES, GRANTING, LEVELS, MOST_SHORTLISTED, WORKGROUP};
import package::effort::passes::call_for;
import package::solver::hubs::parts::MOST_HUB_PARTS;
import package::solver::warm_start::history_format::ball_records;
import package::tuning::CROWD;

fn has_effort_fitted() -> bool {
    // The margin covers rounding.
    let may_crush = bitcast<f32>(atomicLoad(&counters.momentum)) * bitcast<f32>(atomicLoad(&counters.frailty)) * parameters.blow_scale > 0.99;
    if may_crush || atomicLoad(&counters.fast) > CROWD {
        call_for(GRANTING);
    }
    var fits = (atomicLoad(&counters.effort_passes) & ~parameters.effort_passes) == 0u;
    for (var level = 0u; level < LEVELS; level++) {
        fits = fits && atomicLoad(&counters.substeps[level]) <= select(0u, parameters.scheduled_substeps, (1u << level) <= parameters.collision_steps);
    }
    return fits;
}

@compute @workgroup_size(1)
fn main() {
    let balls = atomicLoad(&counters.balls);
    let box_pairs = atomicLoad(&counters.box_pairs);
    let mixed_pairs = atomicLoad(&counters.mixed_pairs);
    let by_end = vec2(atomicLoad(&counters.active_manifolds), atomicLoad(&counters.inactive_manifolds));
    let manifolds = by_end.x + by_end.y;
    let hubs = atomicLoad(&counters.hubs);
    let parts = atomicLoad(&counters.hub_parts);
    let general_pairs = atomicLoad(&counters.general_pairs);
    let piece_pairs = atomicLoad(&counters.piece_pairs);
    let reports = atomicLoad(&counters.reports);
    let kept = atomicLoad(&counters.kept);
    let carried = kept + atomicLoad(&counters.carried);
    let is_long = parameters.has_shortlist != 0u && cells[parameters.buckets] > MOST_SHORTLISTED;
    atomicStore(&counters.long_shortlist, u32(is_long));
    atomicOr(&counters.contact_passes, select(0u, BALL_PASSES, balls != 0u));
    let fits = atomicLoad(&counters.crowded) == 0u
        && (atomicLoad(&counters.contact_passes) & ~parameters.contact_passes) == 0u
        && !is_long
        && balls <= parameters.ball_capacity
        && box_pairs + mixed_pairs <= parameters.pair_capacity
        && manifolds <= parameters.manifold_capacity
        && atomicLoad(&counters.edges) <= parameters.edge_capacity
        && general_pairs <= parameters.general_capacity
        && piece_pairs <= parameters.piece_capacity
        && reports <= parameters.report_capacity
        && carried + ball_records() * balls + 2u * manifolds <= parameters.history_capacity
        && (atomicLoad(&counters.links) <= parameters.link_capacity)
        && (atomicLoad(&counters.couplings) <= parameters.coupling_capacity)
        && (atomicLoad(&counters.welded) <= parameters.member_capacity)
        && (atomicLoad(&counters.weldments) <= parameters.weldment_capacity)
        && (atomicLoad(&counters.joint_passes) & ~parameters.joint_passes) == 0u
        && (hubs == 0u || parameters.has_hub_passes != 0u)
        && (parts == 0u || parameters.has_hub_parts != 0u)
        && has_effort_fitted()
        && atomicLoad(&counters.has_unfinished_impacts) == 0u
        && (atomicLoad(&counters.whirling) == 0u || parameters.has_whirl_passes != 0u);
    if plan.halted != 0u || !fits {
        plan = Plan();
        plan.halted = 1u;
        return;
    }
    plan.balls = dispatch_of(balls, WORKGROUP);
    plan.box_pairs = dispatch_of(box_pairs, WORKGROUP);
    plan.mixed_pairs = dispatch_of(mixed_pairs, WORKGROUP);
    plan.manifolds = dispatch_of(manifolds, WORKGROUP);
    plan.active_manifolds = by_end.x;
    // Pairs of boxes make theirs first, and a mixed pair has a ball.
    let wide = select(min(by_end, vec2(box_pairs)), by_end, piece_pairs != 0u);
    plan.active_wide_manifolds = wide.x;
    plan.wide_manifolds = dispatch_of(wide.x + wide.y, WORKGROUP);
    plan.contacts = dispatch_of(balls + manifolds, WORKGROUP);
    plan.hubs = dispatch_of(hubs, 1u);
    plan.hub_parts = dispatch_of(select(0u, parts, parts < MOST_HUB_PARTS), 1u);
    plan.general_pairs = dispatch_of(general_pairs, WORKGROUP);
    plan.piece_pairs = dispatch_of(piece_pairs, WORKGROUP);
    plan.reports = dispatch_of(reports, WORKGROUP);
    plan.carried = dispatch_of(carried, WORKGROUP);
    plan.newly_carried = dispatch_of(carried - kept, WORKGROUP);
    plan.kept = kept;
    plan.articulations = dispatch_of(atomicLoad(&counters.joint_sets), ARTICULATION_THREADS);
    plan.weldments = dispatch_of(atomicLoad(&counters.weldments), WORKGROUP);
    plan.welded = dispatch_of(atomicLoad(&counters.welded), WORKGROUP);
    plan.sorted_count = cells[parameters.buckets];
    plan.members = dispatch_of(plan.contacts.count + plan.sorted_count, WORKGROUP);
    plan.gathered = dispatch_of(select(plan.sorted_count, atomicLoad(&counters.awake), atomicLoad(&counters.asleep) != 0u), WORKGROUP);
    let has_edges = u32(atomicLoad(&counters.edges) != 0u);
    plan.connected_bodies = dispatch_of(has_edges * plan.gathered.count, WORKGROUP);
    plan.connected_articulations = dispatch_of(has_edges * plan.articulations.count, ARTICULATION_THREADS);
}
