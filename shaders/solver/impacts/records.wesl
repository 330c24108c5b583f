// The records of impact rounds.

import package::common::records::{AtomicDispatch, Dispatch};
import package::constants::MOST_ITERATIONS;

// What an impact round's marks ask for. All are empty if nothing fires.
struct ImpactRound {
    // The ball contacts and the manifolds that fire.
    fired: array<Dispatch, 2>,
    gathered: Dispatch,
    articulations: Dispatch,
    // The bodies that share their impacts.
    clustered: Dispatch,
}

struct Impacts {
    rounds: array<ImpactRound, MOST_ITERATIONS>,
    // The contacts that fire in the present round, where `fired_at` says.
    fired: array<u32>,
}

struct AtomicImpacts {
    rounds: array<array<AtomicDispatch, 5>, MOST_ITERATIONS>,
    fired: array<u32>,
}

// What an impact round leaves for the next one's marks.
struct NextMarks {
    // Its count is of the bodies that the round has struck.
    marks: Dispatch,
    // Not zero if the marks go through all contacts, and not through those bodies' edges.
    takes_all: u32,
    // In a substep's first: the turns that its other rounds have taken.
    @size(12) turns: u32,
}

struct AtomicNextMarks {
    marks: AtomicDispatch,
    takes_all: atomic<u32>,
    @size(12) turns: u32,
}
