// Adds to the list that goes back to the host.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, parameters};
import package::buffers::write::reports;
import package::common::maths::has;
import package::constants::{EVENTS, REPORT_EVENTS};
import package::reports::records::Report;

fn append(slots: vec2<u32>, kind: u32, point: vec3<f32>, normal: vec3<f32>, impulse: vec3<f32>, torque: vec3<f32>, edge: u32) {
    let index = atomicAdd(&counters.reports, 1u);
    if index < parameters.report_capacity {
        let generations = vec2(bodies[slots.x].generation, bodies[slots.y].generation);
        let events = select(0u, REPORT_EVENTS, has(bodies[slots.x].flags | bodies[slots.y].flags, EVENTS));
        reports[index] = Report(slots, generations, point, 0.0, normal, kind | events, impulse, edge, torque, 0.0, vec3(0.0), 0.0);
    }
}
