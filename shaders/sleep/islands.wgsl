// Sets of slots, joined without locks. A set's root is its lowest slot, in whatever order it was joined.

var<uniform> plan: Plan;
var<storage, read_write> states: array<State>;
var<storage, read_write> islands: array<Island>;

fn is_ready(slot: u32) -> bool {
    return states[slot].rest_time >= REST_TIME;
}

fn root_of(slot: u32) -> u32 {
    var at = slot;
    for (var up = atomicLoad(&islands[at].up); up != 0u; up = atomicLoad(&islands[at].up)) {
        let further = atomicLoad(&islands[at - up].up);
        if further != 0u {
            atomicMax(&islands[at].up, up + further);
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
        let earlier = atomicMax(&islands[high].up, high - low);
        pair = vec2(low, select(high - earlier, low, earlier == 0u));
    }
}

fn block(slot: u32) {
    atomicOr(&islands[slot].flags, BLOCKED);
}

// A contact or a joint between an awake dynamic body and one with these flags: they sleep together or not at all.
fn tie(slots: vec2<u32>, second_flags: u32, is_loaded: bool) {
    if has(second_flags, DYNAMIC) {
        let ready = vec2(is_ready(slots.x), is_ready(slots.y));
        let pair = select(slots.yx, slots, ready.x);
        if all(ready) {
            unite(slots);
        } else if any(ready) && (is_loaded || states[pair.y].rest_time >= 0.0) {
            // A ball that spins on the spot may do so for ever, and keeps up only those that it presses on.
            block(pair.x);
        }
    } else if has(second_flags, DORMANT) {
        if is_loaded || is_ready(slots.x) {
            block(slots.x);
            states[slots.y].status = AWAKE;
            states[slots.y].rest_time = 0.0;
        }
    } else if has(second_flags, RESTLESS) {
        block(slots.x);
    }
}
