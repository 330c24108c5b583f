// The lists of what has more substeps than the least, which the extra substeps run over.
//
// That of the bodies rides in their adjacencies, and that of the manifolds among the wrenches, as the kernels that read
// them have no binding to spare.

import package::buffers::read::{extra_substeps, parameters, wrenches};
import package::constants::NONE;
import package::effort::pace::substep_number;
import package::effort::records::ExtraSubstep;

// An index as a float that no driver would flush to zero.
const AS_FLOAT = 1u << 30u;

// With `FOR_ALL` a kernel is spared the lists, which would cost a ball contact's iteration a fifth more.
fn extra_now() -> ExtraSubstep {
    @if(FOR_ALL) return ExtraSubstep();
    @else return extra_substeps[substep_number()];
}

// The length of a list in this substep; zero in one that all have.
fn extra_balls_now() -> u32 {
    return extra_now().balls.count;
}

fn extra_manifolds_now() -> u32 {
    return extra_now().manifolds.count;
}

fn extra_bodies_now() -> u32 {
    return extra_now().bodies.count;
}

fn extra_manifold(rank: u32) -> u32 {
    return bitcast<u32>(wrenches[parameters.extra_manifolds + rank].x) ^ AS_FLOAT;
}

// A thread's number in a substep that all have, and otherwise one that is past every list.
fn number_among_all(number: u32) -> u32 {
    @if(FOR_ALL) return number;
    @else return select(NONE, number, substep_number() < parameters.substeps);
}
