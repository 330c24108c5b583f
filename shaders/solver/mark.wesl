// What the two kernels share that mark the contacts which fire in an impact round.

import package::buffers::atomics::impacts;
import package::buffers::read::{iteration, parameters, plan};
import package::common::records::Dispatch;
import package::common::threads::dispatch_of;
import package::constants::WORKGROUP;
import package::solver::impact::fired_at;
import package::solver::tally::count_kick;

// The rate at each point whose gap would close within the substep, and zero at the others.
fn hitting_rates(gaps: vec4<f32>, rates: vec4<f32>) -> vec4<f32> {
    return select(vec4(0.0), rates, max(gaps, vec4(0.0)) + parameters.substep * rates < vec4(0.0));
}

// `list` counts the dispatches of an `ImpactRound`.
fn ask_for(list: u32, dispatch: Dispatch) {
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&impacts.rounds[iteration.index][list].workgroups[axis], dispatch.workgroups[axis]);
    }
}

// `kind` is as for `fired_at`.
fn mark_impact(kind: u32, contact: u32, pair: vec2<u32>) {
    count_kick(pair.x);
    count_kick(pair.y);
    let rank = atomicAdd(&impacts.rounds[iteration.index][kind].count, 1u);
    impacts.fired[fired_at(kind, rank)] = contact;
    if rank % WORKGROUP == 0u {
        ask_for(kind, dispatch_of(rank + 1u, WORKGROUP));
    }
    if rank == 0u {
        ask_for(2u, plan.gathered);
        ask_for(3u, plan.mechanisms);
    }
}
