// Puts a run of links in an order that no race between threads can change.

import package::buffers::write::links;

// Their slots and joints, by Shell's method: highest slot first, as a body's list of joints nearly is.
fn sort_links(start: u32, end: u32) {
    for (var gap = (end - start + 1u) / 3u; gap > 0u; gap = (gap + 1u) / 3u) {
        for (var next = start + gap; next < end; next++) {
            let own = vec2(links[next].slot, links[next].joint);
            var at = next;
            for (; at >= start + gap && links[at - gap].slot < own.x; at -= gap) {
                links[at].slot = links[at - gap].slot;
                links[at].joint = links[at - gap].joint;
            }
            links[at].slot = own.x;
            links[at].joint = own.y;
        }
    }
}
