// For each manifold: one Jacobi update of its impulses. Within the manifold the rows are solved one after another.
// With `ROLLING` it takes those that resist rolling, and otherwise the rest.

import package::buffers::read::{iteration, manifolds, motions, parameters, plan, solver_bodies, wrenches};
import package::buffers::write::{impulses, points};
import package::common::maths::{across, is_negative, item, limited, magnitude, sum};
import package::common::records::Impulses;
import package::constants::WORKGROUP;
import package::solver::contact_law::{
    allowed_push, allowed_pushes, bias_of, friction_limit, glancing_gaps, rolling_limit,
};
import package::solver::response::{Rates, Response, gaps_of, lasting_shares, point_rows, rates_of, response_of};
import package::solver::wrench::{add_roll, write_wrench};
import package::tuning::SWEEP_PASSES;

@if(ROLLING) const TAKES_ROLLING = true;
@else const TAKES_ROLLING = false;

// What is left to remove from each rate, as the rows are solved.
var<private> remaining: Rates;

// `stiffness` is K with the contact's softness.
fn apply_pushes(stiffness: Response, change: vec3<f32>) {
    remaining.normal += stiffness.normal * change;
    remaining.friction += change * stiffness.mixed;
}

fn solve_point(stiffness: Response, row: vec3<f32>, bias: f32, impulse: f32) -> f32 {
    let next = allowed_push(impulse - (dot(row, remaining.normal) + bias) / dot(row, stiffness.normal * row));
    apply_pushes(stiffness, (next - impulse) * row);
    return next;
}

fn apply_friction(stiffness: Response, change: vec3<f32>) {
    remaining.normal += stiffness.mixed * change;
    remaining.friction += stiffness.friction * change;
}

// The larger eigenvalue of a symmetric block of 2 by 2.
fn stiffest_of(first: f32, second: f32, shear: f32) -> f32 {
    return 0.5 * (first + second) + magnitude(vec3(0.5 * (first - second), shear, 0.0));
}

// Three rows share one limit, in which the third counts as a force at the end of `lever`. While they slip, one step
// length serves them all, so that the impulse opposes the motion in every direction. `stiffness` is that of the first
// two, and of the third.
fn solve_three(before: vec3<f32>, rates: vec3<f32>, stiffness: vec2<f32>, lever: f32, limit: f32) -> vec3<f32> {
    let levers = vec3(1.0, 1.0, lever);
    let as_force = vec3(1.0, 1.0, select(0.0, 1.0 / max(lever, 1e-20), lever > 0.0));
    let sticking = as_force * (before - rates / stiffness.xxy);
    let slipping = as_force * before - levers * rates / max(stiffness.x, stiffness.y * lever * lever);
    return levers * limited(select(slipping, sticking, magnitude(sticking) <= limit), limit);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w || is_negative(manifolds[index].friction) != TAKES_ROLLING {
        return;
    }
    let manifold = manifolds[index];
    let at = points[index];
    let rows = point_rows(at.u, at.v);
    let first = solver_bodies[manifold.first].velocity;
    let second = solver_bodies[manifold.second].velocity;
    let rates = rates_of(manifold, mat2x3(first.linear, first.angular), mat2x3(second.linear, second.angular));
    let old = impulses[index];
    var stiffness = response_of(manifold, lasting_shares(manifold, old.supports));
    let load = parameters.compliance * (stiffness.normal * (rows * old.normal));
    stiffness.normal *= 1.0 + parameters.compliance;

    var bias: vec4<f32>;
    var normal = old.normal;
    var friction = old.friction;
    @if(FIRST_SWEEP) {
        let passing = across(first.linear - second.linear, manifold.normal);
        let gaps = glancing_gaps(gaps_of(manifold, at, motions[manifold.first], motions[manifold.second]), rates.normal * rows, passing, first.size);
        let loads = load * rows;
        bias.x = bias_of(gaps.x, first.size, loads.x);
        bias.y = bias_of(gaps.y, first.size, loads.y);
        bias.z = bias_of(gaps.z, first.size, loads.z);
        bias.w = bias_of(gaps.w, first.size, loads.w);
        bias += manifold.surface_velocity.z;
        points[index].bias = bias;
    } @else {
        bias = at.bias;
    }
    bias *= iteration.weight;
    remaining = Rates(iteration.weight * (rates.normal + load), iteration.weight * (rates.friction + vec3(manifold.surface_velocity.xy, 0.0)));

    // The points that push are first moved together. Taken only in turn, they would tip a body that lands flat.
    let residuals = remaining.normal * rows + bias;
    let pushing = vec4<f32>((normal > vec4(0.0)) | (residuals < vec4(0.0)));
    let together = rows * pushing;
    let shifted = allowed_pushes(normal - pushing * (dot(pushing, residuals) / max(dot(together, stiffness.normal * together), 1e-37)));
    apply_pushes(stiffness, rows * (shifted - normal));
    normal = shifted;

    let block = stiffness.friction;
    let sliding = vec2(stiffest_of(block[0].x, block[1].y, block[0].y), block[2].z);
    @if(ROLLING) var roll = wrenches[parameters.rolls + parameters.ball_capacity + index];
    let levers = sqrt(at.u * at.u + at.v * at.v);
    for (var repeat = 0u; repeat < SWEEP_PASSES; repeat++) {
        normal.x = solve_point(stiffness, rows[0], bias.x, normal.x);
        normal.y = solve_point(stiffness, rows[1], bias.y, normal.y);
        normal.z = solve_point(stiffness, rows[2], bias.z, normal.z);
        normal.w = solve_point(stiffness, rows[3], bias.w, normal.w);

        let push = sum(normal);
        let lever = dot(normal, levers) / max(push, 1e-37);
        let next = solve_three(friction, remaining.friction, sliding, select(0.0, lever, lever > 1e-4 * first.size), friction_limit(abs(manifold.friction), push));
        apply_friction(stiffness, next - friction);
        friction = next;

        @if(ROLLING) {
            // The rolling torque tilts and twists as the others do, but does not give way.
            let tilts = stiffness.normal;
            let rolling = vec2(stiffest_of(tilts[1].y, tilts[2].z, tilts[1].z), block[2].z);
            let spins = vec3(remaining.normal.yz - iteration.weight * load.yz, remaining.friction.z);
            let torque = solve_three(roll.xyz, spins, rolling, 1.0, rolling_limit(roll.w, push));
            apply_pushes(stiffness, vec3(0.0, torque.xy - roll.xy));
            apply_friction(stiffness, vec3(0.0, 0.0, torque.z - roll.z));
            roll = vec4(torque, roll.w);
        }
    }
    impulses[index] = Impulses(normal, friction, old.supports);
    write_wrench(index, manifold, at.u, at.v, normal, friction);
    @if(ROLLING) add_roll(index, manifold.normal, roll);
}
