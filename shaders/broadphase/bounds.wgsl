// For each slot: the space that the body may touch during the step, and the level of the grid that it belongs to.

struct AtomicGrid {
    levels: atomic<u32>,
    moving_levels: atomic<u32>,
    padding: vec2<u32>,
    cell_sizes: array<atomic<u32>, 32>,
}

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> grid: AtomicGrid;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots {
        return;
    }
    let state = states[slot];
    let position = position_of(state);
    // A body about to leave the world takes no part, so that it can harm no other.
    if state.status != AWAKE || greatest(abs(position + state.linear * parameters.time_step)) > WORLD_LIMIT {
        bounds[slot].flags = 0u;
        return;
    }
    let body = bodies[slot];
    let travel = travel_of(body, state);
    var found = Bounds(position, travel.around, vec3(0.0), body.flags | select(0u, FRESH, state.is_fresh != 0u));
    var level = PLANE_LEVEL;
    if has(body.flags, PLANE) {
        found.half = axes_of(state.rotation)[1];
        found.radius += 3e-7 * dot(abs(found.half), abs(position));
        let tilt = length(cross(state.angular * parameters.time_step, found.half));
        found.flags |= (bitcast<u32>(tilt) + 0xffffu) & 0xffff0000u;
    } else {
        var outer = body.half_extents.x;
        var half = body.half_extents;
        if has(body.flags, BOX) {
            let axes = axes_of(state.rotation);
            outer = length(half);
            half = abs(axes[0]) * half.x + abs(axes[1]) * half.y + abs(axes[2]) * half.z;
        }
        let margin = select(0.5 * SKIN * least(body.half_extents), 0.0, has(body.flags, STATIC)) + travel.around;
        found.centre += 0.5 * travel.along;
        // Far from the origin the centre is rounded, and the bounds widen to cover that.
        let rounding = 2.4e-7 * abs(found.centre);
        found.radius = outer + margin + 0.5 * length(travel.along) + length(rounding);
        found.half = min(half + margin + travel.turning + 0.5 * abs(travel.along) + rounding, vec3(found.radius));

        // Widths within a factor of two share a level. The extra covers rounding when cells are worked out.
        let width = bitcast<u32>(2.0002 * greatest(found.half) + 5.0 * greatest(rounding));
        level = clamp(width >> 23u, FINEST_EXPONENT, FINEST_EXPONENT + PLANE_LEVEL - 1u) - FINEST_EXPONENT;
        // Looking first spares nearly every body a write to the same address.
        if atomicLoad(&grid.cell_sizes[level]) < width {
            atomicMax(&grid.cell_sizes[level], width);
        }
    }
    found.flags |= level << LEVEL_SHIFT;
    bounds[slot] = found;
    if !has(atomicLoad(&grid.levels), 1u << level) {
        atomicOr(&grid.levels, 1u << level);
    }
    if has(found.flags, DYNAMIC) && !has(atomicLoad(&grid.moving_levels), 1u << level) {
        atomicOr(&grid.moving_levels, 1u << level);
    }
}
