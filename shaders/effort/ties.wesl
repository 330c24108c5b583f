// Ties two bodies that may act on each other in the step.

import package::buffers::atomics::effort_islands;
import package::buffers::read::states;
import package::common::maths::has;
import package::common::sets::unite;
import package::constants::{DYNAMIC, SLEEPING, STATIC};
import package::effort::needs::own_level;

fn tie_for_effort(slots: vec2<u32>, flags: vec2<u32>) {
    let has_mass = (flags & vec2(DYNAMIC | SLEEPING)) != vec2(0u);
    if all(has_mass) {
        unite(slots);
        return;
    }
    // A machine whose motion needs collision steps gives them to what it meets, and joins no islands.
    let ordered = select(slots.yx, slots, has_mass.x);
    if !has(flags.x | flags.y, STATIC) {
        atomicMax(&effort_islands[ordered.x].level, own_level(states[ordered.y]));
    }
}
