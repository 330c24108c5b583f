// Sets of slots, joined without locks. A set's root is its lowest slot, in whatever order it was joined.

var<uniform> plan: Plan;
var<storage, read> bodies: array<Body>;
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

// Whether the first body is jammed, and the second a slow ball that hardly presses on it.
fn is_spared(slots: vec2<u32>, impulse: f32) -> bool {
    return states[slots.x].rest_time > REST_TIME && states[slots.y].rest_time != 0.0 && has(bodies[slots.y].flags, SPHERE)
        && impulse * bodies[slots.x].inverse_mass <= IDLE_LOAD * length(parameters.gravity) * parameters.substep;
}

// A contact or a joint between an awake dynamic body and one with these flags: they sleep together or not at all.
fn tie(slots: vec2<u32>, second_flags: u32, impulse: f32) {
    if has(second_flags, DYNAMIC) {
        let ready = vec2(is_ready(slots.x), is_ready(slots.y));
        let pair = select(slots.yx, slots, ready.x);
        if all(ready) {
            unite(slots);
        } else if any(ready) && !is_spared(pair, impulse) {
            block(pair.x);
        }
    } else if has(second_flags, DORMANT) {
        if (impulse > 0.0 || is_ready(slots.x)) && !is_spared(slots.yx, impulse) {
            block(slots.x);
            atomicOr(&islands[slots.y].flags, DISTURBED);
        }
    } else if has(second_flags, RESTLESS) {
        block(slots.x);
    }
}
