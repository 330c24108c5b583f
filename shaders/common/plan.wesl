// Turns the counts into the sizes of the indirect dispatches, or halts the step if something did not fit.
// Runs whenever a list has been filled, and last of all before anything lasting is written.

import package::buffers::atomics::{chunks, counters};
import package::buffers::read::{cells, parameters};
import package::buffers::write::plan;
import package::common::records::Plan;
import package::constants::{CHUNK, FIRST_PART_SHIFT, MECHANISM_THREADS, NONE, ROW_WORKGROUPS, WORKGROUP, ZONES};
import package::narrowphase::chunks::first_chunk_of_manifolds;
import package::narrowphase::quarters::{do_boxes_lead, quarter_bounds, quarter_counts};

fn dispatch_of(count: u32, items_in_a_workgroup: u32) -> vec4<u32> {
    let workgroups = (count + items_in_a_workgroup - 1u) / items_in_a_workgroup;
    return vec4(min(workgroups, ROW_WORKGROUPS), (workgroups + ROW_WORKGROUPS - 1u) / ROW_WORKGROUPS, 1u, count);
}

fn find_holes(counts: vec4<u32>) {
    let bounds = quarter_bounds();
    var before = 0u;
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let end = bounds[0][quarter] + counts[quarter];
        let chunk_end = min((end / CHUNK + 1u) * CHUNK, bounds[1][quarter]);
        let distant = atomicLoad(&chunks[first_chunk_of_manifolds() + end / CHUNK]) >> 16u;
        before += counts[quarter];
        // A full quarter's end lies in the next one's chunk, but its holes have no length.
        plan.inner_holes[0][quarter] = before - distant;
        plan.inner_holes[1][quarter] = chunk_end - end;
        plan.outer_holes[0][quarter] = before;
        plan.outer_holes[1][quarter] = bounds[1][quarter] - chunk_end;
    }
}

@compute @workgroup_size(1)
fn main() {
    let balls = atomicLoad(&counters.balls);
    let box_pairs = atomicLoad(&counters.box_pairs);
    let mixed_pairs = atomicLoad(&counters.mixed_pairs);
    let in_quarters = quarter_counts();
    let manifolds = dot(in_quarters, vec4(1u)) + atomicLoad(&counters.left_over);
    atomicStore(&counters.manifolds, manifolds);
    let hubs = atomicLoad(&counters.hubs);
    let general_pairs = atomicLoad(&counters.general_pairs);
    let piece_pairs = atomicLoad(&counters.piece_pairs);
    let reports = atomicLoad(&counters.reports);
    let carried = atomicLoad(&counters.carried);
    let joint_passes = atomicLoad(&counters.has_mechanisms) + 2u * atomicLoad(&counters.has_swept_joints);
    let fits = atomicLoad(&counters.crowded) == 0u
        && balls <= parameters.ball_capacity
        && box_pairs + mixed_pairs <= parameters.pair_capacity
        && manifolds <= parameters.manifold_capacity
        && atomicLoad(&counters.links) <= parameters.link_capacity
        && general_pairs <= parameters.general_capacity
        && piece_pairs <= parameters.piece_capacity
        && reports <= parameters.report_capacity
        && carried + parameters.ball_records * balls + 2u * manifolds <= parameters.history_capacity
        && (atomicLoad(&counters.nodes) <= parameters.node_capacity)
        && (joint_passes & ~parameters.joint_passes) == 0u
        && (hubs == 0u || parameters.has_hub_passes != 0u)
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
    // Pairs of boxes make theirs first, and a mixed pair has a ball.
    let wide = select(min(manifolds, (box_pairs + CHUNK - 1u) / CHUNK * CHUNK), manifolds, piece_pairs != 0u || !do_boxes_lead(box_pairs, mixed_pairs));
    plan.wide_manifolds = dispatch_of(wide, WORKGROUP);
    plan.contacts = dispatch_of(balls + manifolds, WORKGROUP);
    plan.hubs = dispatch_of(hubs, 1u);
    let parts = atomicLoad(&counters.hub_parts);
    plan.hub_parts = dispatch_of(select(0u, parts, parameters.has_hub_parts != 0u && parts <= NONE >> FIRST_PART_SHIFT), 1u);
    plan.general_pairs = dispatch_of(general_pairs, WORKGROUP);
    plan.piece_pairs = dispatch_of(piece_pairs, WORKGROUP);
    plan.reports = dispatch_of(reports, WORKGROUP);
    plan.carried = dispatch_of(carried, WORKGROUP);
    plan.mechanisms = dispatch_of(atomicLoad(&counters.joint_sets), MECHANISM_THREADS);
    var start = 0u;
    for (var zone = 0u; zone < select(0u, ZONES, balls > 0u); zone++) {
        plan.zones[zone / 4u][zone % 4u] = start;
        start += atomicLoad(&counters.zones[zone]);
    }
    find_holes(in_quarters);
    plan.places = cells[parameters.buckets];
    plan.gathered = dispatch_of(select(plan.places, atomicLoad(&counters.listed), atomicLoad(&counters.asleep) != 0u), WORKGROUP);
    let has_links = atomicLoad(&counters.links) != 0u;
    plan.linked_places = select(dispatch_of(0u, 1u), plan.gathered, has_links);
    plan.linked_mechanisms = select(dispatch_of(0u, 1u), plan.mechanisms, has_links);
}
