// Marks a sleeper's island, so that `rouse.wgsl` wakes all of it in this step.

var<uniform> plan: Plan;
var<storage, read> states: array<State>;
var<storage, read_write> islands: array<Island>;

fn wake(slot: u32) {
    let island = states[slot].island - 1u;
    if atomicLoad(&islands[island].flags) == 0u {
        atomicOr(&islands[island].flags, WOKEN);
    }
}
