// Counts the bodies of an offer that enter.

import package::buffers::read::{parameters, plan};
import package::buffers::write::{feeds, ranks};
import package::emitters::ranks::{entering_entry, with_room_before};

@compute @workgroup_size(1)
fn main() {
    let with_room = with_room_before(parameters.buckets);
    let entering = select(min(with_room, parameters.quota - feeds[parameters.feed]), 0u, plan.halted != 0u);
    feeds[parameters.feed] += entering;
    ranks[entering_entry()] = entering;
}
