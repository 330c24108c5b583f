// What kernels say differently to different drivers: here, in the form that every one takes. The build leaves these
// declarations out of each kernel, and `src/gpu/dialect.rs` joins it to this file or its twin. So both are plain WGSL.

struct Thread {
    @builtin(global_invocation_id) id: vec3<u32>,
}

// Its column and row in a dispatch whose workgroups have `width` threads.
fn thread_id(thread: Thread, width: u32) -> vec2<u32> {
    return thread.id.xy;
}

// Two words of a buffer, and four, that are loaded and stored together.
alias Duo = vec2<u32>;
alias Quad = vec4<u32>;

fn duo_of(words: vec2<u32>) -> Duo {
    return words;
}

fn quad_of(words: vec4<u32>) -> Quad {
    return words;
}

fn duo_words(duo: Duo) -> vec2<u32> {
    return duo;
}

fn quad_words(quad: Quad) -> vec4<u32> {
    return quad;
}

// The laps of a loop in which this thread has work for `count`.
fn laps_for(count: u32) -> u32 {
    return count;
}
