// Where space repeats. `src/model/space.rs` has the same rules. Along an axis that does not, the period's inverse is
// zero.

import package::buffers::read::parameters;
import package::common::maths::{has, sides, towards};
import package::common::records::{Body, State};
import package::constants::{PLANE, REPEATING, TICK};

fn repeats(body: Body) -> bool {
    return body.outer_radius <= parameters.repeating_radius && !has(body.flags, PLANE);
}

// The same, from the flags of a body's AABB or of a pair.
fn is_repeating(flags: u32) -> bool {
    return (flags & (REPEATING | PLANE)) == REPEATING;
}

fn periods() -> vec3<f32> {
    return vec3<f32>(parameters.period_ticks) * TICK + parameters.period_offset;
}

fn whole_periods_in(way: vec3<f32>) -> vec3<f32> {
    return round(way * parameters.inverse_periods) * periods();
}

// The shortest of the ways that differ from this one by whole periods.
fn shortest(way: vec3<f32>) -> vec3<f32> {
    return way - whole_periods_in(way);
}

// As `towards`, and if `wraps` to the point's nearest image.
fn towards_nearest(state: State, ticks: vec3<i32>, offset: vec3<f32>, wraps: bool) -> vec3<f32> {
    let count = round(towards(state, ticks, offset) * select(vec3(0.0), parameters.inverse_periods, wraps));
    return vec3<f32>(ticks - state.ticks - vec3<i32>(count) * parameters.period_ticks) * TICK + ((offset - state.offset) - count * parameters.period_offset);
}

fn between_nearest(first: State, second: State, wraps: bool) -> vec3<f32> {
    return towards_nearest(second, first.ticks, first.offset, wraps);
}

fn above_low_sides(point: vec3<f32>) -> vec3<f32> {
    return point - (vec3<f32>(parameters.low_ticks) * TICK + parameters.low_offset);
}

// A bit for each axis along which a side lies within reach of a point.
fn sides_near(point: vec3<f32>, reach: vec3<f32>) -> u32 {
    let height = above_low_sides(point);
    return dot(vec3<u32>((min(height, periods() - height) < reach) & (parameters.inverse_periods > vec3(0.0))), vec3(1u, 2u, 4u));
}

// The way to a point's image beyond the far side, along each axis that has a bit.
fn shift_to_image(point: vec3<f32>, axes: u32) -> vec3<f32> {
    let has_bit = (vec3(axes) & vec3(1u, 2u, 4u)) != vec3(0u);
    return select(vec3(0.0), periods() * sides(0.5 * periods() - above_low_sides(point)), has_bit);
}

// The whole periods by which a body lies beyond the lower sides.
fn periods_beyond(state: State) -> vec3<f32> {
    return floor(-towards(state, parameters.low_ticks, parameters.low_offset) * parameters.inverse_periods);
}
