// For each mechanism, at the start of a substep: the mobility that each of its bodies offers to contacts. With `IMPACT`
// that is for the contacts that fire in a round.
//
// The true mobility W of one body is that of the whole mechanism, felt there. With N bodies pushed at once, N W is
// sure not to overshoot, and so is the body's own. Any mean of the two inertias is then safe too.

import package::buffers::read::ranges;
import package::buffers::write::{factors, mechanisms, mobilities, nodes};
import package::common::maths::{axes_of, has, inverse_inertia_of};
import package::common::texels::{spot_of, texel_of};
import package::constants::{MECHANISM_THREADS, NODE_LOOSE, NONE};
import package::dialects::portable::Thread;
import package::joints::blocks::{Blocks, added, blocks_of, diagonal, kept_of, less, mobility_at, scaled, times};
import package::joints::joint::{mask_of, product};
import package::mechanisms::factor::factor;
import package::mechanisms::layout::{arms_of, lineage_of, node_axes};
import package::mechanisms::threads::{mechanism_of, nodes_in};
import package::solver::mass::mass_at;
import package::solver::set_body::set_swept_mass;
import package::tuning::{LEAST_RESPONSE, OWN_MASS_PARTS};

fn set_mobility_texel(record: u32, part: u32, value: vec3<f32>, last: f32) {
    let spot = spot_of(record, 6u);
    textureStore(mobilities, texel_of(spot, part), spot.layer, bitcast<vec4<u32>>(vec4(value, last)));
}

// As `mobility_of` reads it.
fn set_mobility(record: u32, mobility: Blocks) {
    let kept = kept_of(mobility);
    set_mobility_texel(record, 0u, kept.linear[0], kept.mixed[2].x);
    set_mobility_texel(record, 1u, kept.linear[1], kept.mixed[2].y);
    set_mobility_texel(record, 2u, kept.angular[0], kept.mixed[2].z);
    set_mobility_texel(record, 3u, kept.angular[1], 0.0);
    set_mobility_texel(record, 4u, kept.mixed[0], 0.0);
    set_mobility_texel(record, 5u, kept.mixed[1], 0.0);
}

// From its carrier's, which is known by now.
fn true_mobility(node: u32) -> Blocks {
    let free = nodes[node].free;
    let carrier = lineage_of(node).carrier;
    let arms = arms_of(node);
    var mobility = Blocks();
    if carrier != NONE && !has(free, NODE_LOOSE) {
        mobility = mobility_at(blocks_of(factors[carrier].inertia), arms[1]);
    }
    let axes = node_axes(node, free);
    for (var bits = free & 0x3fu; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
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
        lightest = min(lightest, select(1e38, nodes[node].mass, ranges[lineage_of(node).place].count > 0u));
    }
    return touched <= 2.0 || nodes[span.x].joint != NONE || mass > 1.001 * touched * (touched + OWN_MASS_PARTS) * lightest;
}

fn pushes_on(place: u32) -> u32 {
    @if(IMPACT) return ranges[place].tally;
    @else return u32(ranges[place].count > 0u);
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
        pushes += pushes_on(lineage_of(node).place);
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
        factors[node].inertia = kept_of(mobility);
        let place = lineage_of(node).place;
        if pushes_on(place) > 0u {
            let mass = mass_at(place);
            let least = scaled(Blocks(diagonal(vec3(mass.inverse_mass)), mat3x3<f32>(), inverse_inertia_of(mass)), LEAST_RESPONSE);
            let offered = added(with_own_inertia(scaled(mobility, count / (1.0 - own_share)), node, own_share), least);
            @if(IMPACT) set_mobility(2u * node + 1u, offered);
            @if(!IMPACT) set_mobility(2u * node, offered);
            @if(!IMPACT) set_swept_mass(place, mass, f32(node + 1u));
        }
    }
}
