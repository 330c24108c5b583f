// For each four heads of the history: empties their lists.

import package::buffers::read::{parameters, plan};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

// The heads, four at a time.
var<storage, read_write> history_heads: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if 4u * item(thread) < parameters.heads && plan.halted == 0u {
        history_heads[item(thread)] = vec4(0u);
    }
}
