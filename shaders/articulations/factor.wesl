// Factors an articulation's equations in linear time, by Featherstone's articulated inertias.
//
// From the tips inwards, each body takes on what hangs from it, and its joint's free directions are eliminated one by
// one. `terms.wesl` says what `YIELDING` does.

import package::articulations::passes::{
    Pivot, lacking_in, link_axes, pass_on, pass_pivot, pivot_of, set_pivot, through_freedom,
};
import package::articulations::records::Freedom;
import package::articulations::terms::terms_of;
import package::buffers::write::{factors, links};
import package::common::maths::{axes_of, greatest, has, locks_of};
import package::common::spatial::{
    Blocks, added, blocks_of, diagonal, half_of, inertia_from, inverse_of, kept_of, less, times, whole_of,
};
import package::constants::{LINK_LOOSE, LINK_PIVOTS, NONE};
import package::joints::joint::{ALL_DIRECTIONS, mask_of, product};
import package::tuning::LOCKED_INERTIA;

fn own_inertia(link: u32) -> Blocks {
    let axes = axes_of(links[link].rotation);
    let moments = links[link].moments;
    let locks = diagonal(vec3<f32>(locks_of(links[link].flags)) * (LOCKED_INERTIA * greatest(moments)));
    let turning = mat3x3(axes[0] * moments.x, axes[1] * moments.y, axes[2] * moments.z) * transpose(axes) + locks;
    return Blocks(diagonal(vec3(links[link].mass)), mat3x3<f32>(), turning);
}

// What is felt through a link's joint, about its anchor.
fn felt_inertia(link: u32, free: u32) -> Blocks {
    if has(free, LINK_PIVOTS) {
        return Blocks(pivot_of(link).linear, mat3x3<f32>(), mat3x3<f32>());
    }
    return blocks_of(factors[link].inertia);
}

// Unless `YIELDING`, it also makes the link's inward pass, while all that this needs is at hand. It gives what is felt
// through the joint. `next` is that of the link after it, which in a chain hangs from it.
fn factor_link(link: u32, next: Blocks, is_touched: bool) -> Blocks {
    let lineage = links[link].lineage;
    let arms = links[link].arms;
    let terms = terms_of(link, arms);
    let axes = link_axes(link, terms.free);
    var inertia = inertia_from(own_inertia(link), -arms[0]);
    for (var child = lineage.children.x; child < lineage.children.y; child++) {
        let free = links[child].free;
        if !has(free, LINK_LOOSE) {
            var felt = next;
            if child != link + 1u {
                felt = felt_inertia(child, free);
            }
            inertia = added(inertia, inertia_from(felt, links[child].arms[1] - arms[0]));
        }
    }
    links[link].free = terms.free;
    var lacking = mat2x3<f32>();
    @if(!YIELDING) {
        let offset_impulse = times(inertia, axes * terms.rates);
        links[link].offset = axes * terms.rates;
        if is_touched {
            links[link].offset_impulse = offset_impulse;
        }
        lacking = lacking_in(link, lineage, arms[0]) + offset_impulse;
    }

    // No inertia is less than rounding could make it.
    let kept = kept_of(inertia);
    let floors = 1e-6 * vec2(greatest(kept.linear[0]), greatest(kept.angular[0]));
    @if(!YIELDING) if has(terms.free, LINK_PIVOTS) {
        let inverse = whole_of(half_of(inverse_of(inertia.angular, floors.y)));
        let pivot = Pivot(inertia.linear - inertia.mixed * inverse * transpose(inertia.mixed), inertia.mixed * inverse, inverse);
        set_pivot(link, pivot);
        pass_pivot(link, pivot, lacking, arms[1]);
        return Blocks(whole_of(half_of(pivot.linear)), mat3x3<f32>(), mat3x3<f32>());
    }
    for (var bits = terms.free & ALL_DIRECTIONS; bits != 0u; bits &= bits - 1u) {
        let number = firstTrailingBit(bits);
        let row = mask_of(1u << number);
        let momentum = times(inertia, axes * row);
        let ease = 1.0 / (max(product(axes * row, momentum), select(floors.y, floors.x, number < 3u)) + product(row, terms.drags));
        let freedom = Freedom(momentum[0], ease, momentum[1], product(row, terms.pushes));
        factors[link].freedoms[number] = freedom;
        inertia = less(inertia, momentum * ease, momentum);
        @if(!YIELDING) {
            lacking = through_freedom(link, number, freedom, axes * row, lacking);
        }
    }
    @if(YIELDING) let is_read = lineage.carrier != NONE && lineage.carrier != link - 1u;
    @else let is_read = lineage.carrier != NONE;
    if is_read && !has(terms.free, LINK_LOOSE) {
        factors[link].inertia = kept_of(inertia);
    }
    @if(!YIELDING) pass_on(link, terms.free, lacking, arms[1]);
    return inertia;
}

// Only an articulation that `is_touched` can make another inward pass with these factors.
fn factor(span: vec2<u32>, is_touched: bool) {
    var next = Blocks();
    for (var link = span.y; link > span.x; link--) {
        next = factor_link(link - 1u, next, is_touched);
    }
}
