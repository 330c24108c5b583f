// A large hub's links are summed in parts, each by a workgroup, where the step has a pass for that. The sums are the same.

import package::buffers::read::plan;
import package::common::records::Range;
import package::constants::{FIRST_PART_SHIFT, LARGE_HUB_LINKS, PART_LINKS};

// Those that so many links call for. The last takes the links that are left over.
fn parts_for(links: u32) -> u32 {
    return select(0u, links / PART_LINKS, links >= LARGE_HUB_LINKS);
}

// Those that a hub has in this step.
fn parts_of_hub(range: Range) -> u32 {
    return select(0u, parts_for(range.count), plan.hub_parts.w != 0u);
}

fn first_part_of(range: Range) -> u32 {
    return range.gathering >> FIRST_PART_SHIFT;
}
