// For each sorted body, or where some sleep for each of the others: sums the body's impulses in the order of its edges.
// Hubs are left to `solver/hubs/gather.wesl`. With `SQUEEZE` it lists the bodies whose brace may change in the next
// substep.

import package::buffers::read::{adjacencies, edges, iteration, plan, solver_bodies};
import package::common::set_wrenches::set_gathered;
import package::common::threads::{Thread, item};
import package::constants::{HUB_DEGREE, NONE, WORKGROUP};
import package::solver::accumulate::{TAKES_KICKS, apply, impulse_of, is_left_for_articulation};
import package::solver::bracing::list::{is_squeezed, list_squeezed};
import package::solver::impacts::list_struck::list_struck;
import package::tuning::ITERATIONS;

fn squared(vector: vec3<f32>) -> f32 {
    return dot(vector, vector);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    var sorted_index = item(thread);
    if sorted_index >= plan.gathered.count {
        return;
    }
    // With a test of uniforms alone, lavapipe 22 compiles the impacts' gather anew for each dispatch, and leaks it.
    if sorted_index < select(0u, plan.gathered.count, plan.gathered.count < plan.sorted_count) {
        sorted_index = adjacencies[sorted_index].lists.awake;
    }
    let adjacency = adjacencies[sorted_index];
    // `solver/hubs/gather.wesl` has no binding left to list a hub with, so all are listed.
    @if(SQUEEZE) if adjacency.degree > HUB_DEGREE && adjacency.degree != NONE {
        list_squeezed(sorted_index);
    }
    if adjacency.degree > HUB_DEGREE || (TAKES_KICKS && adjacency.kicks == 0u) {
        return;
    }
    // With nothing to sum, a body's velocities change only from one substep to the next.
    @if(!IMPACT && !CORRECTION && !SQUEEZE) if adjacency.gathered == 0u && iteration.in_substep != ITERATIONS - 1u {
        return;
    }
    @if(!IMPACT && !CORRECTION) if adjacency.gathered == 0u && is_left_for_articulation(sorted_index) {
        return;
    }
    let size = solver_bodies[sorted_index].velocity.size;
    var total = mat2x3<f32>();
    @if(SQUEEZE) var strongest = 0.0;
    @if(SQUEEZE) let inverse_mass = solver_bodies[sorted_index].mass.inverse_mass;
    let count = select(adjacency.gathered, adjacency.degree, TAKES_KICKS);
    for (var index = adjacency.start; index < adjacency.start + count; index++) {
        let impulse = impulse_of(edges[index], size);
        total += impulse;
        @if(SQUEEZE) strongest = max(strongest, squared(impulse[0] * inverse_mass));
    }
    if is_left_for_articulation(sorted_index) {
        set_gathered(adjacency.link - 1u, total);
        return;
    }
    apply(sorted_index, size, total);
    @if(IMPACT) list_struck(sorted_index, false);
    @if(SQUEEZE) if is_squeezed(adjacency.brace, sqrt(strongest), size) {
        list_squeezed(sorted_index);
    }
}
