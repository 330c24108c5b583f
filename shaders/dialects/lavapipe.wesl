// The twin of `portable.wesl` for lavapipe, with the same layouts and the same results.

// Lavapipe divides for each thread to find its id, but knows its lane. Its subgroups take a workgroup's threads in order.
struct Thread {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) lanes: u32,
    @builtin(subgroup_invocation_id) lane: u32,
}

fn thread_id(thread: Thread, width: u32) -> vec2<u32> {
    return vec2(thread.group.x * width + thread.subgroup * thread.lanes + thread.lane, thread.group.y);
}

// It loads and stores one number at a time, at the same cost for 64 bits as for 32.
alias Duo = u64;
alias Quad = vec2<u64>;

fn duo_of(words: vec2<u32>) -> Duo {
    return u64(words.x) | (u64(words.y) << 32u);
}

fn quad_of(words: vec4<u32>) -> Quad {
    return vec2(duo_of(words.xy), duo_of(words.zw));
}

fn duo_words(duo: Duo) -> vec2<u32> {
    return vec2(u32(duo), u32(duo >> 32u));
}

fn quad_words(quad: Quad) -> vec4<u32> {
    return vec4(duo_words(quad.x), duo_words(quad.y));
}

// It loads far faster while all of a subgroup's threads do, so those that have finished go on idly.
fn laps_for(count: u32) -> u32 {
    return subgroupMax(count);
}
