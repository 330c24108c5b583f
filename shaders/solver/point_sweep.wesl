// For each manifold of a ball that does not resist rolling: as `manifold_sweep.wesl`, for its one point.

import package::buffers::read::{iteration, parameters};
import package::buffers::write::impulses;
import package::common::manifolds::{biases_at, manifold_at, manifold_index};
import package::common::maths::{has, is_negative, item, within};
import package::common::records::{Impulses, Points};
import package::common::set_manifolds::set_biases;
import package::common::words::{as_quad, from_quad};
import package::constants::{DISTANT, JOINTED, NONE, POINT_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::cohesion::{held_biases, hold_for_substep, hold_of};
import package::solver::contact_law::{allowed_push, bias_of, friction_limit};
import package::solver::distant::engage;
import package::solver::response::{conveying_of, point_response, present_rates, stiffest_of, swept_gaps};
import package::solver::swept::swept_body;
import package::solver::wrench::{clear_wrench, write_wrench};
import package::tuning::SWEEP_PASSES;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    let friction = from_quad(impulses[index].friction);
    let coefficient = friction.w;
    let manifold = manifold_at(index);
    if (manifold.traits & (POINT_CONTACT | JOINTED)) != POINT_CONTACT || is_negative(coefficient) {
        return;
    }
    let first = swept_body(manifold.first);
    let second = swept_body(manifold.second);
    let response = point_response(manifold, first, second);
    let conveying = conveying_of(index, manifold.traits);
    let rates = present_rates(manifold, first.velocity, second.velocity);
    let old = vec3(friction.xy, from_quad(impulses[index].normal).x);
    let load = parameters.compliance * response.normal[0].x * old.z;

    var bias: f32;
    var hold: f32;
    @if(FIRST_SWEEP) {
        let size = first.velocity.size;
        let gap = swept_gaps(index, manifold, Points(), first.velocity, second.velocity, vec4(rates.normal.x)).x;
        hold = hold_for_substep(parameters.ball_capacity + index, gap, rates.normal.x, size, old.z);
        bias = held_biases(vec4(bias_of(gap, size, load)), vec4(gap), vec4(hold), size, old.z).x + conveying.z;
        set_biases(index, vec4(bias));
    } @else {
        bias = biases_at(index).x;
        hold = hold_of(parameters.ball_capacity + index);
    }
    if has(manifold.traits, DISTANT) && all(old == vec3(0.0)) {
        if rates.normal.x + bias >= 0.0 && hold == 0.0 {
            @if(FIRST_SWEEP) clear_wrench(index);
            return;
        }
        engage(vec2(manifold.first, manifold.second));
    }
    let closing = iteration.weight * (rates.normal.x + load + bias);
    let sliding = iteration.weight * (rates.friction.xy + conveying.xy);
    let step = 1.0 / (response.normal[0].x * (1.0 + parameters.compliance));
    let coupling = vec2(response.mixed[0].x, response.mixed[1].x);
    let block = mat2x2(response.friction[0].xy, response.friction[1].xy);
    let friction_step = 1.0 / stiffest_of(block[0].x, block[1].y, block[0].y);

    var next = old;
    for (var repeat = 0u; repeat < SWEEP_PASSES; repeat++) {
        next.z = allowed_push(old.z - (closing + dot(coupling, next.xy - old.xy)) * step, hold);
        let left = sliding + coupling * (next.z - old.z) + block * (next.xy - old.xy);
        let sticking = vec3(next.xy - left * friction_step, 0.0);
        next = vec3(within(sticking, sticking * block[0].x, friction_limit(coefficient, next.z + hold) * block[0].x).xy, next.z);
    }
    impulses[index] = Impulses(as_quad(vec4(next.z, 0.0, 0.0, 0.0)), as_quad(vec4(next.xy, 0.0, coefficient)));
    write_wrench(index, manifold, Points(), vec4(next.z, 0.0, 0.0, 0.0), vec3(next.xy, 0.0));
}
