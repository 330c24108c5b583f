// For each four heads of the history: empties their lists, but for the sleepers' records that are kept.

import package::buffers::read::{history, parameters, plan};
import package::buffers::write::carried;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::solver::warm_start::history_format::next_in;

// The heads, four at a time.
var<storage, read_write> history_heads: array<vec4<u32>>;

fn first_kept(head: u32) -> u32 {
    var next = head;
    while next > plan.kept {
        next = next_in(history[next - 1u]);
    }
    return next;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if 4u * index >= parameters.heads || plan.halted != 0u {
        return;
    }
    if index == 0u {
        carried.kept = plan.carried.count;
    }
    let heads = history_heads[index];
    if any(heads > vec4(plan.kept)) {
        let walked = heads * u32(plan.kept != 0u);
        history_heads[index] = vec4(first_kept(walked.x), first_kept(walked.y), first_kept(walked.z), first_kept(walked.w));
    }
}
