// For each articulation, at the start of a substep: the mobility that each of its bodies shows to contacts. With
// `IMPACT` that is for the contacts that fire in a round.

import package::articulations::factor::factor;
import package::articulations::passes::link_axes;
import package::articulations::records::Drives;
import package::articulations::show::show;
import package::articulations::threads::{articulation_of, nodes_in};
import package::buffers::read::{factors, iteration, joint_rows, links};
import package::buffers::write::{adjacencies, articulations, mobilities};
import package::common::maths::{greatest, has};
import package::common::spatial::{Blocks, blocks_of, kept_of, less, mobility_at, times};
import package::common::threads::Thread;
import package::constants::{ARTICULATION_THREADS, HAS_MOBILITY, LINK_LOOSE, NONE, SQUEEZED};
import package::effort::pace::pace;
import package::joints::joint::{ALL_DIRECTIONS, is_sliding, mask_of, product};
import package::solver::rescale::list::list_squeezed;
import package::tuning::{HUB_DEGREE, OWN_MASS_PARTS};

// From its carrier's, which is known by now.
fn true_mobility(link: u32) -> Blocks {
    let free = links[link].free;
    let carrier = links[link].lineage.carrier;
    let arms = links[link].arms;
    var mobility = Blocks();
    if carrier != NONE && !has(free, LINK_LOOSE) {
        mobility = mobility_at(blocks_of(mobilities[carrier].whole), arms[1]);
    }
    let axes = link_axes(link, free);
    for (var bits = free & ALL_DIRECTIONS; bits != 0u; bits ^= 1u << firstLeadingBit(bits)) {
        let freedom = factors[link].freedoms[firstLeadingBit(bits)];
        let direction = axes * mask_of(1u << firstLeadingBit(bits));
        let lever = mat2x3(freedom.linear, freedom.angular) * freedom.ease;
        let reaction = times(mobility, lever);
        let half = reaction - direction * (0.5 * (freedom.ease + product(lever, reaction)));
        mobility = less(less(mobility, direction, half), half, direction);
    }
    return mobility_at(mobility, -arms[0]);
}

// Whether the mean could be much stiffer than the bodies' own masses, which cost less.
fn is_worth_it(span: vec2<u32>, touched: f32) -> bool {
    var mass = 0.0;
    var lightest = 1e38;
    for (var link = span.x; link < span.y; link++) {
        mass += links[link].mass;
        lightest = min(lightest, select(1e38, links[link].mass, adjacencies[links[link].lineage.sorted_index].degree > 0u));
    }
    return touched <= 1.0 || links[span.x].joint != NONE || mass > 1.001 * touched * (touched + OWN_MASS_PARTS) * lightest;
}

// A hub stays out of every cluster, as its edges are too many for one thread.
fn squeeze_links(span: vec2<u32>) {
    for (var link = span.x; link < span.y; link++) {
        let sorted_index = links[link].lineage.sorted_index;
        if adjacencies[sorted_index].degree <= HUB_DEGREE {
            adjacencies[sorted_index].flags |= SQUEEZED;
            list_squeezed(sorted_index);
        }
    }
}

// A torque counts as a force at the link's radius of gyration.
fn note_drives(span: vec2<u32>, is_driven: bool) {
    var thrust = 0.0;
    var is_slack = true;
    for (var link = span.x; link < select(0u, span.y, is_driven); link++) {
        let joint = links[link].joint;
        if joint != NONE && has(joint_rows[joint].traits, 1u) {
            let lever = select(sqrt(greatest(links[link].moments) / links[link].mass), 1.0, is_sliding(joint_rows[joint].kind));
            thrust = max(thrust, joint_rows[joint].drive_rows[0].strength / (lever * pace.substep));
            is_slack = is_slack && thrust == 0.0 && joint_rows[joint].drive_rows[0].drag == 0.0 && joint_rows[joint].drive_rows[0].push == 0.0;
        }
    }
    for (var link = span.x; link < span.y; link++) {
        mobilities[link].drives = Drives(thrust, span.x + 1u, u32(is_slack));
    }
}

fn pushes_on(sorted_index: u32) -> u32 {
    @if(IMPACT) return adjacencies[sorted_index].kicks;
    @else return u32(adjacencies[sorted_index].degree > 0u);
}

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let index = articulation_of(thread);
    let span = nodes_in(index);
    if span.x == span.y {
        return;
    }
    var pushes = 0u;
    var flags = 0u;
    for (var link = span.x; link < span.y; link++) {
        let sorted_index = links[link].lineage.sorted_index;
        pushes += pushes_on(sorted_index);
        @if(!IMPACT) {
            flags |= adjacencies[sorted_index].flags;
            adjacencies[sorted_index].flags &= ~HAS_MOBILITY;
        }
    }
    @if(IMPACT) {
        articulations[index].is_struck = pushes;
    } @else {
        articulations[index].touched = pushes;
        articulations[index].is_stale = 1u;
    }
    @if(!IMPACT) if has(flags, SQUEEZED) {
        squeeze_links(span);
    }
    @if(!IMPACT) if pushes > 0u && iteration.index == 0u {
        note_drives(span, articulations[index].is_driven != 0u);
    }
    // Near a singular pose, an iterative joint would meet a mobility that the next substep no longer has.
    @if(!IMPACT) if pushes > 0u && (articulations[index].has_iterative_joints != 0u || !is_worth_it(span, f32(pushes))) {
        return;
    }
    if pushes == 0u {
        return;
    }

    factor(span, true);
    for (var link = span.x; link < span.y; link++) {
        let mobility = true_mobility(link);
        mobilities[link].whole = kept_of(mobility);
        let sorted_index = links[link].lineage.sorted_index;
        if pushes_on(sorted_index) > 0u {
            show(link, sorted_index, mobility, pushes);
        }
    }
}
