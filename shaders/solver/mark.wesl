// What the two kernels share that mark the contacts which fire in an impact round.

import package::buffers::atomics::impact_rounds;
import package::buffers::read::{iteration, parameters, plan};
import package::buffers::write::link_keys;
import package::constants::{ROW_WORKGROUPS, WORKGROUP};
import package::solver::impact::fired_at;
import package::solver::tally::tally;

// The rate at each point whose gap would close within the substep, and zero at the others.
fn hitting_rates(gaps: vec4<f32>, rates: vec4<f32>) -> vec4<f32> {
    return select(vec4(0.0), rates, max(gaps, vec4(0.0)) + parameters.substep * rates < vec4(0.0));
}

fn ask_for(dispatch: u32, workgroups: vec3<u32>) {
    atomicMax(&impact_rounds[iteration.index][dispatch][0], workgroups.x);
    atomicMax(&impact_rounds[iteration.index][dispatch][1], workgroups.y);
    atomicMax(&impact_rounds[iteration.index][dispatch][2], workgroups.z);
}

// `kind` is as for `fired_at`.
fn mark_impact(kind: u32, contact: u32, pair: vec2<u32>) {
    tally(pair.x);
    tally(pair.y);
    let rank = atomicAdd(&impact_rounds[iteration.index][kind][3], 1u);
    link_keys[fired_at(kind, rank)] = contact;
    if rank % WORKGROUP == 0u {
        ask_for(kind, vec3(min(rank / WORKGROUP + 1u, ROW_WORKGROUPS), rank / WORKGROUP / ROW_WORKGROUPS + 1u, 1u));
    }
    if rank == 0u {
        ask_for(2u, plan.gathered.xyz);
        ask_for(3u, plan.mechanisms.xyz);
    }
}
