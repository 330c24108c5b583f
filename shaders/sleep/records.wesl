// The records of islands.

// By slot, and cleared for each step.
struct Island {
    // How many slots below this one its parent is; zero for a root.
    up: atomic<u32>,
    // `WOKEN` to `HELD`, and above them what `is_pile` reads.
    flags: atomic<u32>,
}
