// What the two gathers share: reading one link's impulse, and giving a body the sum. With `IMPACT` they sum the
// impulses of an impact round, with `NUDGE` the pushes against deep overlaps, and otherwise the lasting contacts'.

import package::buffers::read::{ball_impulses, ball_kicks, iteration, parameters};
import package::buffers::write::{motions, ranges, solver_bodies};
import package::common::ball_pairs::ball_normal;
import package::common::maths::{has, inverse_inertia_of, limited, unpacked};
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{LINK_MANIFOLD, LINK_SECOND};
import package::solver::graph::edges::{contact_of, is_joint};
import package::solver::set_body::speed_up;
import package::tuning::{NUDGE_LIMIT, SWEEPS};

// Whether only the bodies with kicks have anything to sum.
@if(IMPACT || NUDGE) const TAKES_KICKS = true;
@else const TAKES_KICKS = false;

fn ball_impulse_of(contact: u32) -> vec3<f32> {
    @if(IMPACT || NUDGE) return unpacked(ball_kicks[contact]);
    @else return ball_impulses[contact].impulse;
}

// The linear and the angular impulse that a link gives to its body.
fn impulse_of(link: u32, size: f32) -> mat2x3<f32> {
    let contact = contact_of(link);
    let direction = select(1.0, -1.0, has(link, LINK_SECOND));
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    if has(link, LINK_MANIFOLD) {
        // Joints have no impacts and no nudges.
        if TAKES_KICKS && is_joint(link) {
            return mat2x3<f32>();
        }
        let wrench = wrench_at(contact, link & LINK_SECOND);
        linear = wrench[0];
        angular = wrench[1];
    } else {
        linear = ball_impulse_of(contact);
        // Both the arm and the impulse change sign from one ball to the other.
        angular = size * cross(linear, ball_normal(contact));
        if !TAKES_KICKS && parameters.has_rolling != 0u {
            angular += direction * roll_of(contact).torque;
        }
    }
    return mat2x3(direction * linear, angular);
}

// Whether a body's sum is left for its mechanism, which will say what it does to all of its bodies.
fn is_left_for_mechanism(place: u32) -> bool {
    @if(NUDGE) return false;
    @else return ranges[place].node != 0u;
}

fn apply(place: u32, size: f32, total: mat2x3<f32>) {
    let mass = solver_bodies[place].mass;
    let linear = total[0] * mass.inverse_mass;
    let angular = inverse_inertia_of(mass) * total[1];
    @if(NUDGE) {
        ranges[place].kicks = 0u;
        motions[place].progress.translation = limited(linear, NUDGE_LIMIT * size);
    } @elif(IMPACT) {
        ranges[place].kicks = 0u;
        speed_up(place, linear, angular);
    } @else {
        end_sweep(place, linear, angular);
    }
}

// `linear` and `angular` are what the lasting contacts add to the body's velocities.
fn end_sweep(place: u32, linear: vec3<f32>, angular: vec3<f32>) {
    var free_linear = motions[place].free_linear;
    var free_angular = motions[place].free_angular;
    if iteration.sweep == SWEEPS - 1u {
        // The substep ends. The next one begins here too, warm started by the same sums.
        var progress = motions[place].progress;
        progress.translation += parameters.substep * (free_linear + linear);
        progress.turn += parameters.substep * (free_angular + angular);
        motions[place].progress = progress;
        if iteration.index + 1u < SWEEPS * parameters.substeps {
            let fall = parameters.gravity * (motions[place].gravity_scale * parameters.substep);
            free_linear = (free_linear + linear) * progress.linear_decay + fall;
            free_angular = (free_angular + angular) * progress.angular_decay;
            motions[place].free_linear = free_linear;
            motions[place].free_angular = free_angular;
        }
    }
    solver_bodies[place].velocity.linear = free_linear + linear;
    solver_bodies[place].velocity.angular = free_angular + angular;
}
