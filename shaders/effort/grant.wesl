// For each sorted body with a mass: gives it the effort of its island, as the model's `Effort::meeting` does. A step that
// is halted after this grants the same again.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{cells, parameters, plan, proxies};
import package::buffers::write::{adjacencies, states};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, IN_CROWD, MOST_SUBSTEPS, WORKGROUP};
import package::effort::needs::{level_above, with_granted};
import package::effort::pace::effort_with;
import package::tuning::CROWD;

fn meeting_asks(asked_level: u32, asked_substeps: u32) -> u32 {
    let substeps = min(asked_substeps, parameters.substep_cap);
    let level = min(max(asked_level, level_above(f32(substeps) / f32(MOST_SUBSTEPS))), parameters.level_cap);
    let most = min(parameters.substep_cap >> level, MOST_SUBSTEPS);
    return effort_with(level, clamp((substeps + (1u << level) - 1u) >> level, parameters.substeps, most));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if plan.halted != 0u || sorted_index >= cells[parameters.buckets] {
        return;
    }
    let slot = proxies[sorted_index].slot;
    var effort = 0u;
    if has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        adjacencies[sorted_index].flags = select(0u, IN_CROWD, atomicLoad(&effort_islands[slot].company) >= CROWD);
        let root = root_of(slot);
        effort = meeting_asks(atomicLoad(&effort_islands[root].level), atomicLoad(&effort_islands[root].substeps));
    }
    states[slot].effort = with_granted(states[slot].effort, effort);
}
