// The records of islands.

import package::solver::records::HistoryRecord;

// By slot, and cleared for each step.
struct Island {
    // How many slots below this one its parent is; zero for a root.
    up: atomic<u32>,
    // `WOKEN` to `HELD`, and above them what `is_pile` reads.
    flags: atomic<u32>,
}

// The sleepers' records of history. They outlast a step, but nothing is lost if they do not: a new buffer has none kept.
struct Carried {
    // How many were carried in the last step, and still hold. They are at the front of the history, and end their lists.
    kept: u32,
    records: array<HistoryRecord>,
}
