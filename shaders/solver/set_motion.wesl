// Writes what `motion.wesl` reads.

import package::buffers::write::motions;
import package::common::records::Motion;
import package::common::words::as_quad;
import package::dialects::portable::quad_of;
import package::solver::motion::motion_of;

fn set_linear_half(record: u32, free_linear: vec3<f32>, gravity_scale: f32) {
    motions[2u * record] = as_quad(vec4(free_linear, gravity_scale));
}

fn set_angular_half(record: u32, free_angular: vec3<f32>, material: u32) {
    motions[2u * record + 1u] = quad_of(vec4(bitcast<vec3<u32>>(free_angular), material));
}

fn set_motion(record: u32, motion: Motion) {
    set_linear_half(record, motion.free_linear, motion.gravity_scale);
    set_angular_half(record, motion.free_angular, motion.material);
}

fn set_free_linear(record: u32, free_linear: vec3<f32>) {
    set_linear_half(record, free_linear, motion_of(record).gravity_scale);
}

fn set_free_angular(record: u32, free_angular: vec3<f32>) {
    set_angular_half(record, free_angular, motion_of(record).material);
}
