// Small helpers for vectors and rotations.

import package::common::records::{Packed, State};
import package::constants::{LOCKED, TICK};
import package::effort::pace::pace;
import package::solver::records::Mass;

fn has(flags: u32, bits: u32) -> bool {
    return (flags & bits) != 0u;
}

// The world's axes that a body with these flags cannot turn about.
fn locks_of(flags: u32) -> vec3<bool> {
    return (vec3(flags) & (LOCKED * vec3(1u, 2u, 4u))) != vec3(0u);
}

fn packed(value: vec3<f32>) -> Packed {
    return Packed(value.x, value.y, value.z);
}

fn unpacked(value: Packed) -> vec3<f32> {
    return vec3(value.x, value.y, value.z);
}

fn side(value: f32) -> f32 {
    return select(1.0, -1.0, value < 0.0);
}

fn sides(value: vec3<f32>) -> vec3<f32> {
    return select(vec3(1.0), vec3(-1.0), value < vec3(0.0));
}

fn least(value: vec3<f32>) -> f32 {
    return min(value.x, min(value.y, value.z));
}

fn greatest(value: vec3<f32>) -> f32 {
    return max(value.x, max(value.y, value.z));
}

fn least_of_four(value: vec4<f32>) -> f32 {
    return min(least(value.xyz), value.w);
}

fn greatest_of_four(value: vec4<f32>) -> f32 {
    return max(greatest(value.xyz), value.w);
}

fn sum(value: vec4<f32>) -> f32 {
    return (value.x + value.y) + (value.z + value.w);
}

// The unit vector of the first of the greatest components.
fn greatest_axis(value: vec3<f32>) -> vec3<f32> {
    let y_or_z = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), value.y >= value.z);
    return select(y_or_z, vec3(1.0, 0.0, 0.0), value.x >= max(value.y, value.z));
}

// Whether each part is a number, and smaller than `limit`. Drivers may assume that no sum gives a NaN, and drop a test
// of one. So this looks at bits, and is to be trusted only with values straight from memory.
fn is_below(value: vec3<f32>, limit: f32) -> bool {
    return all((bitcast<vec3<u32>>(value) & vec3(0x7fffffffu)) < vec3(bitcast<u32>(limit)));
}

// As `is_below`, for a speed, a length or an angle: its square is then finite too.
fn is_sound(value: vec3<f32>) -> bool {
    return is_below(value, 1e18);
}

// As `is_below`, for an impulse over a substep: its force is then finite.
fn is_sound_impulse(impulse: vec3<f32>) -> bool {
    return is_below(impulse, 1e38 * min(pace.substep, 1.0));
}

// `length`, for impulses, whose squares can leave the range of f32.
fn magnitude(value: vec3<f32>) -> f32 {
    let scale = max(greatest(abs(value)), 1e-30);
    return scale * length(value / scale);
}

// Shortens `value` to `limit` if it is longer.
fn limited(value: vec3<f32>, limit: f32) -> vec3<f32> {
    return value * min(1.0, limit / max(magnitude(value), 1e-30));
}

// As `limited`, at less cost, where the length that counts is that of `measure`, whose square is in range.
fn within(value: vec3<f32>, measure: vec3<f32>, limit: f32) -> vec3<f32> {
    return value * min(1.0, limit * inverseSqrt(max(dot(measure, measure), 1e-37)));
}

fn rotate(rotation: vec4<f32>, value: vec3<f32>) -> vec3<f32> {
    let twice = 2.0 * cross(rotation.xyz, value);
    return value + rotation.w * twice + cross(rotation.xyz, twice);
}

fn conjugate(rotation: vec4<f32>) -> vec4<f32> {
    return vec4(-rotation.xyz, rotation.w);
}

fn unrotate(rotation: vec4<f32>, value: vec3<f32>) -> vec3<f32> {
    return rotate(conjugate(rotation), value);
}

