// The contacts that a thread looks at in an impact round. A substep's `FIRST` takes them all. In a later one,
// a contact can fire only if the round before has struck one of its bodies: the others did not fire then, and still
// have no impulse.

import package::buffers::atomics::adjacencies;
import package::buffers::read::{edges, iteration, next_marks, plan};
import package::common::manifolds::manifold_index;
import package::common::maths::has;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, MARK_LANES, NONE};
import package::solver::graph::edges::{contact_of, is_joint};

// Every `MARK_LANES`th from `start` up to `end`.
struct Candidates {
    start: u32,
    end: u32,
    // They are edges, and not the contacts' own numbers.
    are_edges: bool,
}

struct Candidate {
    // `NONE` if there is none.
    contact: u32,
    // It was found among the edges of its first body, or of its second.
    is_from: vec2<bool>,
}

fn candidates_of(thread: u32) -> Candidates {
    var found = Candidates(thread, thread + 1u, false);
    @if(!FIRST) {
        let struck = next_marks[iteration.index - 1u];
        found.are_edges = struck.takes_all == 0u;
        found.end = select(found.end, 0u, found.are_edges);
        if thread / MARK_LANES < select(0u, struck.marks.count, found.are_edges) {
            let sorted_index = adjacencies[thread / MARK_LANES].lists.struck;
            found.start = adjacencies[sorted_index].start + thread % MARK_LANES;
            found.end = adjacencies[sorted_index].start + atomicLoad(&adjacencies[sorted_index].degree);
        }
    }
    return found;
}

// `kind` is 0 for ball contacts, and `EDGE_MANIFOLD` for manifolds.
fn candidate_at(candidates: Candidates, number: u32, kind: u32) -> Candidate {
    @if(!FIRST) if candidates.are_edges {
        let edge = edges[number];
        let is_second = has(edge, EDGE_SECOND);
        return Candidate(select(NONE, contact_of(edge), (edge & EDGE_MANIFOLD) == kind && !is_joint(edge)), vec2(!is_second, is_second));
    }
    return Candidate(select(manifold_index(number), select(NONE, number, number < plan.balls.count), kind == 0u), vec2(false));
}

fn was_struck(sorted_index: u32) -> bool {
    let rank = adjacencies[sorted_index].struck_rank;
    return rank < next_marks[iteration.index - 1u].marks.count && adjacencies[rank].lists.struck == sorted_index;
}

// Whether it is for this thread to look at. Of two struck bodies, the first has the contact.
fn is_taken(candidate: Candidate, pair: vec2<u32>) -> bool {
    @if(!FIRST) {
        if candidate.is_from.x {
            return true;
        }
        return select(candidate.is_from.y || was_struck(pair.y), !candidate.is_from.y, was_struck(pair.x));
    } @else {
        return true;
    }
}
