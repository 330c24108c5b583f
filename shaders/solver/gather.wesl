// For each place, or where some sleep for each of the others: sums the body's impulses in the order of its links.
// Hubs are left to `hub_gather.wesl`. With `SQUEEZE` it lists the bodies whose brace may change in the next substep.

import package::bracing::list::list_if_squeezed;
import package::buffers::read::{iteration, links, plan, ranges, solver_bodies};
import package::common::maths::item;
import package::constants::{HUB_LINKS, WORKGROUP};
import package::dialects::portable::{Thread, laps_for};
import package::solver::accumulate::{TALLIED, apply, impulse_of, is_left_for_mechanism};
import package::solver::list_struck::list_struck;
import package::solver::mass::mass_at;
import package::solver::set_progress::set_gathered;
import package::tuning::SWEEPS;

fn only_if(is_there: bool, impulse: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(select(vec3(0.0), impulse[0], is_there), select(vec3(0.0), impulse[1], is_there));
}

fn squared(vector: vec3<f32>) -> f32 {
    return dot(vector, vector);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    var place = item(thread);
    if place >= plan.gathered.w {
        return;
    }
    // With a test of uniforms alone, lavapipe 22 compiles the impacts' gather anew for each dispatch, and leaks it.
    if place < select(0u, plan.gathered.w, plan.gathered.w < plan.places) {
        place = ranges[plan.places - 1u - place].listed;
    }
    let range = ranges[place];
    if range.count > HUB_LINKS || (TALLIED && range.tally == 0u) {
        return;
    }
    // With nothing to sum, a body's velocities change only from one substep to the next.
    @if(!IMPACT && !NUDGE && !SQUEEZE) if range.gathering == 0u && iteration.sweep != SWEEPS - 1u {
        return;
    }
    @if(!IMPACT && !NUDGE) if range.gathering == 0u && is_left_for_mechanism(place) {
        return;
    }
    let size = solver_bodies[place].velocity.size;
    var total = mat2x3<f32>();
    @if(SQUEEZE) var strongest = 0.0;
    @if(SQUEEZE) let inverse_mass = mass_at(place).inverse_mass;
    let count = select(range.gathering, range.count, TALLIED);
    let laps = laps_for(count);
    // Two links to a lap, so that their loads are under way together.
    for (var index = 0u; index < laps; index += 2u) {
        let is_there = index + vec2(0u, 1u) < vec2(count);
        let at = range.start + select(vec2(0u), index + vec2(0u, 1u), is_there);
        let pair = vec2(links[at.x], links[at.y]);
        let one = only_if(is_there.x, impulse_of(pair.x, size));
        let other = only_if(is_there.y, impulse_of(pair.y, size));
        total += one;
        total += other;
        @if(SQUEEZE) strongest = max(strongest, max(squared(one[0] * inverse_mass), squared(other[0] * inverse_mass)));
    }
    if is_left_for_mechanism(place) {
        set_gathered(place, total);
        return;
    }
    apply(place, size, total);
    @if(IMPACT) list_struck(place, false);
    @if(SQUEEZE) list_if_squeezed(place, range.brace, sqrt(strongest), size);
}
