// A few queries need no grid. The bodies that any of them comes near are listed instead, in `proxies`, and each query
// looks at all of those.

import package::buffers::read::{bodies, parameters, queries, states};
import package::common::maths::{has, towards};
import package::constants::PLANE;

fn is_near_a_query(slot: u32) -> bool {
    let state = states[slot];
    let outer = bodies[slot].outer_radius;
    var is_near = has(bodies[slot].flags, PLANE);
    for (var index = 0u; index < parameters.items; index++) {
        let query = queries[index];
        let start = towards(state, query.ticks, query.offset);
        let nearest = start + query.direction * clamp(-dot(start, query.direction), 0.0, query.reach);
        // The margins cover a cast's gap, and rounding.
        is_near |= length(nearest) <= 1.1 * (outer + length(query.half_extents)) + 1e-5 * length(start);
    }
    return is_near;
}
