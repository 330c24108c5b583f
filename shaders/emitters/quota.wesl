// Counts the bodies of a spawn that enter.

import package::buffers::read::{parameters, plan};
import package::buffers::write::{emitters, ranks};
import package::emitters::ranks::{entering_entry, with_room_before};

@compute @workgroup_size(1)
fn main() {
    let with_room = with_room_before(parameters.buckets);
    let entering = select(min(with_room, parameters.quota - emitters[parameters.emitter]), 0u, plan.halted != 0u);
    emitters[parameters.emitter] += entering;
    ranks[entering_entry()] = entering;
}
