// Writes what `progress.wesl` reads.

import package::buffers::write::motions;
import package::common::records::Motion;
import package::solver::progress::{jointed_at, progress_at};

fn begin_progress(place: u32, linear_decay: f32, angular_decay: f32) {
    motions[progress_at(place)] = Motion(vec3(0.0), linear_decay, vec3(0.0), bitcast<u32>(angular_decay));
}

fn set_translation(place: u32, translation: vec3<f32>) {
    motions[progress_at(place)].free_linear = translation;
}

fn set_turn(place: u32, turn: vec3<f32>) {
    motions[progress_at(place)].free_angular = turn;
}

fn set_gathered(place: u32, impulse: mat2x3<f32>) {
    motions[jointed_at(place)].free_linear = impulse[0];
    motions[jointed_at(place)].free_angular = impulse[1];
}

fn set_joints_of(place: u32, count: f32) {
    motions[jointed_at(place)].gravity_scale = count;
}
