// For each set of joined bodies: makes it a mechanism, by growing a tree through it from the ground, unless it is too
// large or has too many loops. The tree depends only on the order of the bodies' and the joints' slots.

import package::articulations::set_anchor::set_anchor;
import package::articulations::sets::{grounding_of, joints_in};
import package::articulations::threads::mechanism_of;
import package::buffers::atomics::counters;
import package::buffers::read::{joint_links, joint_rows, parameters, plan};
import package::buffers::write::{mechanisms, nodes, placements};
import package::common::threads::Thread;
import package::constants::{JOINT_DRIVEN, MECHANISM_THREADS, NONE};
import package::tuning::{MECHANISM_JOINTS, MECHANISM_LOOPS};

fn put(node: u32, slot: u32, joint: u32) {
    nodes[node].slot = slot;
    nodes[node].joint = joint;
    placements[slot].node = node + 1u;
}

// By Shell's method, highest slot first, as a body's list of joints nearly is.
fn sort_nodes(start: u32, end: u32) {
    for (var gap = (end - start + 1u) / 3u; gap > 0u; gap = (gap + 1u) / 3u) {
        for (var next = start + gap; next < end; next++) {
            let own = vec2(nodes[next].slot, nodes[next].joint);
            var at = next;
            for (; at >= start + gap && nodes[at - gap].slot < own.x; at -= gap) {
                put(at, nodes[at - gap].slot, nodes[at - gap].joint);
            }
            put(at, own.x, own.y);
        }
    }
}

// Hangs a node's new neighbours from it, at `start`. Gives the end of those.
fn branch(node: u32, start: u32) -> u32 {
    let slot = nodes[node].slot;
    var end = start;
    for (var next = placements[slot].joints; next != 0u; ) {
        let link = joint_links[next - 1u];
        let other = select(link.x, link.y, link.x == slot);
        let known = placements[other].node;
        if known == 0u && placements[other].joints != 0u {
            put(end, other, next - 1u);
            nodes[end].lineage.carrier = node;
            end++;
        } else if known > start {
            nodes[known - 1u].joint = min(nodes[known - 1u].joint, next - 1u);
        }
        next = select(link.w, link.z, link.x == slot);
    }
    sort_nodes(start, end);
    nodes[node].lineage.place = placements[slot].place;
    nodes[node].lineage.children = vec2(start, end);
    return end;
}

@compute @workgroup_size(MECHANISM_THREADS)
fn main(thread: Thread) {
    let index = mechanism_of(thread);
    if plan.halted != 0u || index >= atomicLoad(&counters.joint_sets) {
        return;
    }
    var root = mechanisms[index].root;
    let joints = joints_in(root);
    let grounding = grounding_of(root);
    mechanisms[index].count = 0u;
    if joints > MECHANISM_JOINTS || parameters.node_capacity == 0u {
        return;
    }
    let room = joints + u32(grounding == NONE);
    let start = atomicAdd(&counters.nodes, room);
    if start + room > parameters.node_capacity {
        return;
    }
    if grounding != NONE {
        let slots = joint_links[grounding].xy;
        root = select(slots.y, slots.x, placements[slots.x].joints != 0u);
    }
    put(start, root, grounding);
    nodes[start].lineage.carrier = NONE;
    set_anchor(start, mat2x3<f32>(), vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0));
    var end = start + 1u;
    for (var node = start; node < end; node++) {
        end = branch(node, end);
    }
    if start + room - end > MECHANISM_LOOPS {
        for (var node = start; node < end; node++) {
            placements[nodes[node].slot].node = 0u;
        }
        return;
    }
    var traits = 0u;
    for (var node = start + u32(grounding == NONE); node < end; node++) {
        traits |= joint_rows[nodes[node].joint].traits;
    }
    mechanisms[index].is_driven = traits & JOINT_DRIVEN;
    mechanisms[index].start = start;
    mechanisms[index].count = end - start;
    atomicStore(&counters.has_mechanisms, 1u);
}
