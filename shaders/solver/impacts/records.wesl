// The records of impact rounds.

import package::common::records::{AtomicDispatch, Dispatch};
import package::constants::MOST_ITERATIONS;

// What an impact round's marks ask for. All are empty if nothing fires.
struct ImpactRound {
    // The ball contacts and the manifolds that fire.
    fired: array<Dispatch, 2>,
    gathered: Dispatch,
    articulations: Dispatch,
}

struct Impacts {
    rounds: array<ImpactRound, MOST_ITERATIONS>,
    // The contacts that fire in the present round, where `fired_at` says.
    fired: array<u32>,
}

struct AtomicImpacts {
    rounds: array<array<AtomicDispatch, 4>, MOST_ITERATIONS>,
    fired: array<u32>,
}

// What an impact round leaves for the next one's marks.
struct NextMarks {
    // Its count is of the bodies that the round has struck.
    marks: Dispatch,
    // Not zero if the marks go through all contacts, and not through those bodies' edges.
    @size(16) takes_all: u32,
}

struct AtomicNextMarks {
    marks: AtomicDispatch,
    @size(16) takes_all: atomic<u32>,
}
