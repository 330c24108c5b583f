// For each place, or where some sleep for each of the others: sums the body's impulses in the order of its links.
// Hubs are left to `solver/hubs/gather.wesl`. With `SQUEEZE` it lists the bodies whose brace may change in the next substep.

import package::buffers::read::{iteration, links, plan, ranges, solver_bodies};
import package::common::set_wrenches::set_gathered;
import package::common::threads::{Thread, item};
import package::constants::{HUB_LINKS, NONE, WORKGROUP};
import package::solver::accumulate::{TAKES_KICKS, apply, impulse_of, is_left_for_mechanism};
import package::solver::bracing::list::{is_squeezed, list_squeezed};
import package::solver::impacts::list_struck::list_struck;
import package::tuning::SWEEPS;

fn squared(vector: vec3<f32>) -> f32 {
    return dot(vector, vector);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    var place = item(thread);
    if place >= plan.gathered.count {
        return;
    }
    // With a test of uniforms alone, lavapipe 22 compiles the impacts' gather anew for each dispatch, and leaks it.
    if place < select(0u, plan.gathered.count, plan.gathered.count < plan.places) {
        place = ranges[place].lists.awake;
    }
    let range = ranges[place];
    // `solver/hubs/gather.wesl` has no binding left to list a hub with, so all are listed.
    @if(SQUEEZE) if range.degree > HUB_LINKS && range.degree != NONE {
        list_squeezed(place);
    }
    if range.degree > HUB_LINKS || (TAKES_KICKS && range.kicks == 0u) {
        return;
    }
    // With nothing to sum, a body's velocities change only from one substep to the next.
    @if(!IMPACT && !NUDGE && !SQUEEZE) if range.gathered == 0u && iteration.sweep != SWEEPS - 1u {
        return;
    }
    @if(!IMPACT && !NUDGE) if range.gathered == 0u && is_left_for_mechanism(place) {
        return;
    }
    let size = solver_bodies[place].velocity.size;
    var total = mat2x3<f32>();
    @if(SQUEEZE) var strongest = 0.0;
    @if(SQUEEZE) let inverse_mass = solver_bodies[place].mass.inverse_mass;
    let count = select(range.gathered, range.degree, TAKES_KICKS);
    for (var index = range.start; index < range.start + count; index++) {
        let impulse = impulse_of(links[index], size);
        total += impulse;
        @if(SQUEEZE) strongest = max(strongest, squared(impulse[0] * inverse_mass));
    }
    if is_left_for_mechanism(place) {
        set_gathered(range.node - 1u, total);
        return;
    }
    apply(place, size, total);
    @if(IMPACT) list_struck(place, false);
    @if(SQUEEZE) if is_squeezed(range.brace, sqrt(strongest), size) {
        list_squeezed(place);
    }
}
