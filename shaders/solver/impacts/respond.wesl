// For each articulation that an impact round strikes: joins its struck links into one cluster, and leaves each with its
// change of velocity, in place of the pushes that it had gathered.

import package::articulations::passes::{pass_inwards, pass_outwards};
import package::articulations::threads::{articulation_of, nodes_in};
import package::buffers::read::{adjacencies, articulations, links};
import package::common::set_wrenches::set_gathered;
import package::common::sets::unite;
import package::common::threads::Thread;
import package::constants::{ARTICULATION_THREADS, NONE};

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let span = nodes_in(articulation_of(thread));
    if span.x == span.y || articulations[articulation_of(thread)].is_struck == 0u {
        return;
    }
    for (var link = span.y; link > span.x; link--) {
        pass_inwards(link - 1u);
    }
    var first = NONE;
    var change = mat2x3<f32>();
    for (var link = span.x; link < span.y; link++) {
        let lineage = links[link].lineage;
        change = pass_outwards(link, lineage, links[link].free, change, false).body;
        if adjacencies[lineage.sorted_index].kicks != 0u {
            first = select(first, links[link].slot, first == NONE);
            unite(vec2(first, links[link].slot));
            set_gathered(link, change);
        }
    }
}
