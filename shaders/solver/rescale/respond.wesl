// For each articulation that is squeezed: joins its links into one cluster, and adds how it answers their impulses to the
// growth of that cluster's work.

import package::articulations::factor::factor;
import package::articulations::passes::{pass_inwards, pass_outwards};
import package::articulations::threads::{articulation_of, nodes_in};
import package::buffers::atomics::clusters;
import package::buffers::read::links;
import package::common::sets::unite;
import package::common::threads::Thread;
import package::common::wrenches::gathered_of;
import package::constants::{ARTICULATION_THREADS, NONE};
import package::joints::joint::product;
import package::solver::rescale::clusters::is_squeezed;

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let span = nodes_in(articulation_of(thread));
    var first = NONE;
    var unit = 0.0;
    for (var link = span.x; link < span.y; link++) {
        if is_squeezed(links[link].lineage.sorted_index) {
            first = select(first, links[link].slot, first == NONE);
            unite(vec2(first, links[link].slot));
            unit = max(unit, clusters[links[link].slot].unit);
        }
    }
    if first == NONE {
        return;
    }
    factor(span, true);
    for (var link = span.y; link > span.x; link--) {
        pass_inwards(link - 1u);
    }
    var change = mat2x3<f32>();
    for (var link = span.x; link < span.y; link++) {
        change = pass_outwards(link, links[link].lineage, links[link].free, change, false).body;
        if is_squeezed(links[link].lineage.sorted_index) {
            clusters[links[link].slot].growth += product(gathered_of(link), change);
            // One that nothing touches may be the root.
            clusters[links[link].slot].unit = unit;
        }
    }
}
