// What the kernels of the narrow phase share: the two bodies of a pair, and how they will move against each other.

var<uniform> plan: Plan;
var<storage, read> entries: array<Entry>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> ranges: array<AtomicRange>;

struct Approach {
    // The first body is dynamic, and if both are, it is the smaller, or else the one in the lower slot.
    places: vec2<u32>,
    slots: vec2<u32>,
    first: Solid,
    second: Solid,
    // From the second body's centre to the first's.
    between: vec3<f32>,
    // The length that tolerances are fractions of.
    size: f32,
    // The first body's drift in the step less the second's.
    drift: vec3<f32>,
    // The gap that the two could close in any direction, and their travel beyond that.
    margin: f32,
    along: vec3<f32>,
    friction: f32,
}

fn approach_of(pair: vec2<u32>) -> Approach {
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    let one = bodies[slots.x];
    let other = bodies[slots.y];
    let sizes = select(vec2(NO_POINT), vec2(least(one.half_extents), least(other.half_extents)), vec2(has(one.flags, DYNAMIC), has(other.flags, DYNAMIC)));
    let swap = sizes.y < sizes.x || (sizes.y == sizes.x && slots.y < slots.x);

    // Everything from here on is worked out in that order, so that it cannot depend on which body found the other.
    var approach: Approach;
    approach.places = select(pair, pair.yx, swap);
    approach.slots = select(slots, slots.yx, swap);
    var first = one;
    var second = other;
    if swap {
        first = other;
        second = one;
    }
    let first_state = states[approach.slots.x];
    let second_state = states[approach.slots.y];
    let first_travel = travel_of(first, first_state);
    let second_travel = travel_of(second, second_state);
    approach.first = Solid(first.half_extents, first.flags);
    approach.second = Solid(second.half_extents, second.flags);
    approach.between = between(first_state, second_state);
    approach.size = min(sizes.x, sizes.y);
    approach.drift = (first_state.linear - second_state.linear) * parameters.time_step;
    approach.margin = SKIN * approach.size + first_travel.around + first_travel.turning + second_travel.around + second_travel.turning;
    if has(second.flags, PLANE) && !has(second.flags, STATIC) {
        // A plane has no outer radius: how far its turning reaches depends on where it is touched.
        let radius = length(approach.between) + length(first.half_extents);
        approach.margin += length(states[approach.slots.y].angular) * parameters.time_step * radius;
    }
    approach.along = first_travel.along - second_travel.along;
    approach.friction = sqrt(first.friction * second.friction);
    return approach;
}

// The widest gap along `normal`, at the start of the step, that could close during it.
fn reach_along(approach: Approach, normal: vec3<f32>) -> f32 {
    return approach.margin + max(0.0, -dot(normal, approach.along));
}

// Counts a contact for each of its bodies that it can move.
fn count_contact(approach: Approach) {
    atomicAdd(&ranges[approach.places.x].count, 1u);
    if has(approach.second.flags, DYNAMIC) {
        atomicAdd(&ranges[approach.places.y].count, 1u);
    }
}

// A ball against the body in `slot`. A contact is a plane that the ball may not cross during the step. That of the
// present nearest points would deflect a fast ball that was going to miss, so it is taken where they meet or pass.
// Gives the normal, towards the ball, and the gap at that time.
fn ball_touch(radius: f32, solid: Solid, slot: u32, start: vec3<f32>, path: vec3<f32>, seed: u32) -> Meeting {
    var rotation = vec4(0.0, 0.0, 0.0, 1.0);
    if !has(solid.flags, SPHERE) {
        rotation = states[slot].rotation;
    }
    let found = meeting(solid, unrotate(rotation, start), unrotate(rotation, path), radius);
    var normal = rotate(rotation, found.surface.xyz);
    if has(solid.flags, SPHERE) && length(start) < 1e-6 * radius {
        // Directions differ from seed to seed, so that a crowd at one point spreads in three dimensions.
        normal = normalize(vec3<f32>((vec3(seed * 0x9e3779b9u) >> vec3(22u, 12u, 2u)) & vec3(1023u)) - 511.5);
    }
    return Meeting(vec4(normal, found.surface.w - radius), found.time);
}

// A difference of slots is the same wherever a group of bodies sits among others.
fn seed_of(approach: Approach) -> u32 {
    return max(approach.slots.x, approach.slots.y) - min(approach.slots.x, approach.slots.y);
}
