// What blasts, rays and regions share.

import package::common::maths::has;
import package::constants::{NONE, SENSOR};
import package::queries::records::Query;

fn admits(query: Query, world: u32, groups: u32, flags: u32) -> bool {
    return world == query.world && (has(groups, query.groups) || query.groups == NONE) && !has(flags, SENSOR);
}
