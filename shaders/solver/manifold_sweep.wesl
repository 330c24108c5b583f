// For each manifold: one Jacobi update of its impulses. Within the manifold the rows are solved one after another.
// With `IN_MECHANISMS` it takes those of mechanisms. Of the rest, with `ROLLING` it takes those that resist rolling, and
// otherwise those that `point_sweep.wesl` leaves.

import package::buffers::read::{iteration, parameters};
import package::buffers::write::impulses;
import package::common::manifolds::{biases_at, manifold_at, manifold_index, points_of, traits_at};
import package::common::maths::{has, is_negative, item, least, sum, within};
import package::common::records::{Impulses, Points};
import package::common::set_manifolds::set_biases;
import package::common::words::{as_quad, from_quad};
import package::common::wrenches::roll_of;
import package::constants::{DISTANT, JOINTED, NONE, POINT_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::cohesion::{held_biases, hold_for_substep, hold_of, holds_of};
import package::solver::contact_law::{allowed_push, allowed_pushes, biases_of, friction_limit, rolling_limit};
import package::solver::distant::engage;
import package::solver::response::{
    Rates, Response, conveying_of, jointed_response, lasting_response, point_rows, present_rates, stiffest_of,
    swept_gaps,
};
import package::solver::swept::swept_body;
import package::solver::wrench::{add_roll, clear_wrench, total_of, write_wrench};
import package::tuning::SWEEP_PASSES;

@if(ROLLING) const TAKES_ROLLING = true;
@else const TAKES_ROLLING = false;

// Three rows share one limit, in which the third counts as a force at the end of `lever`. While they slip, one step
// length serves them all, so that the impulse opposes the motion in every direction. `steps` are the inverse stiffness of
// the first two, and of the third. `unit` is as in `Problem`.
fn solve_three(before: vec3<f32>, rates: vec3<f32>, steps: vec2<f32>, lever: f32, per_lever: f32, limit: f32, unit: f32) -> vec3<f32> {
    let as_speed = vec3(unit, unit, unit * per_lever);
    var next = before - rates * steps.xxy;
    if !(dot(next * as_speed, next * as_speed) <= (limit * unit) * (limit * unit)) {
        let step = select(steps.x, min(steps.x, steps.y * per_lever * per_lever), lever > 0.0);
        let slipping = before - rates * vec3(step, step, step * lever * lever);
        next = within(slipping, slipping * as_speed, limit * unit);
    }
    return vec3(next.xy, select(0.0, next.z, lever > 0.0));
}

// What stays the same through a sweep's passes.
struct Problem {
    // K with the contact's softness.
    stiffness: Response,
    at: Points,
    bias: vec4<f32>,
    // The points' inverse stiffnesses, and those of sliding and twisting.
    steps: vec4<f32>,
    friction_steps: vec2<f32>,
    // Turns an impulse into a speed, whose square is sure to be in range.
    unit: f32,
    friction: f32,
    // A twist has no effect on a lever shorter than this.
    least_lever: f32,
    // The tilting rates that the load explains.
    yielding: vec2<f32>,
    // The push and the tilting torques of the points before the sweep.
    start: vec3<f32>,
    // The most that each point can pull with.
    holds: vec4<f32>,
}

// As in `Impulses`.
struct Solution {
    normal: vec4<f32>,
    friction: vec3<f32>,
}

var<private> solution: Solution;
// What is left to remove from each rate, but for what the points have changed in this sweep.
var<private> remaining: Rates;
// The change in their push and tilting torques.
var<private> pushed: vec3<f32>;
// The rolling torque, and the greatest for each unit of normal impulse.
var<private> roll: vec4<f32>;

fn apply_friction(stiffness: Response, change: vec3<f32>) {
    remaining.normal += stiffness.mixed * change;
    remaining.friction += stiffness.friction * change;
}

fn normal_rates(stiffness: Response) -> vec3<f32> {
    return remaining.normal + stiffness.normal * pushed;
}

fn friction_rates(stiffness: Response) -> vec3<f32> {
    return remaining.friction + pushed * stiffness.mixed;
}

// One point after another. Each then waits for no more than a product of the one before.
fn solve_points(problem: Problem) {
    let rows = point_rows(problem.at);
    let columns = problem.stiffness.normal * rows;
    let before = solution.normal;
    var wanted = before - (normal_rates(problem.stiffness) * rows + problem.bias) * problem.steps;
    solution.normal.x = allowed_push(wanted.x, problem.holds.x);
    wanted -= (columns[0] * rows * problem.steps) * (solution.normal.x - before.x);
    solution.normal.y = allowed_push(wanted.y, problem.holds.y);
    wanted -= (columns[1] * rows * problem.steps) * (solution.normal.y - before.y);
    solution.normal.z = allowed_push(wanted.z, problem.holds.z);
    wanted -= (columns[2] * rows * problem.steps) * (solution.normal.z - before.z);
    solution.normal.w = allowed_push(wanted.w, problem.holds.w);
    pushed = total_of(problem.at, solution.normal) - problem.start;
}

fn solve_rows(problem: Problem) {
    let stiffness = problem.stiffness;
    solve_points(problem);

    let pressed = solution.normal + problem.holds;
    let push = sum(pressed);
    let moment = dot(pressed, sqrt(problem.at.u * problem.at.u + problem.at.v * problem.at.v));
    let levers = select(vec2(0.0), vec2(moment, push) / max(vec2(push, moment), vec2(1e-37)), moment > problem.least_lever * push);
    let limit = friction_limit(problem.friction, push);
    let next = solve_three(solution.friction, friction_rates(stiffness), problem.friction_steps, levers.x, levers.y, limit, problem.unit);
    apply_friction(stiffness, next - solution.friction);
    solution.friction = next;

    @if(ROLLING || IN_MECHANISMS) if TAKES_ROLLING || roll.w > 0.0 {
        // The rolling torque tilts and twists as the others do, but does not give way.
        let tilts = stiffness.normal;
        let steps = vec2(1.0 / stiffest_of(tilts[1].y, tilts[2].z, tilts[1].z), problem.friction_steps.y);
        let spins = vec3(normal_rates(stiffness).yz - problem.yielding, friction_rates(stiffness).z);
        let torque = solve_three(roll.xyz, spins, steps, 1.0, 1.0, rolling_limit(roll.w, push), tilts[1].y);
        remaining.normal += tilts * vec3(0.0, torque.xy - roll.xy);
        remaining.friction += vec3(0.0, torque.xy - roll.xy) * stiffness.mixed;
        apply_friction(stiffness, vec3(0.0, 0.0, torque.z - roll.z));
        roll = vec4(torque, roll.w);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    @if(IN_MECHANISMS) let is_left = !has(traits_at(index), JOINTED);
    @else let is_left = has(traits_at(index), select(POINT_CONTACT, 0u, TAKES_ROLLING) | JOINTED);
    if is_left {
        return;
    }
    let friction = from_quad(impulses[index].friction);
    let coefficient = friction.w;
    @if(!IN_MECHANISMS) if is_negative(coefficient) != TAKES_ROLLING {
        return;
    }
    let manifold = manifold_at(index);
    let at = points_of(index);
    let first = swept_body(manifold.first);
    let second = swept_body(manifold.second);
    let conveying = conveying_of(index, manifold.traits);
    let rates = present_rates(manifold, first.velocity, second.velocity);
    let rows = point_rows(at);
    let size = first.velocity.size;
    solution.normal = from_quad(impulses[index].normal);
    @if(FIRST_SWEEP) let gaps = swept_gaps(index, manifold, at, first.velocity, second.velocity, rates.normal * rows);
    @if(FIRST_SWEEP) let hold = hold_for_substep(parameters.ball_capacity + index, min(least(gaps.xyz), gaps.w), rates.normal.x, size, sum(solution.normal));
    @else let hold = hold_of(parameters.ball_capacity + index);
    let holds = holds_of(hold, manifold.traits);
    var bias: vec4<f32>;
    @if(!FIRST_SWEEP) {
        bias = biases_at(index);
    }
    if has(manifold.traits, DISTANT) && all(solution.normal == vec4(0.0)) {
        @if(FIRST_SWEEP) {
            bias = biases_of(gaps, size, vec4(0.0)) + conveying.z;
        }
        if all(rates.normal * rows + bias >= vec4(0.0)) && hold == 0.0 {
            @if(FIRST_SWEEP) set_biases(index, bias);
            @if(FIRST_SWEEP) clear_wrench(index);
            return;
        }
        engage(vec2(manifold.first, manifold.second));
    }

    @if(IN_MECHANISMS) var stiffness = jointed_response(manifold, first, second);
    @else var stiffness = lasting_response(manifold, first, second);
    solution.friction = friction.xyz;
    let start = total_of(at, solution.normal);
    let load = parameters.compliance * (stiffness.normal * start);
    stiffness.normal *= 1.0 + parameters.compliance;
    @if(FIRST_SWEEP) {
        bias = held_biases(biases_of(gaps, size, load * rows), gaps, holds, size, start.x) + conveying.z;
        set_biases(index, bias);
    }
    bias *= iteration.weight;
    remaining = Rates(iteration.weight * (rates.normal + load), iteration.weight * (rates.friction + vec3(conveying.xy, 0.0)));

    // The points that push are first moved together. Taken only in turn, they would tip a body that lands flat.
    let residuals = remaining.normal * rows + bias;
    let pushing = vec4<f32>((solution.normal > 0.0 - holds) | (residuals < vec4(0.0)));
    let together = total_of(at, pushing);
    solution.normal = allowed_pushes(solution.normal - pushing * (dot(pushing, residuals) / max(dot(together, stiffness.normal * together), 1e-37)), holds);
    pushed = total_of(at, solution.normal) - start;

    @if(ROLLING || IN_MECHANISMS) if is_negative(coefficient) {
        roll = roll_of(parameters.ball_capacity + index);
    }
    let columns = stiffness.normal * rows;
    let steps = 1.0 / vec4(dot(rows[0], columns[0]), dot(rows[1], columns[1]), dot(rows[2], columns[2]), dot(rows[3], columns[3]));
    let block = stiffness.friction;
    let friction_steps = 1.0 / vec2(stiffest_of(block[0].x, block[1].y, block[0].y), block[2].z);
    let problem = Problem(stiffness, at, bias, steps, friction_steps, block[0].x, abs(coefficient), 1e-4 * size, iteration.weight * load.yz, start, holds);
    // The passes are written out, so that no driver keeps the loop.
    const_assert SWEEP_PASSES == 2u;
    solve_rows(problem);
    solve_rows(problem);
    impulses[index] = Impulses(as_quad(solution.normal), as_quad(vec4(solution.friction, coefficient)));
    write_wrench(index, manifold, at, solution.normal, solution.friction);
    @if(ROLLING || IN_MECHANISMS) if is_negative(coefficient) {
        add_roll(index, manifold.normal, roll);
    }
}
