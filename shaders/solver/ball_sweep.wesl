// For each ball contact: one Jacobi update of its impulse. With `ROLLING` it takes those that resist rolling, and
// otherwise the rest.
//
// The normal passes through both centres, so K is the sum of the inverse masses along it, 3.5 times that across it
// (1 + m r² / I for a solid ball), and the two do not couple.

import package::buffers::read::{ball_gaps, iteration, parameters, plan};
import package::buffers::write::ball_impulses;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{across, is_negative, item, limited, within};
import package::common::records::Velocity;
import package::common::set_wrenches::set_roll;
import package::common::words::{as_quad, from_quad};
import package::common::wrenches::roll_of;
import package::constants::{NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::cohesion::{held_biases, hold_for_substep, hold_of};
import package::solver::contact_law::{allowed_push, bias_of, friction_limit, glancing_gaps, rolling_limit};
import package::solver::distant::engage;
import package::solver::progress::progress_of;
import package::solver::swept::swept_velocity;
import package::tuning::SWEEP_PASSES;

@if(ROLLING) const TAKES_ROLLING = true;
@else const TAKES_ROLLING = false;

// Friction and the rolling torque, which do couple, one after the other. `sliding` has the sweep's weight.
fn solve_rolling(index: u32, first: Velocity, second: Velocity, normal: vec3<f32>, sliding: vec3<f32>, before: vec3<f32>, push: f32, friction: f32) -> vec3<f32> {
    let roll = roll_of(index);
    let shares = vec2(first.shared_inverse_mass, second.shared_inverse_mass);
    let spins = 2.5 * shares / vec2(first.size, second.size);
    let coupling = spins.x - spins.y;
    let rolling = iteration.weight * (first.angular - second.angular);
    var tangent = before;
    var torque = roll.xyz;
    for (var repeat = 0u; repeat < SWEEP_PASSES; repeat++) {
        tangent = limited(before - (sliding - coupling * cross(torque - roll.xyz, normal)) / (3.5 * (shares.x + shares.y)), friction_limit(friction, push));
        torque = limited(roll.xyz - (rolling - coupling * cross(normal, tangent - before)) / (spins.x / first.size + spins.y / second.size), rolling_limit(roll.w, push));
    }
    set_roll(index, vec4(torque, roll.w));
    return tangent;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.balls.w {
        return;
    }
    let contact = ball_pair_at(index);
    let pair = contact.places;
    let coefficient = ball_gaps[index].friction;
    let normal = contact.normal;
    if pair.x >= NO_CONTACT || is_negative(coefficient) != TAKES_ROLLING {
        return;
    }
    let first = swept_velocity(pair.x);
    let second = swept_velocity(pair.y);
    let response = first.shared_inverse_mass + second.shared_inverse_mass;
    let kept = from_quad(ball_impulses[index]);
    let impulse = kept.xyz;
    let load = parameters.compliance * response * dot(impulse, normal);

    let relative = first.linear - second.linear;
    var bias: f32;
    var hold: f32;
    @if(FIRST_SWEEP) {
        let free_gap = ball_gaps[index].separation + dot(normal, progress_of(pair.x).translation - progress_of(pair.y).translation);
        let gap = glancing_gaps(vec4(free_gap), vec4(dot(relative, normal)), across(relative, normal), first.size).x;
        hold = hold_for_substep(index, gap, dot(relative, normal), first.size, dot(impulse, normal));
        bias = held_biases(vec4(bias_of(gap, first.size, load)), vec4(gap), vec4(hold), first.size, dot(impulse, normal)).x;
    } @else {
        bias = kept.w;
        hold = hold_of(index);
    }
    let residual = dot(relative, normal) + bias + load;
    if contact.is_distant && all(impulse == vec3(0.0)) {
        if residual >= 0.0 && hold == 0.0 {
            @if(FIRST_SWEEP) {
                ball_impulses[index] = as_quad(vec4(impulse, bias));
            }
            return;
        }
        engage(pair);
    }
    let step = iteration.weight / response;
    let push = allowed_push(dot(impulse, normal) - residual * (step * (1.0 / (1.0 + parameters.compliance))), hold);
    let sliding = relative - cross(first.size * first.angular + second.size * second.angular, normal);
    @if(ROLLING) {
        let tangent = solve_rolling(index, first, second, normal, iteration.weight * across(sliding, normal), across(impulse, normal), push + hold, -coefficient);
        ball_impulses[index] = as_quad(vec4(normal * push + tangent, bias));
    } @else {
        let sticking = across(impulse - sliding * (step * (1.0 / 3.5)), normal);
        let friction = within(sticking, sticking * response, friction_limit(coefficient, push + hold) * response);
        ball_impulses[index] = as_quad(vec4(normal * push + friction, bias));
    }
}
