// For each contact of the present instant: counts it if it touches, and notes the deepest overlap.

import package::buffers::atomics::counters;
import package::buffers::read::{ball_geometry, ball_pairs, bodies, entries, plan};
import package::common::manifolds::{manifold_places, separations_of};
import package::common::maths::{item, least};
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::tuning::TOUCHING;

fn size_at(place: u32) -> f32 {
    return bodies[entries[place].slot].size;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    var gap = 0.0;
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
        gap = ball_geometry[index].separation;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = manifold_places(manifold);
        gap = min(least(separations_of(manifold).xyz), separations_of(manifold).w);
    }
    if pair.x >= NO_CONTACT || gap >= TOUCHING * min(size_at(pair.x), size_at(pair.y)) {
        return;
    }
    atomicAdd(&counters.touching, 1u);
    if gap < 0.0 && atomicLoad(&counters.deepest_overlap) < bitcast<u32>(-gap) {
        atomicMax(&counters.deepest_overlap, bitcast<u32>(-gap));
    }
}
