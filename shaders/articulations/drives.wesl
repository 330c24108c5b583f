// What `mobility.wesl` has noted of the articulation of a body that something touches.

import package::articulations::records::Drives;
import package::buffers::read::{adjacencies, mobilities};

fn drives_of(sorted_index: u32) -> Drives {
    if adjacencies[sorted_index].link == 0u {
        return Drives();
    }
    return mobilities[adjacencies[sorted_index].link - 1u].drives;
}

// Whether both are links of one articulation, whose joints may hold them inside each other.
fn are_kin(pair: vec2<u32>) -> bool {
    return drives_of(pair.x).root != 0u && drives_of(pair.x).root == drives_of(pair.y).root;
}
