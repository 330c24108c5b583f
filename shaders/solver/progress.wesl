// Reads how far bodies have come in this step. That follows all the motions in their buffer, in records of the same
// shape, as most gathers need only those.

import package::buffers::read::parameters;
import package::solver::motion::motion_of;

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
    let record = motion_of(progress_at(place));
    return Progress(record.free_linear, record.gravity_scale, record.free_angular, bitcast<f32>(record.material));
}

// A world with joints has a third such run.
fn jointed_at(place: u32) -> u32 {
    return 2u * parameters.slots + place;
}

// For a body of a mechanism: the impulse that the last gather summed for it.
fn gathered_of(place: u32) -> mat2x3<f32> {
    return mat2x3(motion_of(jointed_at(place)).free_linear, motion_of(jointed_at(place)).free_angular);
}

// For a dynamic body with joints: how many.
fn joints_of(place: u32) -> f32 {
    return motion_of(jointed_at(place)).gravity_scale;
}
