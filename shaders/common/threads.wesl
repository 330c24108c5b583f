// Which item a thread takes. A dispatch runs in rows, because one axis holds at most 65,535 workgroups.

import package::buffers::read::parameters;
import package::common::records::Dispatch;
import package::constants::{ROW_WORKGROUPS, WORKGROUP};

struct Thread {
    @builtin(global_invocation_id) id: vec3<u32>,
}

// In workgroups of `width` threads.
fn item_among(thread: Thread, width: u32) -> u32 {
    return thread.id.x + thread.id.y * (ROW_WORKGROUPS * width);
}

fn item(thread: Thread) -> u32 {
    return item_among(thread, WORKGROUP);
}

// Where a whole workgroup takes one.
fn item_of_group(group: vec3<u32>) -> u32 {
    return group.x + group.y * ROW_WORKGROUPS;
}

fn dispatch_of(count: u32, items_in_a_workgroup: u32) -> Dispatch {
    let workgroups = (count + items_in_a_workgroup - 1u) / items_in_a_workgroup;
    return Dispatch(vec3(min(workgroups, ROW_WORKGROUPS), (workgroups + ROW_WORKGROUPS - 1u) / ROW_WORKGROUPS, 1u), count);
}

// Lavapipe ends every loop at once after 65,535 iterations in all. If this one falls short, so did those before it.
fn were_loops_cut_short() -> bool {
    var laps = 0u;
    for (var bit = 1u; bit <= parameters.buckets >> (firstLeadingBit(parameters.buckets) - 2u); bit *= 2u) {
        laps++;
    }
    return laps != 3u;
}
