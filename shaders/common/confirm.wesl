// Ends each job: counts it, unless it was halted. A driver may cut work short and still say that it is done, as Metal
// does after its watchdog, so the host trusts only this count.

import package::buffers::read::plan;
import package::buffers::write::confirmed;

@compute @workgroup_size(1)
fn main() {
    confirmed += u32(plan.halted == 0u);
}
