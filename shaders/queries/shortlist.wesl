// A few queries need no grid. The bodies that any of them comes near are listed instead, in `proxies`, and each query
// looks at all of those.

import package::buffers::read::{bodies, parameters, queries, states};
import package::constants::TICK;

// `offset` is that of the body's position, or within `doubt` of it.
fn is_near_one(ticks: vec3<i32>, offset: vec3<f32>, outer: f32, doubt: f32) -> bool {
    // Only a plane has no outer radius.
    var is_near = outer == 0.0;
    for (var index = 0u; index < parameters.items; index++) {
        let query = queries[index];
        let start = vec3<f32>(query.ticks - ticks) * TICK + (query.offset - offset);
        let nearest = start + query.direction * clamp(-dot(start, query.direction), 0.0, query.reach);
        // The margins cover a cast's gap, and rounding.
        is_near |= length(nearest) <= 1.1 * (outer + length(query.half_extents)) + 1e-5 * length(start) + doubt;
    }
    return is_near;
}

// Most bodies are spared the loads of their offsets.
fn is_near_a_query(slot: u32) -> bool {
    let ticks = states[slot].ticks;
    let outer = bodies[slot].outer_radius;
    return is_near_one(ticks, vec3(0.0), outer, 2.0 * TICK) && is_near_one(ticks, states[slot].offset, outer, 0.0);
}
