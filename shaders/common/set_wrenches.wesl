// Writes what `wrenches.wesl` reads.

import package::buffers::write::wrenches;
import package::common::wrenches::{Roll, link_record, roll_record, surface_record};
import package::constants::WRENCH_RECORDS;

fn set_first_side(start: u32, impulse: vec3<f32>, angular: vec3<f32>) {
    wrenches[start] = impulse.xy;
    wrenches[start + 1u] = angular.xy;
    wrenches[start + 2u] = vec2(angular.z, impulse.z);
}

// `first` and `second` are the angular impulses.
fn set_wrench(index: u32, impulse: vec3<f32>, first: vec3<f32>, second: vec3<f32>) {
    let start = WRENCH_RECORDS * index;
    set_first_side(start, impulse, first);
    wrenches[start + 3u] = second.xy;
    wrenches[start + 4u] = vec2(second.z, impulse.z);
}

fn set_gathered(link: u32, impulse: mat2x3<f32>) {
    set_first_side(link_record(link), impulse[0], impulse[1]);
}

fn set_surface_velocity(index: u32, velocity: vec3<f32>) {
    wrenches[surface_record(index)] = velocity.xy;
    wrenches[surface_record(index) + 1u] = vec2(velocity.z, 0.0);
}

fn set_belts(index: u32, velocity: vec2<f32>) {
    set_surface_velocity(index, vec3(velocity, 0.0));
    wrenches[surface_record(index) + 2u] = velocity;
}

fn set_roll(contact: u32, roll: Roll) {
    wrenches[roll_record(contact)] = roll.torque.xy;
    wrenches[roll_record(contact) + 1u] = vec2(roll.torque.z, roll.lever);
}
