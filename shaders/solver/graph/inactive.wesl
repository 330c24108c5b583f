// A contact is distant if its bodies' paths leave a gap, as a third of a heap's do. While it has no impulse, a sweep only
// looks whether that gap would close after all, and the gathers leave it out. No result depends on that.

import package::buffers::atomics::ranges;
import package::constants::HUB_LINKS;

fn gather_all_links(place: u32) {
    let count = atomicLoad(&ranges[place].degree);
    if count <= HUB_LINKS {
        atomicStore(&ranges[place].gathered, count);
    }
}

// For a distant contact that gets an impulse.
fn engage(pair: vec2<u32>) {
    gather_all_links(pair.x);
    gather_all_links(pair.y);
}
