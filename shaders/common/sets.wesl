// Sets of slots, joined without locks. A set's root is its lowest slot, in whatever order it was joined. Each record's
// `up` is how many slots below it its parent is, and zero for a root.
//
// They are the solver's clusters with `CLUSTERS`, the islands of effort with `EFFORT`, and otherwise those of sleep.

import package::buffers::atomics::{clusters, effort_islands, islands};

fn up_from(slot: u32) -> u32 {
    @if(CLUSTERS) return atomicLoad(&clusters[slot].up);
    @elif(EFFORT) return atomicLoad(&effort_islands[slot].up);
    @else return atomicLoad(&islands[slot].up);
}

// Gives what it was.
fn raise(slot: u32, up: u32) -> u32 {
    @if(CLUSTERS) return atomicMax(&clusters[slot].up, up);
    @elif(EFFORT) return atomicMax(&effort_islands[slot].up, up);
    @else return atomicMax(&islands[slot].up, up);
}

fn root_of(slot: u32) -> u32 {
    var at = slot;
    for (var up = up_from(at); up != 0u; up = up_from(at)) {
        let further = up_from(at - up);
        if further != 0u {
            raise(at, up + further);
        }
        at -= up + further;
    }
    return at;
}

fn unite(slots: vec2<u32>) {
    var pair = slots;
    loop {
        pair = vec2(root_of(pair.x), root_of(pair.y));
        let low = min(pair.x, pair.y);
        let high = max(pair.x, pair.y);
        if low == high {
            break;
        }
        // If another thread gave `high` a parent first, that parent is joined instead.
        let earlier = raise(high, high - low);
        pair = vec2(low, select(high - earlier, low, earlier == 0u));
    }
}
