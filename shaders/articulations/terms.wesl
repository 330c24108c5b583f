// What a link's joint does in each of its directions. With `YIELDING`, whatever could give way is free: limits, motors,
// capped servos, and joints that can break. With `IMPACT` the passive drive is left out: the iterations would count an
// armature's share of the blow again.

import package::articulations::passes::link_axes;
import package::buffers::read::{joint_rows, motions};
import package::buffers::write::links;
import package::common::maths::has;
import package::common::spatial::motion_at;
import package::constants::{
    JOINT_BALL, JOINT_BREAKABLE, JOINT_CARRIES_SECOND, JOINT_DISTANCE, JOINT_DRIVEN, LINK_DRIVEN, LINK_LOOSE,
    LINK_PIVOTS, LINK_REVERSED, LINK_UNBOUND, NONE,
};
import package::effort::pace::pace;
import package::joints::coupling::coupled_push;
import package::joints::drives::{free_terms, has_motor, held_rate, is_held, mode_at};
import package::joints::joint::{ALL_DIRECTIONS, direction_of, is_axial, locked_bits, mask_of, masked, product};
import package::tuning::UNCAPPED;

// A joint, in its own axes. Rates are what is to be added to those of the free velocities.
struct Terms {
    free: u32,
    // In the directions that are not free.
    rates: mat2x3<f32>,
    // In those that are.
    pushes: mat2x3<f32>,
    drags: mat2x3<f32>,
}

fn free_motion(sorted_index: u32, arm: vec3<f32>) -> mat2x3<f32> {
    return motion_at(mat2x3(motions[sorted_index].free_linear, motions[sorted_index].free_angular), arm);
}

fn with_drives(locked: Terms, joint: u32, present: mat2x3<f32>) -> Terms {
    var terms = locked;
    @if(!YIELDING) {
        terms.free |= LINK_UNBOUND;
    }
    let kind = joint_rows[joint].kind;
    terms.drags = mask_of(select(0x10u, 0x03u, kind == JOINT_DISTANCE)) * joint_rows[joint].side_drag;
    @if(IMPACT) let drives = select(JOINT_DRIVEN, 1u, is_axial(kind));
    @else let drives = JOINT_DRIVEN;
    for (var bits = joint_rows[joint].traits & drives; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let drive_row = joint_rows[joint].drive_rows[coordinate];
        let bit = 1u << direction_of(kind, coordinate);
        let row = mask_of(bit);
        @if(YIELDING) {
            terms.free &= ~select(0u, bit, drive_row.least == drive_row.most);
            terms.drags += row * select(0.0, drive_row.drag, drive_row.cap > 0.5 * UNCAPPED * pace.substep);
        } @else {
            let mode = mode_at(joint_rows[joint].modes, coordinate);
            let holds = is_held(drive_row, mode);
            let free = select(free_terms(drive_row, mode), vec2(0.0), holds);
            // Of two drives that hold one coordinate, the first has its way.
            terms.rates += row * select(0.0, held_rate(drive_row, mode) - product(row, present), holds && has(terms.free, bit));
            let is_bound = holds || has_motor(drive_row) || drive_row.cap < 0.5 * UNCAPPED * pace.substep;
            terms.free &= ~(select(0u, bit, holds) | select(0u, LINK_UNBOUND, is_bound));
            terms.pushes += row * free.x;
            terms.drags += row * free.y;
        }
    }
    terms.pushes -= mat2x3(terms.drags[0] * present[0], terms.drags[1] * present[1]);
    return terms;
}

fn terms_of(link: u32, arms: mat2x3<f32>) -> Terms {
    let joint = links[link].joint;
    var is_whole = joint != NONE && joint_rows[joint].first != NONE;
    @if(YIELDING) is_whole = is_whole && !has(joint_rows[joint].traits, JOINT_BREAKABLE);
    if !is_whole {
        return Terms(ALL_DIRECTIONS | LINK_LOOSE, mat2x3<f32>(), mat2x3<f32>(), mat2x3<f32>());
    }
    let traits = joint_rows[joint].traits;
    let kind = joint_rows[joint].kind;
    let is_second = has(traits, JOINT_CARRIES_SECOND);
    let locked = locked_bits(kind);
    var terms = Terms((ALL_DIRECTIONS & ~locked) | select(0u, LINK_REVERSED, is_second), mat2x3<f32>(), mat2x3<f32>(), mat2x3<f32>());
    var present = mat2x3<f32>();
    @if(!YIELDING) {
        let pair = vec2(joint_rows[joint].first, joint_rows[joint].second);
        let sorted_indices = select(pair, pair.yx, is_second);
        let to_own = transpose(link_axes(link, terms.free));
        present = to_own * (free_motion(sorted_indices.x, arms[0]) - free_motion(sorted_indices.y, arms[1]));
        var bias = mat2x3(joint_rows[joint].linear_bias, vec3(0.0));
        if kind != JOINT_BALL {
            bias[1] = joint_rows[joint].angular_bias;
        }
        terms.rates = masked(present + to_own * bias * select(1.0, -1.0, is_second), locked) * -1.0;
    }
    if has(traits, JOINT_DRIVEN) {
        terms = with_drives(terms, joint, present);
        terms.free |= LINK_DRIVEN;
        links[link].rates = vec3(product(mask_of(1u << direction_of(kind, 0u)), present), present[1].x, present[0].x);
    }
    @if(COUPLED) if is_axial(kind) {
        terms.pushes += mask_of(1u << direction_of(kind, 0u)) * coupled_push(joint);
        terms.free |= LINK_DRIVEN;
        links[link].rates.x = product(mask_of(1u << direction_of(kind, 0u)), present);
    }
    let is_idle = product(terms.drags, terms.drags) + product(terms.pushes, terms.pushes) == 0.0;
    // Rounding would leave a little inertia in a joint that holds nothing, such as a slack rope.
    terms.free |= select(0u, LINK_LOOSE, is_idle && (terms.free & ALL_DIRECTIONS) == ALL_DIRECTIONS);
    @if(!YIELDING) {
        terms.free |= select(0u, LINK_PIVOTS, is_idle && (terms.free & ALL_DIRECTIONS) == 0x38u);
    }
    return terms;
}
