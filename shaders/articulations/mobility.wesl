// For each mechanism, at the start of a substep: the mobility that each of its bodies offers to contacts. With `IMPACT`
// that is for the contacts that fire in a round.
//
// The true mobility W of one body is that of the whole mechanism, felt there. With N bodies pushed at once, N W is
// sure not to overshoot, and so is the body's own. Any mean of the two inertias is then safe too.

import package::articulations::factor::factor;
import package::articulations::passes::node_axes;
import package::articulations::threads::{mechanism_of, nodes_in};
import package::buffers::read::{factors, nodes, solver_bodies};
import package::buffers::write::{mechanisms, mobilities, ranges};
import package::common::maths::{axes_of, has, inverse_inertia_of};
import package::common::spatial::{Blocks, added, blocks_of, diagonal, kept_of, less, mobility_at, scaled, times};
import package::common::threads::Thread;
import package::constants::{MECHANISM_THREADS, NODE_LOOSE, NONE};
import package::joints::joint::{ALL_DIRECTIONS, mask_of, product};
import package::tuning::{LEAST_RESPONSE, OWN_MASS_PARTS};

// From its carrier's, which is known by now.
fn true_mobility(node: u32) -> Blocks {
    let free = nodes[node].free;
    let carrier = nodes[node].lineage.carrier;
    let arms = nodes[node].arms;
    var mobility = Blocks();
    if carrier != NONE && !has(free, NODE_LOOSE) {
        mobility = mobility_at(blocks_of(mobilities[carrier].whole), arms[1]);
    }
    let axes = node_axes(node, free);
    for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
        let freedom = factors[node].freedoms[firstLeadingBit(bits)];
        let direction = axes * mask_of(1u << firstLeadingBit(bits));
        let lever = mat2x3(freedom.linear, freedom.angular) * freedom.ease;
        let reaction = times(mobility, lever);
        let half = reaction - direction * (0.5 * (freedom.ease + product(lever, reaction)));
        mobility = less(less(mobility, direction, half), half, direction);
    }
    return mobility_at(mobility, -arms[0]);
}

// With a share of the body's own inertia added, one direction at a time.
fn with_own_inertia(before: Blocks, node: u32, share: f32) -> Blocks {
    let axes = axes_of(nodes[node].rotation);
    let inertias = mat2x3(vec3(nodes[node].mass), nodes[node].moments) * share;
    var mobility = before;
    for (var bit = 1u; bit < select(0u, 64u, share > 0.0); bit *= 2u) {
        let motion = times(mobility, axes * mask_of(bit));
        let inertia = product(mask_of(bit), inertias);
        mobility = less(mobility, motion * (inertia / (1.0 + inertia * max(product(axes * mask_of(bit), motion), 0.0))), motion);
    }
    return mobility;
}

// Whether the mean could be much stiffer than the bodies' own masses, which cost less.
fn is_worth_it(span: vec2<u32>, touched: f32) -> bool {
    var mass = 0.0;
    var lightest = 1e38;
    for (var node = span.x; node < span.y; node++) {
        mass += nodes[node].mass;
        lightest = min(lightest, select(1e38, nodes[node].mass, ranges[nodes[node].lineage.place].degree > 0u));
    }
    return touched <= 2.0 || nodes[span.x].joint != NONE || mass > 1.001 * touched * (touched + OWN_MASS_PARTS) * lightest;
}

fn pushes_on(place: u32) -> u32 {
    @if(IMPACT) return ranges[place].kicks;
    @else return u32(ranges[place].degree > 0u);
}

@compute @workgroup_size(MECHANISM_THREADS)
fn main(thread: Thread) {
    let index = mechanism_of(thread);
    let span = nodes_in(index);
    if span.x == span.y {
        return;
    }
    var pushes = 0u;
    for (var node = span.x; node < span.y; node++) {
        let place = nodes[node].lineage.place;
        pushes += pushes_on(place);
        @if(!IMPACT) {
            ranges[place].has_mobility = 0u;
        }
    }
    let count = f32(pushes);
    @if(IMPACT) {
        mechanisms[index].is_struck = pushes;
    } @else {
        mechanisms[index].touched = pushes;
        mechanisms[index].is_stale = 1u;
    }
    @if(IMPACT) let own_share = 0.0;
    @else let own_share = (count - 1.0) / (count + OWN_MASS_PARTS);
    @if(!IMPACT) if pushes > 0u && !is_worth_it(span, count) {
        return;
    }
    if pushes == 0u {
        return;
    }

    factor(span, true);
    for (var node = span.x; node < span.y; node++) {
        let mobility = true_mobility(node);
        mobilities[node].whole = kept_of(mobility);
        let place = nodes[node].lineage.place;
        if pushes_on(place) > 0u {
            let mass = solver_bodies[place].mass;
            let least = scaled(Blocks(diagonal(vec3(mass.inverse_mass)), mat3x3<f32>(), inverse_inertia_of(mass)), LEAST_RESPONSE);
            let offered = added(with_own_inertia(scaled(mobility, count / (1.0 - own_share)), node, own_share), least);
            @if(IMPACT) {
                mobilities[node].impact = kept_of(offered);
            } @else {
                mobilities[node].lasting = kept_of(offered);
                ranges[place].has_mobility = 1u;
            }
        }
    }
}
