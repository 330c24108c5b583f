// For each head of the history: adds its contacts' forces to their bodies' loads, in sixteenths of a body's weight on
// Earth.

import package::buffers::atomics::load_sums;
import package::buffers::read::{bodies, history, history_heads, parameters};
import package::common::maths::{has, magnitude, unpacked};
import package::common::threads::{Thread, item};
import package::constants::{STATIC, WORKGROUP};
import package::solver::warm_start::history::recorded_slots;
import package::solver::warm_start::history_format::next_in;

fn add_load(slot: u32, force: f32) {
    atomicAdd(&load_sums[slot], u32(min(force * bodies[slot].inverse_mass * (16.0 / 9.81), 1e6)));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads {
        return;
    }
    for (var next = history_heads[head]; next != 0u; next = next_in(history[next - 1u])) {
        let force = magnitude(unpacked(history[next - 1u].load));
        let slots = recorded_slots(head, next - 1u);
        add_load(slots.x, force);
        if !has(bodies[slots.y].flags, STATIC) {
            add_load(slots.y, force);
        }
    }
}
