// What the kernels of the narrow phase share: the two bodies of a pair, and how they will move against each other.
// Contacts are speculative: they are made wherever a gap may close within the step.

import package::broadphase::travel::travel_of;
import package::buffers::read::{bodies, parameters, states};
import package::common::maths::{has, rotate, unrotate};
import package::common::periods::between_nearest;
import package::constants::{
    CAPSULE, CYLINDER, DYNAMIC, EXERTED, INACTIVE_GAP, IN_ARTICULATION, PLANE, REPEATING, SLEEPING, SPHERE, STATIC,
};
import package::effort::needs::effort_of;
import package::effort::pace::{level_in, pace, take_level};
import package::narrowphase::records::PiecePair;
import package::shapes::solid::{Solid, solid_of};
import package::shapes::time_of_impact::{PairKind, meeting};
import package::tuning::{AHEAD, SKIN, WHIP};

struct Approach {
    sorted_indices: vec2<u32>,
    slots: vec2<u32>,
    first: Solid,
    second: Solid,
    // From the second body's centre to the first's.
    between: vec3<f32>,
    // The length that tolerances are fractions of.
    size: f32,
    // The first body's path less the second's, in `AHEAD` steps.
    drift: vec3<f32>,
    // The gap that the two could close in any direction, and their travel beyond that.
    margin: f32,
    along: vec3<f32>,
    // The part of the margin that is for turning.
    turning: f32,
    feature: u32,
    // `EXERTED`, if its contacts are.
    traits: u32,
    is_second_dynamic: bool,
    is_articulated: bool,
}

// Everything is worked out in the pair's own order, so that it cannot depend on which body found the other.
fn approach_in_order(pair: PiecePair) -> Approach {
    var approach: Approach;
    approach.sorted_indices = pair.sorted_indices;
    approach.slots = pair.slots;
    approach.feature = pair.feature;
    approach.is_second_dynamic = has(pair.flags, DYNAMIC | SLEEPING);
    approach.is_articulated = has(pair.flags, IN_ARTICULATION);
    let first = bodies[pair.slots.x];
    let second = bodies[pair.slots.y];
    let first_state = states[approach.slots.x];
    let second_state = states[approach.slots.y];
    let effort = max(effort_of(first_state), effort_of(second_state));
    take_level(max(level_in(effort), parameters.least_level));
    approach.traits = select(EXERTED, 0u, effort == parameters.substeps);
    let first_travel = travel_of(first, first_state);
    let second_travel = travel_of(second, second_state);
    approach.first = solid_of(first);
    approach.second = solid_of(second);
    approach.between = between_nearest(first_state, second_state, has(pair.flags, REPEATING));
    approach.size = first.size;
    approach.drift = (first_state.linear - second_state.linear) * (pace.time_step * AHEAD);
    approach.turning = first_travel.turning + second_travel.turning;
    approach.margin = SKIN * approach.size + first_travel.around + second_travel.around + approach.turning + min(parameters.bridge_reach, approach.size);
    @if(!BALLS) if has(second.flags, PLANE) && !has(second.flags, STATIC) {
        // A plane has no outer radius: how far its turning reaches depends on where it is touched.
        let radius = length(approach.between) + first.outer_radius;
        approach.margin += length(states[approach.slots.y].angular) * pace.time_step * radius;
    }
    approach.along = first_travel.along - second_travel.along;
    return approach;
}

// The widest gap along `normal`, at the start of the step, that could close during it.
fn reach_along(approach: Approach, normal: vec3<f32>) -> f32 {
    return approach.margin + max(0.0, -dot(normal, approach.along));
}

// Whether a gap would stay open through the step, if nothing turned the bodies aside.
fn stays_apart(approach: Approach, normal: vec3<f32>, gap: f32) -> bool {
    return gap + min(dot(normal, approach.drift), 0.0) - approach.turning > INACTIVE_GAP * approach.size;
}

// How much wider the gaps of a manifold's other points may be. A blow at the first can swing them round.
fn whip_along(approach: Approach, normal: vec3<f32>) -> f32 {
    return WHIP * max(0.0, -dot(normal, approach.drift));
}

// Whether the first body may rock on the second. The least turn then moves their contact far.
fn is_on_dome(approach: Approach) -> bool {
    return has(approach.second.flags, SPHERE | CAPSULE | CYLINDER) && approach.second.half_extents.x > bodies[approach.slots.x].outer_radius;
}

// A ball against the body in `slot`. A contact is a plane that the ball may not cross during the step. That of the
// present nearest points would deflect a fast ball that was going to miss, so it is taken where they meet or pass.
// Gives the normal, towards the ball, and the gap at that time.
fn ball_touch(radius: f32, solid: Solid, slot: u32, start: vec3<f32>, path: vec3<f32>, seed: u32) -> PairKind {
    var rotation = vec4(0.0, 0.0, 0.0, 1.0);
    if !has(solid.flags, SPHERE) {
        rotation = states[slot].rotation;
    }
    let found = meeting(solid, unrotate(rotation, start), unrotate(rotation, path), radius);
    var normal = rotate(rotation, found.surface.xyz);
    if has(solid.flags, SPHERE) && length(start) < 1e-6 * radius {
        // Directions differ from seed to seed, so that a crowd at one point spreads in three dimensions.
        normal = normalize(vec3<f32>((vec3(seed * 0x9e3779b9u) >> vec3(22u, 12u, 2u)) & vec3(1023u)) - 511.5);
    }
    return PairKind(vec4(normal, found.surface.w - radius), found.time);
}

// A difference of slots is the same wherever a group of bodies sits among others.
fn seed_of(approach: Approach) -> u32 {
    return max(approach.slots.x, approach.slots.y) - min(approach.slots.x, approach.slots.y);
}
