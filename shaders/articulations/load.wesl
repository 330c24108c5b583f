// Hands a joint the impulse that has been found for it.

import package::articulations::passes::link_axes;
import package::buffers::read::links;
import package::buffers::write::joint_rows;
import package::common::maths::{has, packed};
import package::constants::{JOINT_DRIVEN, LINK_DRIVEN, LINK_REVERSED};
import package::joints::drives::{code_of, held_rate, impulses_in, is_held, mode_at, next_mode};
import package::joints::joint::{direction_of, locked_bits, mask_of, masked, product};

// `whole` is the impulse on the link, and `gained` what it gains against its carrier, both in the joint's axes. It also gives
// the joint's coordinates their next modes. True if one of those has changed.
fn load_joint(link: u32, free: u32, whole: mat2x3<f32>, gained: mat2x3<f32>, may_yield: bool) -> bool {
    let joint = links[link].joint;
    let kind = joint_rows[joint].kind;
    let locked = link_axes(link, free) * masked(whole, locked_bits(kind)) * select(1.0, -1.0, has(free, LINK_REVERSED));
    joint_rows[joint].linear = locked[0];
    joint_rows[joint].angular = locked[1];
    if !has(free, LINK_DRIVEN) {
        return false;
    }

    let before = joint_rows[joint].modes;
    var modes = 0u;
    for (var bits = joint_rows[joint].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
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
