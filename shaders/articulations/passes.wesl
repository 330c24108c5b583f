// The two passes that solve a factored articulation: for what its contacts give it, and unless `YIELDING` for what its
// joints ask too.

import package::articulations::records::{Freedom, Lineage};
import package::buffers::read::adjacencies;
import package::buffers::write::{factors, links};
import package::common::maths::has;
import package::common::spatial::{Blocks, blocks_of, impulse_from, kept_of, motion_at};
import package::common::wrenches::gathered_of;
import package::constants::{LINK_LOOSE, LINK_PIVOTS, LINK_REVERSED, NONE, SQUEEZED};
import package::joints::joint::{ALL_DIRECTIONS, mask_of, own_axes, product};

// The joint's own axes, reversed if need be so that they measure this link's motion against its carrier's.
fn link_axes(link: u32, free: u32) -> mat3x3<f32> {
    return own_axes(links[link].axis, links[link].side) * select(1.0, -1.0, has(free, LINK_REVERSED));
}

// What is left of an inertia behind a joint that holds a point and nothing else.
struct Pivot {
    linear: mat3x3<f32>,
    // The mixed block times the next, which is the inverse of the angular block.
    coupling: mat3x3<f32>,
    inverse_angular: mat3x3<f32>,
}

fn pivot_of(link: u32) -> Pivot {
    let blocks = blocks_of(factors[link].inertia);
    return Pivot(blocks.linear, blocks.mixed, blocks.angular);
}

fn set_pivot(link: u32, pivot: Pivot) {
    factors[link].inertia = kept_of(Blocks(pivot.linear, pivot.coupling, pivot.inverse_angular));
}

// The impulse that a link and all that hangs from it would take through its joint to keep their free velocities, about
// its anchor.
fn lacking_in(link: u32, lineage: Lineage, arm: vec3<f32>) -> mat2x3<f32> {
    var lacking = mat2x3<f32>();
    @if(CLUSTERS && !IMPACT) let has_sums = has(adjacencies[lineage.sorted_index].flags, SQUEEZED);
    @elif(YIELDING) let has_sums = adjacencies[lineage.sorted_index].kicks != 0u;
    @else let has_sums = adjacencies[lineage.sorted_index].gathered != 0u;
    if has_sums {
        lacking -= gathered_of(link);
    }
    for (var child = lineage.children.x; child < lineage.children.y; child++) {
        lacking += links[child].passed;
    }
    return impulse_from(lacking, -arm);
}

// What is still lacking once the joint has given way in one direction.
fn through_freedom(link: u32, number: u32, freedom: Freedom, direction: mat2x3<f32>, lacking: mat2x3<f32>) -> mat2x3<f32> {
    let gain = (freedom.push - product(direction, lacking)) * freedom.ease;
    factors[link].gains[number] = gain;
    return lacking + mat2x3(freedom.linear, freedom.angular) * gain;
}

fn pass_on(link: u32, free: u32, lacking: mat2x3<f32>, carrier_arm: vec3<f32>) {
    links[link].passed = impulse_from(lacking, carrier_arm) * f32(!has(free, LINK_LOOSE));
}

fn pass_pivot(link: u32, pivot: Pivot, lacking: mat2x3<f32>, carrier_arm: vec3<f32>) {
    links[link].spin = -(pivot.inverse_angular * lacking[1]);
    pass_on(link, 0u, mat2x3(lacking[0] - pivot.coupling * lacking[1], vec3(0.0)), carrier_arm);
}

fn pass_inwards(link: u32) {
    let arms = links[link].arms;
    var lacking = lacking_in(link, links[link].lineage, arms[0]);
    let free = links[link].free;
    @if(!YIELDING) {
        lacking += links[link].offset_impulse;
        if has(free, LINK_PIVOTS) {
            pass_pivot(link, pivot_of(link), lacking, arms[1]);
            return;
        }
    }
    let axes = link_axes(link, free);
    for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits &= bits - 1u) {
        let number = firstTrailingBit(bits);
        lacking = through_freedom(link, number, factors[link].freedoms[number], axes * mask_of(1u << number), lacking);
    }
    pass_on(link, free, lacking, arms[1]);
}

// What a link and its carrier gain, beyond their free velocities.
struct Gains {
    // At the joint's anchor.
    carrier: mat2x3<f32>,
    own: mat2x3<f32>,
    // At its centre of mass.
    body: mat2x3<f32>,
}

// `last` is the change of the link before it. It keeps its own for any but the next that hang from it, or if that `is_kept`.
fn pass_outwards(link: u32, lineage: Lineage, free: u32, last: mat2x3<f32>, is_kept: bool) -> Gains {
    let arms = links[link].arms;
    var carried = mat2x3<f32>();
    if lineage.carrier != NONE && !has(free, LINK_LOOSE) {
        carried = last;
        if lineage.carrier != link - 1u {
            carried = links[lineage.carrier].change;
        }
        carried = motion_at(carried, arms[1]);
    }
    var change = carried;
    if has(free, LINK_PIVOTS) {
        change = mat2x3(carried[0] + links[link].offset[0], links[link].spin - carried[0] * pivot_of(link).coupling);
    } else {
        let axes = link_axes(link, free);
        for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
            let number = firstLeadingBit(bits);
            let freedom = factors[link].freedoms[number];
            change += axes * mask_of(1u << number) * (factors[link].gains[number] - product(mat2x3(freedom.linear, freedom.angular), change) * freedom.ease);
        }
        @if(!YIELDING) {
            change += links[link].offset;
        }
    }
    let body = motion_at(change, -arms[0]);
    if is_kept || max(lineage.children.x, link + 2u) < lineage.children.y {
        links[link].change = body;
    }
    return Gains(carried, change, body);
}
