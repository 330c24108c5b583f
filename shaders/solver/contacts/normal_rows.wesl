// What the iterations need of any contact before they solve it.

import package::constants::RESISTS_ROLLING;

// A number for each point of the kind of contact that the kernel takes.
@if(BALLS || POINTS) alias PerPoint = f32;
@else alias PerPoint = vec4<f32>;

@if(ROLLING) const TAKEN_ROLLING = RESISTS_ROLLING;
@else const TAKEN_ROLLING = 0u;

struct NormalRows {
    // As for `roll_of`.
    number: u32,
    sorted_indices: vec2<u32>,
    traits: u32,
    // The first body's.
    size: f32,
    // The bodies' velocity past each other.
    passing: vec3<f32>,
    // Along the normal: at the contact's centre, and at each point.
    rate: f32,
    rates: PerPoint,
    // What a rim's slip adds to those.
    slip: f32,
    // The whole normal impulse.
    push: f32,
    is_loaded: bool,
}
