// For each contact of one kind: one Jacobi update of its impulses.
//
// `BALLS` takes the ball contacts, `POINTS` the other contacts of balls, `IN_ARTICULATIONS` those of articulations, and otherwise
// it takes the rest. Of the first and the last, with `ROLLING` it takes those that resist rolling, and otherwise those
// that do not. With `FIRST`, in a substep's first iteration, it also finds what each gap asks.

import package::common::maths::{has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{INACTIVE, NONE, WORKGROUP};
import package::effort::pace::{effort_of_contact, take_substep};
import package::solver::cohesion::{held_biases, hold_for_substep, hold_of, holds_of};
import package::solver::contact_law::{biases_of, glancing_gaps};
import package::solver::contacts::normal_rows::PerPoint;
import package::solver::graph::inactive::activate;
import package::tuning::NO_LIMIT;
@if(BALLS) import package::solver::contacts::ball_rows::{gaps_now, index_of, kept_biases, leave_idle, loads_of, k_of, rows_of, solve};
@if(!BALLS) import package::solver::contacts::rows::{gaps_now, kept_biases, leave_idle, rows_of};
@if(POINTS) import package::solver::contacts::point_rows::{index_of, loads_of, k_of, solve};
@if(!BALLS && !POINTS) import package::solver::contacts::manifold_rows::{index_of, loads_of, k_of, relief_of, solve};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = index_of(item(thread));
    if index == NONE {
        return;
    }
    let rows = rows_of(index);
    let normal = rows.normal;
    take_substep(effort_of_contact(normal.traits, normal.sorted_indices));
    @if(FIRST) let gaps = glancing_gaps(gaps_now(index, rows), normal.rates, normal.passing, normal.size);
    @if(FIRST) let hold = hold_for_substep(normal.number, least_of_four(vec4(gaps)), normal.rate, normal.size, normal.push);
    @else let hold = hold_of(normal.number);
    @if(BALLS || POINTS) let holds = hold;
    @else let holds = holds_of(hold, normal.traits);

    @if(FIRST) var biases = biases_of(gaps, normal.size, PerPoint(), PerPoint(NO_LIMIT)) + normal.slip;
    @else let biases = kept_biases(index);
    if has(normal.traits, INACTIVE) && !normal.is_loaded {
        if all(normal.rates + biases >= PerPoint()) && hold == 0.0 {
            @if(FIRST) leave_idle(index, biases);
            return;
        }
        activate(normal.sorted_indices);
    }

    let k = k_of(rows);
    @if(FIRST) {
        @if(IN_ARTICULATIONS) let relief = relief_of(rows, k);
        @else let relief = array(loads_of(rows, k), PerPoint(NO_LIMIT));
        biases = held_biases(biases_of(gaps, normal.size, relief[0], relief[1]), gaps, holds, normal.size, normal.push) + normal.slip;
    }
    solve(index, rows, k, biases, holds);
}
