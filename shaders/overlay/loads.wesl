// For each slot: adds the forces of its contacts to both bodies' loads, in sixteenths of each body's weight on Earth.

import package::buffers::atomics::load_sums;
import package::buffers::read::{bodies, history_heads, history_links, history_loads, parameters};
import package::common::maths::{has, item, magnitude, unpacked};
import package::constants::{STATIC, WORKGROUP};

fn add_load(slot: u32, force: f32) {
    atomicAdd(&load_sums[slot], u32(min(force * bodies[slot].inverse_mass * (16.0 / 9.81), 1e6)));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        let force = magnitude(unpacked(history_loads[next - 1u]));
        add_load(slot, force);
        if !has(bodies[history_links[next - 1u].key / 2u].flags, STATIC) {
            add_load(history_links[next - 1u].key / 2u, force);
        }
    }
}
