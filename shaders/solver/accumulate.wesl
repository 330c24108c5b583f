// What the two gathers share: reading one edge's impulse, and giving a body the sum. With `IMPACT` they sum the
// impulses of an impact round, with `CORRECTION` the pushes against deep overlaps, and otherwise the lasting contacts'.
// With `SCALED` they take only the bodies whose contacts have just been rescaled.

import package::buffers::read::{ball_impulses, ball_kicks, iteration, parameters};
import package::buffers::write::{adjacencies, motions, solver_bodies};
import package::common::ball_pairs::ball_normal;
import package::common::maths::{has, inverse_inertia_of, limited, unpacked};
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, WELDED};
import package::effort::pace::{is_last_substep, pace};
import package::solver::graph::edges::{contact_of, is_joint};
import package::solver::set_body::speed_up;
import package::tuning::{CORRECTION_LIMIT, ITERATIONS};

// Whether it is kicks that are summed, and whether only the bodies that count some are taken.
@if(IMPACT || CORRECTION) const TAKES_KICKS = true;
@else const TAKES_KICKS = false;
@if(SCALED) const TAKES_KICKED = true;
@else const TAKES_KICKED = TAKES_KICKS;

fn ball_impulse_of(contact: u32) -> vec3<f32> {
    @if(IMPACT || CORRECTION) return unpacked(ball_kicks[contact]);
    @else return ball_impulses[contact].impulse;
}

// The linear and the angular impulse that an edge gives to its body.
fn impulse_of(edge: u32, size: f32) -> mat2x3<f32> {
    let contact = contact_of(edge);
    let direction = select(1.0, -1.0, has(edge, EDGE_SECOND));
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    if has(edge, EDGE_MANIFOLD) {
        // Joints have no impacts and no corrections.
        if TAKES_KICKS && is_joint(edge) {
            return mat2x3<f32>();
        }
        let wrench = wrench_at(contact, edge & EDGE_SECOND);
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

// Whether a body's sum is left for its articulation, which will say what it does to all of its bodies.
fn is_left_for_articulation(sorted_index: u32) -> bool {
    @if(CORRECTION) return false;
    @else return adjacencies[sorted_index].link != 0u;
}

fn apply(sorted_index: u32, size: f32, total: mat2x3<f32>) {
    let mass = solver_bodies[sorted_index].mass;
    let linear = total[0] * mass.inverse_mass;
    let angular = inverse_inertia_of(mass) * total[1];
    @if(CORRECTION) {
        adjacencies[sorted_index].kicks = 0u;
        motions[sorted_index].progress.translation = limited(linear, CORRECTION_LIMIT * size) * f32(!has(adjacencies[sorted_index].flags, WELDED));
    } @elif(IMPACT) {
        adjacencies[sorted_index].kicks = 0u;
        speed_up(sorted_index, linear, angular);
    } @else {
        @if(SCALED) {
            adjacencies[sorted_index].kicks = 0u;
        }
        end_iteration(sorted_index, linear, angular);
    }
}

fn ends_substep() -> bool {
    @if(MIDWAY) return false;
    @else return iteration.in_substep == ITERATIONS - 1u;
}

// `linear` and `angular` are what the lasting contacts add to the body's velocities.
fn end_iteration(sorted_index: u32, linear: vec3<f32>, angular: vec3<f32>) {
    var free_linear = motions[sorted_index].free_linear;
    var free_angular = motions[sorted_index].free_angular;
    if ends_substep() {
        // The substep ends. The next one begins here too, warm started by the same sums.
        var progress = motions[sorted_index].progress;
        progress.translation += pace.substep * (free_linear + linear);
        progress.turn += pace.substep * (free_angular + angular);
        motions[sorted_index].progress.translation = progress.translation;
        motions[sorted_index].progress.turn = progress.turn;
        if !is_last_substep() {
            let fall = parameters.gravity * (motions[sorted_index].gravity_scale * pace.substep);
            free_linear = (free_linear + linear) * progress.linear_decay + fall;
            free_angular = (free_angular + angular) * progress.angular_decay;
            motions[sorted_index].free_linear = free_linear;
            motions[sorted_index].free_angular = free_angular;
        }
    }
    solver_bodies[sorted_index].velocity.linear = free_linear + linear;
    solver_bodies[sorted_index].velocity.angular = free_angular + angular;
}
