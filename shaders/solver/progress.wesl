// Reads how far bodies have come in this step. That follows all the motions in their buffer, in records of the same
// shape, as most gathers need only those.

import package::buffers::read::{motions, parameters};

struct Progress {
    translation: vec3<f32>,
    // What is left of each velocity after a substep's damping.
    linear_decay: f32,
    turn: vec3<f32>,
    angular_decay: f32,
}

fn progress_at(place: u32) -> u32 {
    return parameters.slots + place;
}

fn progress_of(place: u32) -> Progress {
    let record = motions[progress_at(place)];
    return Progress(record.free_linear, record.gravity_scale, record.free_angular, bitcast<f32>(record.material));
}
