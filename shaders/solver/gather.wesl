// For each sorted body, or where some sleep or have taken their last substep for each of the others: sums the body's
// impulses in the order of its edges. Hubs are left to `solver/hubs/gather.wesl`. With `BEARING`, before each substep and
// after the last, it also sees how the body's contacts bear on it. With `MIDWAY`, within a substep, it needs no pace.

import package::buffers::read::{edges, plan, solver_bodies};
import package::buffers::write::adjacencies;
import package::common::set_wrenches::set_gathered;
import package::common::threads::{Thread, item};
import package::constants::{NONE, SQUEEZED, WORKGROUP};
import package::effort::extra::{extra_bodies_now, number_among_all};
import package::effort::pace::take_substep;
import package::solver::accumulate::{
    TAKES_KICKED, TAKES_KICKS, apply, ends_substep, impulse_of, is_left_for_articulation,
};
import package::solver::bearing::{bear, begin_bearing, end_bearing};
import package::solver::impacts::list_struck::list_struck;
import package::tuning::HUB_DEGREE;

fn body_of(number: u32) -> u32 {
    if number < extra_bodies_now() {
        return adjacencies[number].lists.extra;
    }
    let among_all = number_among_all(number);
    // With a test of uniforms alone, lavapipe 22 compiles the impacts' gather anew for each dispatch, and leaks it.
    if among_all < select(0u, plan.gathered.count, plan.gathered.count < plan.sorted_count) {
        return adjacencies[number].lists.awake;
    }
    return select(NONE, number, among_all < plan.gathered.count);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = body_of(item(thread));
    if sorted_index == NONE || (TAKES_KICKED && adjacencies[sorted_index].kicks == 0u) {
        return;
    }
    let gathered = adjacencies[sorted_index].gathered;
    @if(MIDWAY) let degree = gathered;
    @else let degree = adjacencies[sorted_index].degree;
    let is_link = is_left_for_articulation(sorted_index);
    // With nothing to sum, a body's velocities change only from one substep to the next.
    let is_idle = !TAKES_KICKED && gathered == 0u && (!ends_substep() || is_link);
    if degree > HUB_DEGREE || is_idle {
        return;
    }
    @if(!MIDWAY) if !take_substep(adjacencies[sorted_index].effort) {
        return;
    }
    let size = solver_bodies[sorted_index].velocity.size;
    var total = mat2x3<f32>();
    @if(BEARING) var borne = begin_bearing(sorted_index);
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + select(gathered, degree, TAKES_KICKS); index++) {
        let impulse = impulse_of(edges[index], size);
        total += impulse;
        @if(BEARING) bear(&borne, edges[index], impulse[0]);
    }
    @if(BEARING) end_bearing(sorted_index, borne);
    if is_link {
        // A link that nothing touches has no other gather to do this.
        @if(SCALED) {
            adjacencies[sorted_index].flags &= ~SQUEEZED;
        }
        set_gathered(adjacencies[sorted_index].link - 1u, total);
        return;
    }
    apply(sorted_index, size, total);
    @if(IMPACT) list_struck(sorted_index, false);
}
