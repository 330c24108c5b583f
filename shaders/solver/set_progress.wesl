// Writes what `progress.wesl` reads.

import package::common::records::Motion;
import package::solver::motion::motion_of;
import package::solver::progress::{Progress, jointed_at, progress_at};
import package::solver::set_motion::{set_free_angular, set_free_linear, set_linear_half, set_motion};

fn set_progress(place: u32, progress: Progress) {
    set_motion(progress_at(place), Motion(progress.translation, progress.linear_decay, progress.turn, bitcast<u32>(progress.angular_decay)));
}

fn begin_progress(place: u32, linear_decay: f32, angular_decay: f32) {
    set_progress(place, Progress(vec3(0.0), linear_decay, vec3(0.0), angular_decay));
}

fn set_translation(place: u32, translation: vec3<f32>) {
    set_free_linear(progress_at(place), translation);
}

fn set_turn(place: u32, turn: vec3<f32>) {
    set_free_angular(progress_at(place), turn);
}

fn set_gathered(place: u32, impulse: mat2x3<f32>) {
    set_free_linear(jointed_at(place), impulse[0]);
    set_free_angular(jointed_at(place), impulse[1]);
}

fn set_joints_of(place: u32, count: f32) {
    set_linear_half(jointed_at(place), motion_of(jointed_at(place)).free_linear, count);
}
