// The two passes that solve a factored mechanism: for what its contacts give it, and unless `YIELDING` for what its
// joints ask too.

import package::articulations::records::{Freedom, Lineage};
import package::buffers::read::ranges;
import package::buffers::write::{factors, nodes};
import package::common::maths::has;
import package::common::spatial::{Blocks, blocks_of, impulse_from, kept_of, motion_at};
import package::common::wrenches::gathered_of;
import package::constants::{NODE_LOOSE, NODE_PIVOTS, NODE_REVERSED, NONE};
import package::joints::joint::{ALL_DIRECTIONS, mask_of, own_axes, product};

// The joint's own axes, reversed if need be so that they measure this node's motion against its carrier's.
fn node_axes(node: u32, free: u32) -> mat3x3<f32> {
    return own_axes(nodes[node].axis, nodes[node].side) * select(1.0, -1.0, has(free, NODE_REVERSED));
}

// What is left of an inertia behind a joint that holds a point and nothing else.
struct Pivot {
    linear: mat3x3<f32>,
    // The mixed block times the next, which is the inverse of the angular block.
    coupling: mat3x3<f32>,
    inverse_angular: mat3x3<f32>,
}

fn pivot_of(node: u32) -> Pivot {
    let blocks = blocks_of(factors[node].inertia);
    return Pivot(blocks.linear, blocks.mixed, blocks.angular);
}

fn set_pivot(node: u32, pivot: Pivot) {
    factors[node].inertia = kept_of(Blocks(pivot.linear, pivot.coupling, pivot.inverse_angular));
}

// The impulse that a node and all that hangs from it would take through its joint to keep their free velocities, about
// its anchor.
fn lacking_in(node: u32, lineage: Lineage, arm: vec3<f32>) -> mat2x3<f32> {
    var lacking = mat2x3<f32>();
    @if(YIELDING) let has_sums = ranges[lineage.place].kicks != 0u;
    @else let has_sums = ranges[lineage.place].gathered != 0u;
    if has_sums {
        lacking -= gathered_of(node);
    }
    for (var child = lineage.children.x; child < lineage.children.y; child++) {
        lacking += nodes[child].passed;
    }
    return impulse_from(lacking, -arm);
}

// What is still lacking once the joint has given way in one direction.
fn through_freedom(node: u32, number: u32, freedom: Freedom, direction: mat2x3<f32>, lacking: mat2x3<f32>) -> mat2x3<f32> {
    let gain = (freedom.push - product(direction, lacking)) * freedom.ease;
    factors[node].gains[number] = gain;
    return lacking + mat2x3(freedom.linear, freedom.angular) * gain;
}

fn pass_on(node: u32, free: u32, lacking: mat2x3<f32>, carrier_arm: vec3<f32>) {
    nodes[node].passed = impulse_from(lacking, carrier_arm) * f32(!has(free, NODE_LOOSE));
}

fn pass_pivot(node: u32, pivot: Pivot, lacking: mat2x3<f32>, carrier_arm: vec3<f32>) {
    nodes[node].spin = -(pivot.inverse_angular * lacking[1]);
    pass_on(node, 0u, mat2x3(lacking[0] - pivot.coupling * lacking[1], vec3(0.0)), carrier_arm);
}

fn pass_inwards(node: u32) {
    let arms = nodes[node].arms;
    var lacking = lacking_in(node, nodes[node].lineage, arms[0]);
    let free = nodes[node].free;
    @if(!YIELDING) {
        lacking += nodes[node].offset_impulse;
        if has(free, NODE_PIVOTS) {
            pass_pivot(node, pivot_of(node), lacking, arms[1]);
            return;
        }
    }
    let axes = node_axes(node, free);
    for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits &= bits - 1u) {
        let number = firstTrailingBit(bits);
        lacking = through_freedom(node, number, factors[node].freedoms[number], axes * mask_of(1u << number), lacking);
    }
    pass_on(node, free, lacking, arms[1]);
}

// What a node and its carrier gain, beyond their free velocities.
struct Gains {
    // At the joint's anchor.
    carrier: mat2x3<f32>,
    own: mat2x3<f32>,
    // At its centre of mass.
    body: mat2x3<f32>,
}

// `last` is the change of the node before it. It keeps its own for any but the next that hang from it, or if that `is_kept`.
fn pass_outwards(node: u32, lineage: Lineage, free: u32, last: mat2x3<f32>, is_kept: bool) -> Gains {
    let arms = nodes[node].arms;
    var carried = mat2x3<f32>();
    if lineage.carrier != NONE && !has(free, NODE_LOOSE) {
        carried = last;
        if lineage.carrier != node - 1u {
            carried = nodes[lineage.carrier].change;
        }
        carried = motion_at(carried, arms[1]);
    }
    var change = carried;
    if has(free, NODE_PIVOTS) {
        change = mat2x3(carried[0] + nodes[node].offset[0], nodes[node].spin - carried[0] * pivot_of(node).coupling);
    } else {
        let axes = node_axes(node, free);
        for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
            let number = firstLeadingBit(bits);
            let freedom = factors[node].freedoms[number];
            change += axes * mask_of(1u << number) * (factors[node].gains[number] - product(mat2x3(freedom.linear, freedom.angular), change) * freedom.ease);
        }
        @if(!YIELDING) {
            change += nodes[node].offset;
        }
    }
    let body = motion_at(change, -arms[0]);
    if is_kept || max(lineage.children.x, node + 2u) < lineage.children.y {
        nodes[node].change = body;
    }
    return Gains(carried, change, body);
}
