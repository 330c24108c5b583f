// For each articulation that an impact round has struck: gives all its bodies what the gathered impulses do to them.

import package::articulations::passes::{pass_inwards, pass_outwards};
import package::articulations::threads::{articulation_of, nodes_in};
import package::buffers::read::{articulations, links};
import package::buffers::write::adjacencies;
import package::common::threads::Thread;
import package::constants::ARTICULATION_THREADS;
import package::solver::impacts::list_struck::list_struck;
import package::solver::set_body::speed_up;
import package::tuning::HUB_DEGREE;

@compute @workgroup_size(ARTICULATION_THREADS)
fn main(thread: Thread) {
    let span = nodes_in(articulation_of(thread));
    if span.x == span.y || articulations[articulation_of(thread)].is_struck == 0u {
        return;
    }
    for (var link = span.y; link > span.x; link--) {
        pass_inwards(link - 1u);
    }
    var change = mat2x3<f32>();
    for (var link = span.x; link < span.y; link++) {
        let lineage = links[link].lineage;
        let sorted_index = lineage.sorted_index;
        change = pass_outwards(link, lineage, links[link].free, change, false).body;
        speed_up(sorted_index, change[0], change[1]);
        adjacencies[sorted_index].kicks = 0u;
        if adjacencies[sorted_index].degree > 0u {
            list_struck(sorted_index, adjacencies[sorted_index].degree > HUB_DEGREE);
        }
    }
}
