// For each head of the history: adds its contacts' forces to their bodies' loads, in sixteenths of a body's weight on Earth.

import package::buffers::atomics::load_sums;
import package::buffers::read::{bodies, history_heads, history_links, history_loads, parameters};
import package::common::maths::{has, item, magnitude, unpacked};
import package::constants::{STATIC, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::history::recorded_slots;

fn add_load(slot: u32, force: f32) {
    atomicAdd(&load_sums[slot], u32(min(force * bodies[slot].inverse_mass * (16.0 / 9.81), 1e6)));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads {
        return;
    }
    for (var next = history_heads[head]; next != 0u; next = history_links[next - 1u].next) {
        let force = magnitude(unpacked(history_loads[next - 1u]));
        let slots = recorded_slots(head, next - 1u);
        add_load(slots.x, force);
        if !has(bodies[slots.y].flags, STATIC) {
            add_load(slots.y, force);
        }
    }
}
