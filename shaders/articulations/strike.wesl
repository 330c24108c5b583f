// For each mechanism that an impact round has struck: gives all its bodies what the gathered impulses do to them.

import package::articulations::passes::{pass_inwards, pass_outwards};
import package::articulations::threads::{mechanism_of, nodes_in};
import package::buffers::read::{mechanisms, nodes};
import package::buffers::write::ranges;
import package::common::threads::Thread;
import package::constants::{HUB_LINKS, MECHANISM_THREADS};
import package::solver::impacts::list_struck::list_struck;
import package::solver::set_body::speed_up;

@compute @workgroup_size(MECHANISM_THREADS)
fn main(thread: Thread) {
    let span = nodes_in(mechanism_of(thread));
    if span.x == span.y || mechanisms[mechanism_of(thread)].is_struck == 0u {
        return;
    }
    for (var node = span.y; node > span.x; node--) {
        pass_inwards(node - 1u);
    }
    var change = mat2x3<f32>();
    for (var node = span.x; node < span.y; node++) {
        let lineage = nodes[node].lineage;
        let place = lineage.place;
        change = pass_outwards(node, lineage, nodes[node].free, change, false).body;
        speed_up(place, change[0], change[1]);
        ranges[place].kicks = 0u;
        if ranges[place].degree > 0u {
            list_struck(place, ranges[place].degree > HUB_LINKS);
        }
    }
}
