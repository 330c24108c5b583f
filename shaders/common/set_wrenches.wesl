// Writes what `wrenches.wesl` reads.

import package::buffers::write::wrenches;
import package::common::words::as_duo;
import package::common::wrenches::roll_record;
import package::constants::WRENCH_RECORDS;

// `first` and `second` are the angular impulses.
fn set_wrench(index: u32, impulse: vec3<f32>, first: vec3<f32>, second: vec3<f32>) {
    let start = WRENCH_RECORDS * index;
    wrenches[start] = as_duo(impulse.xy);
    wrenches[start + 1u] = as_duo(first.xy);
    wrenches[start + 2u] = as_duo(vec2(first.z, impulse.z));
    wrenches[start + 3u] = as_duo(second.xy);
    wrenches[start + 4u] = as_duo(vec2(second.z, impulse.z));
}

fn set_roll(contact: u32, roll: vec4<f32>) {
    wrenches[roll_record(contact)] = as_duo(roll.xy);
    wrenches[roll_record(contact) + 1u] = as_duo(roll.zw);
}
