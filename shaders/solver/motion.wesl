// Reads `motions`, whose records are two fours of words.

import package::buffers::read::motions;
import package::common::records::Motion;
import package::common::words::from_quad;
import package::dialects::portable::quad_words;

fn motion_of(record: u32) -> Motion {
    let linear = from_quad(motions[2u * record]);
    let angular = quad_words(motions[2u * record + 1u]);
    return Motion(linear.xyz, linear.w, bitcast<vec3<f32>>(angular.xyz), angular.w);
}
