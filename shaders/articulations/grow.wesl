// For each set of joined bodies: makes it an articulation, by growing a tree through it from the ground, unless it is
// too large or has too many loops. The tree depends only on the order of the bodies' and the joints' slots.

import package::articulations::set_anchor::set_anchor;
import package::articulations::sets::{grounding_of, joints_in};
import package::articulations::threads::articulation_of;
import package::buffers::atomics::counters;
import package::buffers::read::{joint_lists, joint_rows, parameters, plan};
import package::buffers::write::{articulations, links, placements};
import package::common::threads::Thread;
import package::constants::{ARTICULATION_THREADS, JOINT_DRIVEN, NONE};
import package::tuning::{ARTICULATION_JOINTS, ARTICULATION_LOOPS};

fn put(link: u32, slot: u32, joint: u32) {
    links[link].slot = slot;
    links[link].joint = joint;
    placements[slot].link = link + 1u;
}

// By Shell's method, highest slot first, as a body's list of joints nearly is.
fn sort_links(start: u32, end: u32) {
    for (var gap = (end - start + 1u) / 3u; gap > 0u; gap = (gap + 1u) / 3u) {
        for (var next = start + gap; next < end; next++) {
            let own = vec2(links[next].slot, links[next].joint);
            var at = next;
            for (; at >= start + gap && links[at - gap].slot < own.x; at -= gap) {
                put(at, links[at - gap].slot, links[at - gap].joint);
            }
            put(at, own.x, own.y);
        }
    }
}

// Hangs a link's new neighbours from it, at `start`. Gives the end of those.
fn branch(link: u32, start: u32) -> u32 {
    let slot = links[link].slot;
    var end = start;
    for (var next = placements[slot].joints; next != 0u; ) {
        let edge = joint_lists[next - 1u];
        let other = select(edge.x, edge.y, edge.x == slot);
        let known = placements[other].link;
        if known == 0u && placements[other].joints != 0u {
            put(end, other, next - 1u);
            links[end].lineage.carrier = link;
            end++;
        } else if known > start {
            links[known - 1u].joint = min(links[known - 1u].joint, next - 1u);
        }
        next = select(edge.w, edge.z, edge.x == slot);
    }
    sort_links(start, end);
    links[link].lineage.sorted_index = placements[slot].sorted_index;
    links[link].lineage.children = vec2(start, end);
    return end;
}

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let index = articulation_of(thread);
    if plan.halted != 0u || index >= atomicLoad(&counters.joint_sets) {
        return;
    }
    var root = articulations[index].root;
    let joints = joints_in(root);
    let grounding = grounding_of(root);
    articulations[index].count = 0u;
    if joints > ARTICULATION_JOINTS || parameters.link_capacity == 0u {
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
    if start + room - end > ARTICULATION_LOOPS {
        for (var link = start; link < end; link++) {
            placements[links[link].slot].link = 0u;
        }
        return;
    }
    var traits = 0u;
    for (var link = start + u32(grounding == NONE); link < end; link++) {
        traits |= joint_rows[links[link].joint].traits;
    }
    articulations[index].is_driven = traits & JOINT_DRIVEN;
    articulations[index].start = start;
    articulations[index].count = end - start;
    atomicStore(&counters.has_articulations, 1u);
}
