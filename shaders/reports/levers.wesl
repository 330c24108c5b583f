// For each contact's report, after the substeps: turns its torques into those about each body's origin. So far a
// manifold's are about the centres of mass, a ball contact has only the first body's rolling torque, and a sleeper only
// the first body's whole torque.

import package::buffers::read::{bodies, plan, states};
import package::buffers::write::reports;
import package::common::maths::has;
import package::common::origin::pose_of;
import package::common::periods::{between_nearest, repeats};
import package::common::records::State;
import package::common::threads::{Thread, item};
import package::constants::{AWAKE, EDGE_MANIFOLD, REPORT_CONTACT, REPORT_SLEEPING, SPHERE, WORKGROUP};

// From a body's origin to its centre of mass. One with a joint has made the step's turn by now.
fn centre_of(slot: u32) -> vec3<f32> {
    var state = State();
    state.status = AWAKE;
    state.rotation = states[slot].rotation;
    return -pose_of(bodies[slot], state).position;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.reports.count || !has(reports[index].kind, REPORT_CONTACT | REPORT_SLEEPING) {
        return;
    }
    let report = reports[index];
    var first = report.first_torque;
    var second = report.second_torque;
    if !has(report.edge, EDGE_MANIFOLD) {
        if has(report.kind, REPORT_CONTACT) {
            first += cross(-bodies[report.slots.x].size * report.normal, report.impulse);
        }
        let other = bodies[report.slots.y];
        // Across a gap, two balls are still pushed each at its own surface.
        let touching = (bodies[report.slots.x].size + other.size) * report.normal;
        let apart = between_nearest(states[report.slots.x], states[report.slots.y], repeats(other));
        second = -(first + cross(select(apart, touching, has(report.kind, REPORT_CONTACT) && has(other.flags, SPHERE)), report.impulse));
    }
    reports[index].first_torque = first + cross(centre_of(report.slots.x), report.impulse);
    reports[index].second_torque = second - cross(centre_of(report.slots.y), report.impulse);
}
