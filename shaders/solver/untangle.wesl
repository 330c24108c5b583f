// Moves deeply overlapping bodies apart without giving them any velocity.
//
// Speeds of parting add up along a chain of overlaps, and would blow a crowd apart. So the sweeps remove only a thin
// overlap, and that which a contact's load explains. The rest is taken out of the positions, a part in each step.
// Each contact leaves its push where an impact's impulse would go, and a gather sums them.

import package::buffers::atomics::counters;
import package::buffers::read::{parameters, solver_bodies};
import package::solver::tally::count_kick;
import package::tuning::NUDGE_SHARE;

// `excess` is the depth to be removed, if it is positive.
fn nudge_of(pair: vec2<u32>, excess: f32) -> f32 {
    if excess <= 0.0 {
        return 0.0;
    }
    // A body that cannot give way has the last word, so that a crowd pushes nobody through the floor.
    var response = solver_bodies[pair.x].mass.inverse_mass;
    count_kick(pair.x);
    if solver_bodies[pair.y].mass.inverse_mass != 0.0 {
        response = solver_bodies[pair.x].velocity.shared_inverse_mass + solver_bodies[pair.y].velocity.shared_inverse_mass;
        count_kick(pair.y);
    }
    return NUDGE_SHARE * excess / response;
}

// Whether an overlap could be deep enough to be worth noting.
fn is_of_note(depth: f32, size: f32) -> bool {
    return 0.5 * depth > parameters.least_overlap * size;
}

// Tells the host of an overlap that a load explains, unless it is on the move.
fn note_overlap(pair: vec2<u32>, normal: vec3<f32>, depth: f32) {
    let first = solver_bodies[pair.x].velocity;
    let lasts = abs(dot(normal, first.linear - solver_bodies[pair.y].velocity.linear)) < parameters.recovery * depth;
    let share = bitcast<u32>(0.5 * depth / first.size);
    if lasts && is_of_note(depth, first.size) && atomicLoad(&counters.lasting_overlap) < share {
        atomicMax(&counters.lasting_overlap, share);
    }
}
