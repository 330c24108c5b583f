// Enters a contact or a joint in a body's links, if it can move the body.

var<storage, read> entries: array<Entry>;
var<storage, read_write> ranges: array<AtomicRange>;
var<storage, read_write> links: array<u32>;
// For each link, the slot of the body at its other end.
var<storage, read_write> link_keys: array<u32>;

fn enter(place: u32, link: u32, other: u32) {
    if has(entries[place].bounds.flags, DYNAMIC) {
        let index = ranges[place].start + atomicAdd(&ranges[place].tally, 1u);
        links[index] = link;
        link_keys[index] = entries[other].slot;
    }
}
