// The second half of the scan. For each chunk of 32 buckets: turns counts into first sorted indices.

import package::buffers::read::{parameters, scan_sums};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

// The buckets, four at a time.
var<storage, read_write> cells: array<vec4<u32>>;

fn sum_between(start: u32, end: u32) -> u32 {
    var total = 0u;
    for (var index = start; index < end; index++) {
        total += scan_sums[index];
    }
    return total;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let chunk = item(thread);
    let chunks = parameters.buckets / 32u;
    if chunk >= chunks {
        return;
    }
    let top_tier = chunks + chunks / 32u;
    var before = sum_between(chunk & ~31u, chunk)
        + sum_between(chunks + ((chunk / 32u) & ~31u), chunks + chunk / 32u)
        + sum_between(top_tier, top_tier + chunk / 1024u);
    for (var part = 0u; part < 8u; part++) {
        let counts = cells[8u * chunk + part];
        let starts = before + vec4(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
        cells[8u * chunk + part] = starts;
        before = starts.w + counts.w;
    }
    if chunk == chunks - 1u {
        cells[8u * chunks].x = before;
    }
}