fn compose(outer: vec4<f32>, inner: vec4<f32>) -> vec4<f32> {
    let axis = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4(axis, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}

fn axes_of(rotation: vec4<f32>) -> mat3x3<f32> {
    let twice = 2.0 * rotation.xyz;
    let squares = twice * rotation.xyz;
    let products = twice.yzx * rotation.zxy;
    let turns = twice * rotation.w;
    return mat3x3(
        vec3(1.0 - (squares.y + squares.z), products.z + turns.z, products.y - turns.y),
        vec3(products.z - turns.z, 1.0 - (squares.z + squares.x), products.x + turns.x),
        vec3(products.y + turns.y, products.x - turns.x, 1.0 - (squares.x + squares.y)),
    );
}

// The quaternion of a rotation vector. WGSL's own sine and cosine are good to 11 bits only, so these are Taylor's.
fn quaternion_of(turn: vec3<f32>) -> vec4<f32> {
    let angle = length(turn);
    let whole_turns = round(angle * 0.15915494);
    let kept = select(1.0, 1.0 - whole_turns * 6.2831853 / max(angle, 1.0), whole_turns > 0.0);
    let half_turn = 0.5 * kept * turn;
    let x = min(dot(half_turn, half_turn), 2.5);
    let sine = 1.0 - x * (1.0 / 6.0 - x * (1.0 / 120.0 - x * (1.0 / 5040.0 - x * (1.0 / 362880.0 - x / 39916800.0))));
    let cosine = 1.0 - x * (0.5 - x * (1.0 / 24.0 - x * (1.0 / 720.0 - x * (1.0 / 40320.0 - x / 3628800.0))));
    return vec4(half_turn * sine, cosine);
}

// Two tangents and the normal, as columns (Duff and others, 2017).
fn basis_of(normal: vec3<f32>) -> mat3x3<f32> {
    let flip = side(normal.z);
    let scale = -1.0 / (flip + normal.z);
    let shear = normal.x * normal.y * scale;
    return mat3x3(
        vec3(1.0 + flip * normal.x * normal.x * scale, flip * shear, -flip * normal.x),
        vec3(shear, flip + normal.y * normal.y * scale, -normal.y),
        normal,
    );
}

fn position_of(state: State) -> vec3<f32> {
    return vec3<f32>(state.ticks) * TICK + state.offset;
}

// From a body's centre to a point.
fn towards(state: State, ticks: vec3<i32>, offset: vec3<f32>) -> vec3<f32> {
    return vec3<f32>(ticks - state.ticks) * TICK + (offset - state.offset);
}

// From the second body's centre to the first's, as precise far from the origin as near it.
fn between(first: State, second: State) -> vec3<f32> {
    return vec3<f32>(first.ticks - second.ticks) * TICK + (first.offset - second.offset);
}

fn shift_state(state: ptr<function, State>, way: vec3<f32>) {
    let offset = (*state).offset + way;
    let carried = round(offset / TICK);
    (*state).ticks += vec3<i32>(carried);
    (*state).offset = offset - carried * TICK;
}

fn inverse_inertia_of(mass: Mass) -> mat3x3<f32> {
    return mat3x3(
        vec3(mass.diagonal.x, mass.products.z, mass.products.y),
        vec3(mass.products.z, mass.diagonal.y, mass.products.x),
        vec3(mass.products.y, mass.products.x, mass.diagonal.z),
    );
}

fn median(value: vec3<f32>) -> f32 {
    return max(min(value.x, value.y), min(max(value.x, value.y), value.z));
}

// The part of a vector that lies across a unit vector.
fn across(value: vec3<f32>, unit: vec3<f32>) -> vec3<f32> {
    return value - unit * dot(value, unit);
}

fn unit_or(value: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    let size = length(value);
    return select(fallback, value / max(size, 1e-15), size > 1e-15);
}

// The angle from the x axis to a point, good to f32's last bits, which WGSL's own `atan2` need not be.
fn angle_of(x: f32, y: f32) -> f32 {
    var point = vec2(abs(x), y) / max(length(vec2(x, y)), 1e-30);
    point = normalize(point + vec2(1.0, 0.0));
    point = normalize(point + vec2(1.0, 0.0));
    let tangent = point.y / (1.0 + point.x);
    let square = tangent * tangent;
    let angle = 8.0 * tangent * (1.0 - square * (1.0 / 3.0 - square * (0.2 - square * (1.0 / 7.0 - square / 9.0))));
    return select(angle, side(y) * 3.14159265 - angle, x < 0.0);
}

// By its bits, as some drivers take what is no number to differ from nothing.
fn is_zero(value: vec3<f32>) -> bool {
    return all((bitcast<vec3<u32>>(value) << vec3(1u)) == vec3(0u));
}

// As its unit normal and its distance.
fn line_through(start: vec2<f32>, end: vec2<f32>) -> vec3<f32> {
    let normal = vec2(start.y - end.y, end.x - start.x) / max(distance(start, end), 1e-20);
    return vec3(normal, -dot(normal, start));
}

// The upper halves of two floats that are not negative, which keep their range and 8 of their digits.
fn packed_halves(values: vec2<f32>) -> u32 {
    let halves = (min(bitcast<vec2<u32>>(values) & vec2(0x7fffffffu), vec2(0x7f000000u)) + 0x8000u) >> vec2(16u);
    return halves.x | (halves.y << 16u);
}

fn halves_in(word: u32) -> vec2<f32> {
    return bitcast<vec2<f32>>(vec2(word << 16u, word & 0xffff0000u));
}
