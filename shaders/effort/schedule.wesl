// Turns the counts by number of substeps into the dispatches of each extra substep, and into where each run of the
// lists begins.

import package::buffers::atomics::extra_counts;
import package::buffers::read::parameters;
import package::buffers::write::extra_substeps;
import package::common::threads::dispatch_of;
import package::constants::WORKGROUP;
import package::effort::records::ExtraSubstep;

@compute @workgroup_size(1)
fn main() {
    var counts = vec3(0u);
    for (var substep = parameters.scheduled_substeps; substep > parameters.substeps; substep--) {
        for (var list = 0u; list < 3u; list++) {
            counts[list] += atomicExchange(&extra_counts[list][substep - 1u], counts[list]);
        }
        extra_substeps[substep - 1u] = ExtraSubstep(dispatch_of(counts.x, WORKGROUP), dispatch_of(counts.y, WORKGROUP), dispatch_of(counts.z, WORKGROUP));
    }
}
