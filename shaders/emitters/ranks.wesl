// Where things lie in the two tables of a spawn.
//
// `ranks` has a 1 for each free slot, and after the slots one for each body of the spawn that has room. The grid's scan
// then turns each into the number before it, and leaves their sum after the table.

import package::buffers::read::{parameters, ranks, rivals};

fn rank_of_body(index: u32) -> u32 {
    return parameters.slots + index;
}

// The number of the spawn's bodies with room that come before the one that has this entry.
fn with_room_before(entry: u32) -> u32 {
    return ranks[entry] - ranks[parameters.slots];
}

// The entry that has the number of those which enter.
fn entering_entry() -> u32 {
    return parameters.buckets + 1u;
}

// `rivals` begins with a word for each body, which is not zero if its region is barred. This gives the run of the rest
// that lists one body's rivals.
fn rivals_of(index: u32) -> vec2<u32> {
    return vec2(rivals[parameters.items + index], rivals[parameters.items + index + 1u]);
}
