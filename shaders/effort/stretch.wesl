// For each iterative joint, after the substeps: notes how far its load pulls it apart, as a contact's overlap is noted.

import package::buffers::atomics::adjacencies;
import package::buffers::read::{joint_rows, solver_bodies};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::effort::pace::{effort_of_bodies, take_pace};
import package::joints::give::{give_of, span_of};
import package::joints::joint::{is_iterative, own_axes, takes_part};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) || !is_iterative(joint_rows[index].traits) {
        return;
    }
    let rows = joint_rows[index];
    let pair = vec2(rows.first, rows.second);
    take_pace(effort_of_bodies(pair));
    let give = give_of(index, mat2x3(rows.first_arm, rows.second_arm), own_axes(rows.axis, rows.side));
    let span = span_of(index);
    let share = bitcast<u32>(max(give.x / span, give.y)) & 0x7fffffffu;
    let present = bitcast<u32>(rows.side_drag) & 0x7fffffffu;
    let own = select(pair.y, pair.x, solver_bodies[pair.x].mass.inverse_mass > 0.0);
    atomicMax(&adjacencies[own].strain.lasting, share);
    atomicMax(&adjacencies[own].strain.depth, present);
    // Effort that fell whenever the load did would rise again at full stretch, and so pump a net up like a swing.
    atomicMax(&adjacencies[own].strain.explained, max(share, present));
}
