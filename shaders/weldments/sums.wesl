// A weldment's sums over its members, each in units that make a term about 1 at most.

import package::buffers::atomics::weldments;
import package::common::wide::{value_of, wide_of, with_carry};
import package::tuning::LOAD_ROUNDS;

// Where they start. About its origin: its mass, first moment, and inertia as `half_of` gives it; a momentum. For its welds'
// loads: the square of the residual that is let stand, that of each round, and the work of each round's direction.
const MASS = 0u;
const MOMENT = 1u;
const INERTIA = 4u;
const MOMENTUM = 10u;
const TOLERANCE = 16u;
const RESIDUALS = 17u;
const WORKS = RESIDUALS + LOAD_ROUNDS + 1u;

const MASS_UNIT = 0u;
const REACH_UNIT = 1u;
const FORCE_UNIT = 2u;

fn unit_of(weldment: u32, kind: u32) -> f32 {
    return max(bitcast<f32>(atomicLoad(&weldments[weldment].units[kind])), 1e-30);
}

fn offer_unit(weldment: u32, kind: u32, value: f32) {
    if value > unit_of(weldment, kind) {
        atomicMax(&weldments[weldment].units[kind], bitcast<u32>(value));
    }
}

// Squares need more bits after the point: 38, and otherwise 30.
fn one_in(sum: u32) -> f32 {
    return select(1073741824.0, 274877906944.0, sum >= TOLERANCE);
}

fn add_to(weldment: u32, sum: u32, term: f32) {
    let wide = wide_of(clamp(term * one_in(sum), -1e18, 1e18));
    if any(wide != vec2(0u)) {
        let high = with_carry(wide, atomicAdd(&weldments[weldment].sums[sum][0], wide.x));
        if high != 0u {
            atomicAdd(&weldments[weldment].sums[sum][1], high);
        }
    }
}

fn add_three_to(weldment: u32, sum: u32, terms: vec3<f32>) {
    add_to(weldment, sum, terms.x);
    add_to(weldment, sum + 1u, terms.y);
    add_to(weldment, sum + 2u, terms.z);
}

fn sum_of(weldment: u32, sum: u32) -> f32 {
    return value_of(vec2(atomicLoad(&weldments[weldment].sums[sum][0]), atomicLoad(&weldments[weldment].sums[sum][1]))) / one_in(sum);
}

fn three_of(weldment: u32, sum: u32) -> vec3<f32> {
    return vec3(sum_of(weldment, sum), sum_of(weldment, sum + 1u), sum_of(weldment, sum + 2u));
}

// Leaves it zero.
fn take_momentum(weldment: u32) -> mat2x3<f32> {
    let momentum = mat2x3(three_of(weldment, MOMENTUM), three_of(weldment, MOMENTUM + 3u));
    for (var sum = MOMENTUM; sum < MOMENTUM + 6u; sum++) {
        atomicStore(&weldments[weldment].sums[sum][0], 0u);
        atomicStore(&weldments[weldment].sums[sum][1], 0u);
    }
    return momentum;
}
