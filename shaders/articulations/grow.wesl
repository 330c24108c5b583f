// For each set of joined bodies: makes it an articulation, by growing a tree through it from the ground, unless it is
// too large or too wide. The tree depends only on the order of the bodies' and the joints' slots. `PARTS` takes
// the parts of those sets.

import package::articulations::loops::{adopt_loops, is_narrow, list_loops};
import package::articulations::set_anchor::set_anchor;
import package::articulations::sets::{TAKEN, call_for_joint_passes, grounding_in, is_cut, joints_in};
import package::articulations::sort::sort_links;
import package::articulations::threads::articulation_of;
import package::buffers::atomics::counters;
import package::buffers::read::{joint_lists, joint_rows, parameters, plan};
import package::buffers::write::{articulations, links, placements};
import package::common::threads::Thread;
import package::constants::{
    ARTICULATION_PASSES, ARTICULATION_THREADS, JOINT_CLOSED, JOINT_DRIVEN, LINKAGE_PASSES, NONE, PART_PASSES,
};
import package::tuning::{ARTICULATION_JOINTS, ARTICULATION_LOOPS, PART_CUTS};

// The joints that its bodies have to other parts, and its welds.
var<private> cuts: u32;
var<private> welds: u32;

fn put(link: u32, slot: u32, joint: u32) {
    links[link].slot = slot;
    links[link].joint = joint;
    placements[slot].link = link + 1u;
}

// Hangs a link's new neighbours from it, at `start`. Gives the end of those.
fn branch(link: u32, start: u32) -> u32 {
    let slot = links[link].slot;
    var end = start;
    for (var next = placements[slot].joints; next != 0u; ) {
        let edge = joint_lists[next - 1u];
        let other = select(edge.x, edge.y, edge.x == slot);
        let known = placements[other].link;
        welds += u32((joint_rows[next - 1u].traits & JOINT_CLOSED) != 0u && (edge.x == slot || placements[other].joints == 0u));
        if is_cut(edge.xy) {
            cuts++;
        } else if known == 0u && placements[other].joints != 0u {
            put(end, other, next - 1u);
            links[end].lineage.carrier = link;
            end++;
        } else if known > start {
            links[known - 1u].joint = min(links[known - 1u].joint, next - 1u);
        }
        next = select(edge.w, edge.z, edge.x == slot);
    }
    sort_links(start, end);
    for (var child = start; child < select(0u, end, end > start + 1u); child++) {
        placements[links[child].slot].link = child + 1u;
    }
    links[link].lineage.sorted_index = placements[slot].sorted_index;
    links[link].lineage.children = vec2(start, end);
    return end;
}

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let index = articulation_of(thread);
    if plan.halted != 0u || index >= atomicLoad(&counters.joint_sets) || articulations[index].kind != TAKEN {
        return;
    }
    var root = articulations[index].root;
    let joints = joints_in(root);
    let grounding = grounding_in(root, TAKEN);
    articulations[index].count = 0u;
    if parameters.link_capacity == 0u {
        return;
    }
    if joints > ARTICULATION_JOINTS {
        call_for_joint_passes(PART_PASSES);
        return;
    }
    let room = joints + u32(grounding == NONE);
    let start = atomicAdd(&counters.links, room);
    if start + room > parameters.link_capacity {
        return;
    }
    if grounding != NONE {
        let slots = joint_lists[grounding].xy;
        root = select(slots.y, slots.x, placements[slots.x].joints != 0u);
    }
    put(start, root, grounding);
    links[start].lineage.carrier = NONE;
    set_anchor(start, mat2x3<f32>(), vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0));
    var end = start + 1u;
    for (var link = start; link < end; link++) {
        end = branch(link, end);
    }
    let loops = start + room - end;
    // With more welds than a tree has joints, those close loops, and a weldment is the stiffer.
    let is_welded = welds > joints - loops;
    var is_linkage = loops > 0u && !is_welded;
    if is_linkage {
        list_loops(vec2(start, end));
        is_linkage = is_narrow(vec2(start, end), start + room);
    }
    var traits = 0u;
    for (var link = start + u32(grounding == NONE); link < end; link++) {
        traits |= joint_rows[links[link].joint].traits;
    }
    if is_welded || (!is_linkage && loops > ARTICULATION_LOOPS) || cuts > PART_CUTS {
        call_for_joint_passes(PART_PASSES);
        for (var link = start; link < end; link++) {
            placements[links[link].slot].link = 0u;
        }
        return;
    }
    if is_linkage {
        traits |= adopt_loops(vec2(end, start + room));
        articulations[index].couplings = atomicAdd(&counters.couplings, room);
    }
    articulations[index].loops = select(0u, loops, is_linkage);
    articulations[index].has_iterative_joints = select(loops, 0u, is_linkage) + cuts;
    articulations[index].is_driven = traits & JOINT_DRIVEN;
    articulations[index].start = start;
    articulations[index].count = end - start;
    call_for_joint_passes(ARTICULATION_PASSES | select(0u, LINKAGE_PASSES, is_linkage));
}
