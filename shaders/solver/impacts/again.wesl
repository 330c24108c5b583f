// Once, after a substep's impact rounds: lets all but the first take another turn, and notes whether they need one. With
// `LAST`, the step has no passes for that.

import package::buffers::atomics::{counters, impacts, next_marks};
import package::buffers::read::iteration;
import package::tuning::{ITERATIONS, MOST_IMPACT_TURNS};

@compute @workgroup_size(1)
fn main() {
    let last = iteration.index;
    let first = last + 1u - ITERATIONS;
    next_marks[first].turns++;
    let turns = next_marks[first].turns;
    if atomicLoad(&next_marks[last].marks.count) != 0u && turns < MOST_IMPACT_TURNS {
        atomicMax(&counters.impact_turns, turns + 1u);
        @if(LAST) atomicStore(&counters.has_unfinished_impacts, 1u);
    }
    atomicStore(&next_marks[first].marks.count, atomicLoad(&next_marks[last].marks.count));
    atomicStore(&next_marks[first].takes_all, atomicLoad(&next_marks[last].takes_all));
    for (var axis = 0u; axis < 3u; axis++) {
        atomicStore(&next_marks[first].marks.workgroups[axis], atomicLoad(&next_marks[last].marks.workgroups[axis]));
    }
    for (var round = first + 1u; round <= last; round++) {
        atomicStore(&next_marks[round].takes_all, 0u);
        atomicStore(&next_marks[round].marks.count, 0u);
        atomicStore(&next_marks[round].marks.workgroups[0], 0u);
        for (var list = 0u; list < 5u; list++) {
            atomicStore(&impacts.rounds[round][list].count, 0u);
            atomicStore(&impacts.rounds[round][list].workgroups[0], 0u);
        }
    }
}
