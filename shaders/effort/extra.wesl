// The lists of what has more substeps than the least, which the extra substeps run over.
//
// That of the bodies rides in their adjacencies, and that of the manifolds among the wrenches, as the kernels that read
// them have no binding to spare.

import package::buffers::read::{extra_substeps, parameters, wrenches};
import package::constants::NONE;
import package::effort::pace::substep_number;

// An index as a float that no driver would flush to zero.
const AS_FLOAT = 1u << 30u;

// The length of a list in this substep; zero in one that all have.
fn extra_balls_now() -> u32 {
    return extra_substeps[substep_number()].balls.count;
}

fn extra_manifolds_now() -> u32 {
    return extra_substeps[substep_number()].manifolds.count;
}

fn extra_bodies_now() -> u32 {
    return extra_substeps[substep_number()].bodies.count;
}

fn extra_manifold(rank: u32) -> u32 {
    return bitcast<u32>(wrenches[parameters.extra_manifolds + rank].x) ^ AS_FLOAT;
}

// A thread's number in a substep that all have, and otherwise one that is past every list.
fn number_among_all(number: u32) -> u32 {
    return select(NONE, number, substep_number() < parameters.substeps);
}
