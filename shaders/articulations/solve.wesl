// For each articulation, after an iteration's gather: the velocities that its joints and the gathered impulses give it,
// exactly. It also runs before a step's first iteration. One that nothing touches is solved once a substep, after the
// last. With `SCALED` it takes only those whose contacts have just been rescaled. `LINKAGES` takes those with loops.
// With `COUPLED`, each round begins with the probes of `gears.wesl`.

import package::articulations::factor::factor;
import package::articulations::gears::{gear_count, list_gears, set_probe, take_probe};
import package::articulations::linkage::{factor_linkage, linkage_of, solve_linkage};
import package::articulations::load::{is_within_limits, load_joint};
import package::articulations::passes::{Gains, link_axes, pass_inwards, pass_outwards, pivot_of};
import package::articulations::threads::{articulation_of, nodes_in};
import package::buffers::read::{factors, iteration, links, plan};
import package::buffers::write::{adjacencies, articulations, joint_rows};
import package::common::maths::has;
import package::common::spatial::{blocks_of, impulse_from, times};
import package::common::threads::Thread;
import package::constants::{ARTICULATION_THREADS, LINK_DRIVEN, LINK_LOOSE, LINK_PIVOTS, LINK_REVERSED, LINK_UNBOUND, NONE};
import package::solver::accumulate::end_iteration;
import package::tuning::{ARTICULATION_JOINTS, FREE_ROUNDS, ITERATIONS, MODE_ROUNDS};

@if(LINKAGES) const TAKES_LOOPS = true;
@else const TAKES_LOOPS = false;

// As `load_joint`, from the tree's passes.
fn load_branch(link: u32, carrier: u32, free: u32, gains: Gains, may_yield: bool) -> bool {
    var whole = mat2x3<f32>();
    if has(free, LINK_PIVOTS) {
        whole[0] = pivot_of(link).linear * gains.carrier[0] + links[link].passed[0];
    } else if !has(free, LINK_LOOSE) {
        whole = impulse_from(links[link].passed, -links[link].arms[1]);
        if carrier != NONE {
            whole += times(blocks_of(factors[link].inertia), gains.carrier);
        }
    }
    if (free & (LINK_PIVOTS | LINK_DRIVEN)) == LINK_PIVOTS {
        joint_rows[links[link].joint].linear = select(1.0, -1.0, has(free, LINK_REVERSED)) * whole[0];
        return false;
    }
    let to_own = transpose(link_axes(link, free));
    return load_joint(link, free, to_own * whole, to_own * (gains.own - gains.carrier), may_yield);
}

// Contacts that are only watched give nothing, and one that has given something is gathered for the rest of the step.
fn has_sums(span: vec2<u32>) -> bool {
    var link = span.x;
    while link < span.y && adjacencies[links[link].lineage.sorted_index].gathered == 0u {
        link++;
    }
    return link < span.y;
}

fn take_kicks(span: vec2<u32>) -> bool {
    var kicks = 0u;
    for (var link = span.x; link < span.y; link++) {
        kicks += adjacencies[links[link].lineage.sorted_index].kicks;
        adjacencies[links[link].lineage.sorted_index].kicks = 0u;
    }
    return kicks > 0u;
}

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let index = articulation_of(thread);
    let span = nodes_in(index);
    let is_last = iteration.in_substep == ITERATIONS - 1u;
    let is_touched = span.x < span.y && plan.connected_articulations.count != 0u && articulations[index].touched != 0u;
    if span.x == span.y || !(is_touched || is_last) || (articulations[index].loops != 0u) != TAKES_LOOPS {
        return;
    }
    @if(SCALED) if !take_kicks(span) {
        return;
    }
    var is_stale = iteration.in_substep == 0u || !is_touched || articulations[index].is_stale != 0u;
    let is_as_solved = !is_stale && !has_sums(span);
    if is_as_solved && !is_last {
        return;
    }
    @if(COUPLED) list_gears(span, span.y + articulations[index].loops);
    @if(COUPLED) let probes = select(0u, gear_count + 1u, gear_count > 0u);
    @else let probes = 0u;
    is_stale = is_stale || probes > 0u;
    // Ending a substep cannot be done over, so it waits for the last round.
    let waits = TAKES_LOOPS || probes > 0u || (is_last && articulations[index].is_driven != 0u);
    @if(LINKAGES) let rounds = clamp(ARTICULATION_JOINTS / 2u / (span.y - span.x + articulations[index].loops) / (probes + 1u), 1u, MODE_ROUNDS);
    @else let rounds = clamp(ARTICULATION_JOINTS / (span.y - span.x) / (probes + 1u), 1u, MODE_ROUNDS);
    @if(LINKAGES) for (var round = 0u; round < rounds && (round == 0u || is_stale); round++) {
        @if(COUPLED) set_probe();
        if is_stale {
            factor_linkage(linkage_of(index));
        }
        is_stale = solve_linkage(linkage_of(index), round < FREE_ROUNDS);
        @if(COUPLED) if take_probe() {
            is_stale = true;
            round--;
        }
    }
    @if(!LINKAGES) for (var round = 0u; round < rounds && (round == 0u || is_stale); round++) {
        @if(COUPLED) set_probe();
        if is_stale {
            factor(span, is_touched);
        } else {
            for (var link = select(span.y, span.x, is_as_solved); link > span.x; link--) {
                pass_inwards(link - 1u);
            }
        }
        is_stale = false;
        var gains = Gains();
        for (var link = span.x; link < span.y; link++) {
            let lineage = links[link].lineage;
            let free = links[link].free;
            gains = pass_outwards(link, lineage, free, gains.body, waits);
            var is_loaded = has(free, LINK_DRIVEN) || (is_last && !has(free, LINK_LOOSE));
            // Within a substep, a joint's impulses serve only to choose its modes.
            if has(free, LINK_UNBOUND) && !is_last && probes == 0u {
                is_loaded = !is_within_limits(link, transpose(link_axes(link, free)) * (gains.own - gains.carrier));
            }
            if is_loaded {
                is_stale = load_branch(link, lineage.carrier, free, gains, round < FREE_ROUNDS) || is_stale;
            }
            // Between two iterations, only its edges ask for a body's velocities.
            if !waits && (iteration.in_substep % (ITERATIONS - 1u) == 0u || adjacencies[lineage.sorted_index].degree != 0u) {
                end_iteration(lineage.sorted_index, gains.body[0], gains.body[1]);
            }
        }
        @if(COUPLED) if take_probe() {
            is_stale = true;
            round--;
        }
    }
    articulations[index].is_stale = u32(is_stale);
    for (var link = span.x; link < select(0u, span.y, waits); link++) {
        end_iteration(links[link].lineage.sorted_index, links[link].change[0], links[link].change[1]);
    }
}
