// The first half of the scan. For each chunk of 32 buckets: its sum, added also into the sums of 32 and of 1,024
// chunks. The three tiers follow each other in one buffer. There is no barrier, and no workgroup waits for another.

import package::buffers::atomics::scan_sums;
import package::buffers::read::parameters;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

// The buckets, four at a time.
var<storage, read> cells: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let chunk = item(thread);
    let chunks = parameters.buckets / 32u;
    if chunk >= chunks {
        return;
    }
    var lanes = vec4(0u);
    for (var part = 0u; part < 8u; part++) {
        lanes += cells[8u * chunk + part];
    }
    let total = dot(lanes, vec4(1u));
    if total > 0u {
        atomicStore(&scan_sums[chunk], total);
        atomicAdd(&scan_sums[chunks + chunk / 32u], total);
        atomicAdd(&scan_sums[chunks + chunks / 32u + chunk / 1024u], total);
    }
}
