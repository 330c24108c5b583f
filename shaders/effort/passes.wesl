// Tells the host which of the passes for effort a step calls for. One that lacks any is halted.

import package::buffers::atomics::counters;

// `passes` is `GRANTING`, or one of those that follow it.
fn call_for(passes: u32) {
    if (atomicLoad(&counters.effort_passes) & passes) != passes {
        atomicOr(&counters.effort_passes, passes);
    }
}
