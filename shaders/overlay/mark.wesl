// What the viewer draws for a contact point: the point, and the normal times the smaller body's size; zero for none.

import package::buffers::read::{bodies, entries, states};
import package::buffers::write::marks;
import package::common::maths::{packed, position_of};
import package::tuning::SKIN;

fn write_mark(index: u32, place: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    if index >= arrayLength(&marks) {
        return;
    }
    let slot = entries[place].slot;
    let size = bodies[slot].size;
    marks[index] = array(packed(position_of(states[slot]) + arm), packed(normal * select(0.0, size, gap < 0.5 * SKIN * size)));
}
