// Counts an impact or a nudge for a body, if that can move.

var<storage, read_write> ranges: array<AtomicRange>;

fn tally(place: u32) {
    if atomicLoad(&ranges[place].count) != NONE {
        atomicAdd(&ranges[place].tally, 1u);
    }
}
