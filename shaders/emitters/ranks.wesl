// Where things lie in the two tables of a spawn.
//
// `ranks` has a 1 for each free slot, and after the slots one for each body of the spawn that has room. The grid's scan
// then turns each into the number before it, and leaves their sum after the table.

import package::buffers::read::{parameters, ranks, rivals};

fn rank_of_body(index: u32) -> u32 {
    return parameters.slots + index;
}

// The number of the spawn's bodies with room that come before this one.
fn with_room_before(index: u32) -> u32 {
    return ranks[rank_of_body(index)] - ranks[parameters.slots];
}

// `rivals` begins with a word for each body, which is not zero if its region is barred. This gives the run of the rest
// that lists one body's rivals.
fn rivals_of(index: u32) -> vec2<u32> {
    return vec2(rivals[parameters.items + index], rivals[parameters.items + index + 1u]);
}

// After the ends of those runs comes the number of each body's quota, and then the quotas, as these six words.
const QUOTA_EMITTER = 0u;
const QUOTA_COUNT = 1u;
const QUOTA_START = 2u;
const QUOTA_END = 3u;
// How many bodies enter before the quota's own, and how many of those do.
const QUOTA_BEFORE = 4u;
const QUOTA_ENTERING = 5u;

fn quota_at(number: u32) -> u32 {
    return 3u * parameters.items + 1u + 6u * number;
}

fn quota_of_body(index: u32) -> u32 {
    return quota_at(rivals[2u * parameters.items + 1u + index]);
}
