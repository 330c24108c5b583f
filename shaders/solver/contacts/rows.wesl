// What the two ways of solving a manifold share: reading it, and its bodies.

import package::buffers::read::{motions, solver_bodies};
import package::common::manifolds::{biases_at, manifold_at, points_of, pushes_of};
import package::common::maths::{across, sum};
import package::common::set_manifolds::{set_biases, set_friction, set_pushes};
import package::common::wrenches::{number_of_manifold, surface_velocity_of};
import package::effort::extra::{extra_manifold, extra_manifolds_now};
import package::effort::pace::progress_of;
import package::narrowphase::records::{Manifold, Points};
import package::solver::contacts::effective_mass::{Rates, gaps_of, point_rows, present_rates};
import package::solver::contacts::normal_rows::{NormalRows, PerPoint};
import package::solver::contacts::wrench::{clear_wrench, write_wrench};

// Masses and friction are left until they are needed, which for an inactive contact they are not.
struct Rows {
    normal: NormalRows,
    manifold: Manifold,
    at: Points,
    rates: Rates,
    // The surfaces' velocity along the two tangents.
    conveying: vec2<f32>,
    pushes: vec4<f32>,
}

// The manifold that a thread takes in this substep, given the one that it would among all.
fn manifold_in_substep(number: u32, among_all: u32) -> u32 {
    if number < extra_manifolds_now() {
        return extra_manifold(number);
    }
    return among_all;
}

fn per_point(values: vec4<f32>) -> PerPoint {
    @if(POINTS) return values.x;
    @else return values;
}

fn rows_of(index: u32) -> Rows {
    let manifold = manifold_at(index);
    let first = solver_bodies[manifold.first].velocity;
    let second = solver_bodies[manifold.second].velocity;
    let rates = present_rates(manifold, first, second);
    let surface = surface_velocity_of(index, manifold.traits);
    @if(POINTS) let at = Points();
    @else let at = points_of(index);
    @if(POINTS) let pushes = vec4(pushes_of(index).x, 0.0, 0.0, 0.0);
    @else let pushes = pushes_of(index);
    let passing = across(first.linear - second.linear, manifold.normal);
    let normal = NormalRows(
        number_of_manifold(index),
        vec2(manifold.first, manifold.second),
        manifold.traits,
        first.size,
        passing,
        rates.normal.x,
        per_point(rates.normal * point_rows(at)),
        surface.z,
        sum(pushes),
        any(pushes != vec4(0.0)),
    );
    return Rows(normal, manifold, at, rates, surface.xy, pushes);
}

fn gaps_now(index: u32, rows: Rows) -> PerPoint {
    return per_point(gaps_of(index, rows.manifold, rows.at, motions[rows.manifold.first].progress, progress_of(rows.manifold.second)));
}

fn kept_biases(index: u32) -> PerPoint {
    return per_point(biases_at(index));
}

fn leave_idle(index: u32, biases: PerPoint) {
    set_biases(index, vec4(biases));
    clear_wrench(index);
}

// Keeps what an iteration has found, and hands it to the gathers.
fn keep(index: u32, rows: Rows, biases: PerPoint, pushes: vec4<f32>, friction: vec3<f32>) {
    @if(FIRST) set_biases(index, vec4(biases));
    set_pushes(index, pushes);
    set_friction(index, friction);
    write_wrench(index, rows.manifold, rows.at, pushes, friction);
}
