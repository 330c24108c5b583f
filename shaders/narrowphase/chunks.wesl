// Keeps distant contacts together, so that threads which run together leave a sweep together.

import package::buffers::atomics::chunks;
import package::buffers::read::parameters;
import package::constants::CHUNK;

// The index for the contact that is `number` in a list with `room` for so many. Its counts begin at `first_chunk`.
fn index_in_chunk(number: u32, is_distant: bool, room: u32, first_chunk: u32) -> u32 {
    let start = number / CHUNK * CHUNK;
    let counts = atomicAdd(&chunks[first_chunk + number / CHUNK], select(1u, 0x10000u, is_distant));
    return select(start + (counts & 0xffffu), min(start + CHUNK, room) - 1u - (counts >> 16u), is_distant);
}

fn first_chunk_of_manifolds() -> u32 {
    return parameters.ball_capacity / CHUNK + 1u;
}
