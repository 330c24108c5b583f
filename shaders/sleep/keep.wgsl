// For each record that was copied aside: puts it at the front of the next step's history.

var<uniform> plan: Plan;
var<storage, read> carried: array<Carried>;
var<storage, read_write> history_links: array<HistoryLink>;
var<storage, read_write> history_loads: array<Packed>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.carried.w {
        history_links[index] = carried[index].link;
        history_loads[index] = carried[index].load;
    }
}
