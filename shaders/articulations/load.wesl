// Hands a joint the impulse that has been found for it.

import package::articulations::gears::is_probing;
import package::articulations::passes::link_axes;
import package::buffers::read::links;
import package::buffers::write::joint_rows;
import package::common::maths::{has, packed};
import package::constants::{JOINT_DRIVEN, LINK_DRIVEN, LINK_REVERSED};
import package::joints::coupling::{coupled_push, set_probed_rate};
import package::joints::drives::{code_of, free_terms, has_motor, held_rate, impulses_in, is_held, mode_at, next_mode};
import package::joints::joint::{direction_of, has_passive_drive, is_axial, locked_bits, mask_of, masked, product};

// Shares the impulse along a coordinate between its main drive and its passive one. Gives their next modes.
fn load_both(joint: u32, modes: u32, free_rate: f32, whole: f32, may_yield: bool) -> u32 {
    let main = joint_rows[joint].drive_rows[0];
    let passive = joint_rows[joint].drive_rows[1];
    let main_mode = mode_at(modes, 0u);
    let is_overruled = is_held(main, main_mode);
    var mode = mode_at(modes, 1u);
    let is_stuck = !is_overruled && is_held(passive, mode);
    let rate = select(select(free_rate, 0.0, is_stuck), held_rate(main, main_mode), is_overruled);
    mode.spent = select(mode.spent, -sign(rate), is_overruled && has_motor(passive));
    let share = select(dot(free_terms(passive, mode), vec2(1.0, -rate)), whole - dot(free_terms(main, main_mode), vec2(1.0, -rate)), is_stuck);
    let impulses = mat2x3(impulses_in(main, main_mode, rate, whole - share), impulses_in(passive, mode, rate, share));
    joint_rows[joint].drive_rows[0].impulses = packed(impulses[0]);
    joint_rows[joint].drive_rows[1].impulses = packed(impulses[1]);
    let next = select(code_of(next_mode(passive, mode, rate, impulses[1], may_yield), 1u), code_of(mode, 1u), is_overruled);
    return code_of(next_mode(main, main_mode, rate, impulses[0], may_yield), 0u) | next;
}

// Whether a joint whose link is `LINK_UNBOUND` keeps its modes, if that has `gained` so much in its axes.
fn is_within_limits(link: u32, gained: mat2x3<f32>) -> bool {
    let joint = links[link].joint;
    let kind = joint_rows[joint].kind;
    var is_within = true;
    for (var bits = select(joint_rows[joint].traits & JOINT_DRIVEN, 1u, is_axial(kind)); bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let rate = links[link].rates[coordinate] + product(mask_of(1u << direction_of(kind, coordinate)), gained);
        is_within = is_within & (rate >= joint_rows[joint].drive_rows[coordinate].least) & (rate <= joint_rows[joint].drive_rows[coordinate].most);
    }
    return is_within;
}

// `through` is the impulse on the link, and `gained` what it gains against its carrier, both in the joint's axes. It also gives
// the joint's coordinates their next modes. True if one of those has changed.
fn load_joint(link: u32, free: u32, through: mat2x3<f32>, gained: mat2x3<f32>, may_yield: bool) -> bool {
    let joint = links[link].joint;
    let kind = joint_rows[joint].kind;
    let main_row = mask_of(1u << direction_of(kind, 0u));
    var whole = through;
    @if(COUPLED) {
        if is_axial(kind) {
            set_probed_rate(joint, links[link].rates.x + product(main_row, gained));
            whole -= main_row * coupled_push(joint);
        }
        if is_probing() {
            return false;
        }
    }
    let locked = link_axes(link, free) * masked(whole, locked_bits(kind)) * select(1.0, -1.0, has(free, LINK_REVERSED));
    joint_rows[joint].linear = locked[0];
    joint_rows[joint].angular = locked[1];
    if !has(free, LINK_DRIVEN) || !has(joint_rows[joint].traits, JOINT_DRIVEN) {
        return false;
    }

    let before = joint_rows[joint].modes;
    var modes = 0u;
    var bits = joint_rows[joint].traits & JOINT_DRIVEN;
    if has_passive_drive(kind, bits) {
        modes = load_both(joint, before, links[link].rates.x + product(main_row, gained), product(main_row, whole), may_yield);
        bits = 0u;
    }
    for (; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let drive_row = joint_rows[joint].drive_rows[coordinate];
        let mode = mode_at(before, coordinate);
        let row = mask_of(1u << direction_of(kind, coordinate));
        let rate = select(dot(links[link].rates, vec3<f32>(vec3(coordinate) == vec3(0u, 1u, 2u))) + product(row, gained), held_rate(drive_row, mode), is_held(drive_row, mode));
        let impulses = impulses_in(drive_row, mode, rate, product(row, whole));
        joint_rows[joint].drive_rows[coordinate].impulses = packed(impulses);
        modes |= code_of(next_mode(drive_row, mode, rate, impulses, may_yield), coordinate);
    }
    joint_rows[joint].modes = modes;
    return modes != before;
}
