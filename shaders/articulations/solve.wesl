// For each mechanism, after a sweep's gather: the velocities that its joints and the gathered impulses give it, exactly.
// It also runs before a step's first sweep. One that nothing touches is solved once a substep, after the last.

import package::articulations::factor::factor;
import package::articulations::passes::{Gains, node_axes, pass_inwards, pass_outwards, pivot_of};
import package::articulations::threads::{mechanism_of, nodes_in};
import package::buffers::read::{factors, iteration, nodes, plan, ranges};
import package::buffers::write::{joint_rows, mechanisms};
import package::common::maths::{has, packed};
import package::common::spatial::{blocks_of, impulse_from, times};
import package::common::threads::Thread;
import package::constants::{JOINT_DRIVEN, MECHANISM_THREADS, NODE_DRIVEN, NODE_LOOSE, NODE_PIVOTS, NODE_REVERSED, NONE};
import package::joints::drives::{code_of, held_rate, impulses_in, is_held, mode_at, next_mode};
import package::joints::joint::{direction_of, locked_bits, mask_of, masked, product};
import package::solver::accumulate::end_sweep;
import package::tuning::{FREE_ROUNDS, MECHANISM_JOINTS, MODE_ROUNDS, SWEEPS};

// Gives the node's joint its impulses, and its coordinates their next modes. True if one of those has changed.
fn load_joint(node: u32, carrier: u32, free: u32, gains: Gains, may_yield: bool) -> bool {
    let joint = nodes[node].joint;
    var whole = mat2x3<f32>();
    if has(free, NODE_PIVOTS) {
        whole[0] = pivot_of(node).linear * gains.carrier[0] + nodes[node].passed[0];
    } else if !has(free, NODE_LOOSE) {
        whole = impulse_from(nodes[node].passed, -nodes[node].arms[1]);
        if carrier != NONE {
            whole += times(blocks_of(factors[node].inertia), gains.carrier);
        }
    }
    let sense = select(1.0, -1.0, has(free, NODE_REVERSED));
    if (free & (NODE_PIVOTS | NODE_DRIVEN)) == NODE_PIVOTS {
        joint_rows[joint].linear = sense * whole[0];
        return false;
    }
    let kind = joint_rows[joint].kind;
    let axes = node_axes(node, free);
    let to_own = transpose(axes);
    whole = to_own * whole;
    let locked = axes * masked(whole, locked_bits(kind)) * sense;
    joint_rows[joint].linear = locked[0];
    joint_rows[joint].angular = locked[1];
    if !has(free, NODE_DRIVEN) {
        return false;
    }

    let gained = to_own * (gains.own - gains.carrier);
    let before = joint_rows[joint].modes;
    var modes = 0u;
    for (var bits = joint_rows[joint].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let rule = joint_rows[joint].rules[coordinate];
        let mode = mode_at(before, coordinate);
        let row = mask_of(1u << direction_of(kind, coordinate));
        let rate = select(dot(nodes[node].rates, vec3<f32>(vec3(coordinate) == vec3(0u, 1u, 2u))) + product(row, gained), held_rate(rule, mode), is_held(rule, mode));
        let impulses = impulses_in(rule, mode, rate, product(row, whole));
        joint_rows[joint].rules[coordinate].impulses = packed(impulses);
        modes |= code_of(next_mode(rule, mode, rate, impulses, may_yield), coordinate);
    }
    joint_rows[joint].modes = modes;
    return modes != before;
}

// Contacts that are only watched give nothing, and one that has given something is gathered for the rest of the step.
fn has_sums(span: vec2<u32>) -> bool {
    var node = span.x;
    while node < span.y && ranges[nodes[node].lineage.place].gathered == 0u {
        node++;
    }
    return node < span.y;
}

@compute @workgroup_size(MECHANISM_THREADS)
fn main(thread: Thread) {
    let index = mechanism_of(thread);
    let span = nodes_in(index);
    let is_last = iteration.sweep == SWEEPS - 1u;
    let is_touched = span.x < span.y && plan.linked_mechanisms.count != 0u && mechanisms[index].touched != 0u;
    if span.x == span.y || !(is_touched || is_last) {
        return;
    }
    var is_stale = iteration.sweep == 0u || !is_touched || mechanisms[index].is_stale != 0u;
    let is_as_solved = !is_stale && !has_sums(span);
    if is_as_solved && !is_last {
        return;
    }
    // Ending a substep cannot be done over, so it waits for the last round.
    let waits = is_last && mechanisms[index].is_driven != 0u;
    let rounds = clamp(MECHANISM_JOINTS / (span.y - span.x), 1u, MODE_ROUNDS);
    for (var round = 0u; round < rounds && (round == 0u || is_stale); round++) {
        if is_stale {
            factor(span, is_touched);
        } else {
            for (var node = select(span.y, span.x, is_as_solved); node > span.x; node--) {
                pass_inwards(node - 1u);
            }
        }
        is_stale = false;
        var gains = Gains();
        for (var node = span.x; node < span.y; node++) {
            let lineage = nodes[node].lineage;
            let free = nodes[node].free;
            gains = pass_outwards(node, lineage, free, gains.body, waits);
            if has(free, NODE_DRIVEN) || (is_last && !has(free, NODE_LOOSE)) {
                is_stale = load_joint(node, lineage.carrier, free, gains, round < FREE_ROUNDS) || is_stale;
            }
            if !waits {
                end_sweep(lineage.place, gains.body[0], gains.body[1]);
            }
        }
    }
    mechanisms[index].is_stale = u32(is_stale);
    for (var node = span.x; node < select(0u, span.y, waits); node++) {
        end_sweep(nodes[node].lineage.place, nodes[node].change[0], nodes[node].change[1]);
    }
}
