// A ball contact, as `solver/contacts/iterate.wesl` takes it.
//
// The normal passes through both centres, so K is the sum of the inverse masses along it, 3.5 times that across it
// (1 + m r² / I for a solid ball), and the two do not couple.

import package::buffers::read::{ball_gaps, extra_balls, iteration, plan, solver_bodies};
import package::buffers::write::ball_impulses;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{across, limited, within};
import package::common::set_wrenches::set_roll;
import package::common::wrenches::{Roll, roll_of};
import package::constants::{NONE, NO_CONTACT, RESISTS_ROLLING};
import package::effort::extra::{extra_balls_now, number_among_all};
import package::effort::pace::pace;
import package::solver::contact_law::{allowed_push, friction_limit, rolling_limit};
import package::solver::contacts::effective_mass::{ball_gap_of, ball_sliding};
import package::solver::contacts::normal_rows::{NormalRows, TAKEN_ROLLING};
import package::solver::records::Velocity;
import package::tuning::ROW_PASSES;

struct BallRows {
    normal: NormalRows,
    direction: vec3<f32>,
    first: Velocity,
    second: Velocity,
    impulse: vec3<f32>,
}

fn index_of(number: u32) -> u32 {
    var index = number_among_all(number);
    if number < extra_balls_now() {
        index = extra_balls[number];
    }
    return select(NONE, index, index < plan.balls.count && (ball_pair_at(index).traits & (NO_CONTACT | RESISTS_ROLLING)) == TAKEN_ROLLING);
}

fn rows_of(index: u32) -> BallRows {
    let pair = ball_pair_at(index);
    let first = solver_bodies[pair.sorted_indices.x].velocity;
    let second = solver_bodies[pair.sorted_indices.y].velocity;
    let impulse = ball_impulses[index].impulse;
    let relative = first.linear - second.linear;
    let rate = dot(relative, pair.normal);
    let normal = NormalRows(index, pair.sorted_indices, pair.traits, first.size, across(relative, pair.normal), rate, rate, 0.0, dot(impulse, pair.normal), any(impulse != vec3(0.0)));
    return BallRows(normal, pair.normal, first, second, impulse);
}

fn gaps_now(index: u32, rows: BallRows) -> f32 {
    return ball_gap_of(index, rows.normal.sorted_indices, rows.direction);
}

fn kept_biases(index: u32) -> f32 {
    return ball_impulses[index].bias;
}

fn leave_idle(index: u32, bias: f32) {
    ball_impulses[index].bias = bias;
}

fn k_of(rows: BallRows) -> f32 {
    return rows.first.split_inverse_mass + rows.second.split_inverse_mass;
}

fn loads_of(rows: BallRows, k: f32) -> f32 {
    return pace.compliance * k * rows.normal.push;
}

// Friction and the rolling torque, which do couple, one after the other. `sliding` has the iteration's weight.
fn solve_rolling(index: u32, rows: BallRows, sliding: vec3<f32>, push: f32, friction: f32) -> vec3<f32> {
    let roll = roll_of(index);
    let normal = rows.direction;
    let before = across(rows.impulse, normal);
    let shares = vec2(rows.first.split_inverse_mass, rows.second.split_inverse_mass);
    let sizes = vec2(rows.first.size, rows.second.size);
    let spins = 2.5 * shares / sizes;
    let coupling = spins.x - spins.y;
    let rolling = iteration.weight * (rows.first.angular - rows.second.angular);
    var tangent = before;
    var torque = roll.torque;
    for (var repeat = 0u; repeat < ROW_PASSES; repeat++) {
        tangent = limited(before - (sliding - coupling * cross(torque - roll.torque, normal)) / (3.5 * (shares.x + shares.y)), friction_limit(friction, push));
        torque = limited(roll.torque - (rolling - coupling * cross(normal, tangent - before)) / (spins.x / sizes.x + spins.y / sizes.y), rolling_limit(roll.lever, push));
    }
    set_roll(index, Roll(torque, roll.lever));
    return tangent;
}

fn solve(index: u32, rows: BallRows, k: f32, bias: f32, hold: f32) {
    let first = rows.first;
    let second = rows.second;
    let normal = rows.direction;
    let friction = ball_gaps[index].friction;
    let residual = rows.normal.rate + bias + loads_of(rows, k);
    let step = iteration.weight / k;
    let push = allowed_push(rows.normal.push - residual * (step * (1.0 / (1.0 + pace.compliance))), hold);
    let sliding = ball_sliding(first, second, normal);
    @if(ROLLING) let tangent = solve_rolling(index, rows, iteration.weight * across(sliding, normal), push + hold, friction);
    @if(!ROLLING) let sticking = across(rows.impulse - sliding * (step * (1.0 / 3.5)), normal);
    @if(!ROLLING) let tangent = within(sticking, sticking * k, friction_limit(friction, push + hold) * k);
    ball_impulses[index].impulse = normal * push + tangent;
    @if(FIRST) {
        ball_impulses[index].bias = bias;
    }
}
