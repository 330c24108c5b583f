// A manifold of up to four points, as `solver/contacts/iterate.wesl` takes it. Its rows are solved one after another.

import package::articulations::drives::are_kin;
import package::buffers::read::{adjacencies, iteration, solver_bodies};
import package::common::manifolds::{friction_of, manifold_index, traits_at, wide_manifold_index};
import package::common::maths::{has, limited, sum, within};
import package::common::wrenches::{Roll, roll_of};
import package::constants::{ARTICULATED, HAS_MOBILITY, NONE, POINT_CONTACT, RESISTS_ROLLING};
import package::effort::extra::number_among_all;
import package::effort::pace::pace;
import package::narrowphase::records::{Manifold, Points};
import package::solver::contact_law::{allowed_push, allowed_pushes, friction_limit, rolling_limit};
import package::solver::contacts::effective_mass::{
    InverseEffectiveMass, Rates, articulated_k, is_immovable, lasting_k, point_ks, point_rows, stiffest_of,
};
import package::solver::contacts::normal_rows::TAKEN_ROLLING;
import package::solver::contacts::pressure::{Pressure, carried_to, friction_at, friction_from, pressure_of};
import package::solver::contacts::rows::{Rows, keep, manifold_in_substep};
import package::solver::contacts::wrench::{add_roll, total_of};
import package::tuning::{LIMIT_RECOVERY, NO_LIMIT, ROW_PASSES};

// What stays the same through an iteration's passes.
struct Problem {
    // K with the contact's softness.
    stiffness: InverseEffectiveMass,
    at: Points,
    bias: vec4<f32>,
    // The points' inverse stiffnesses, and those of sliding and twisting.
    steps: vec4<f32>,
    friction_steps: vec2<f32>,
    // Turns an impulse into a speed, whose square is sure to be in range.
    unit: f32,
    friction: f32,
    // The tilting rates that the load explains.
    yielding: vec2<f32>,
    // The push and the tilting torques of the points before the iteration.
    start: vec3<f32>,
    // The most that each point can pull with.
    holds: vec4<f32>,
}

// The points' impulses, and those of friction.
struct Solution {
    normal: vec4<f32>,
    friction: vec3<f32>,
}

var<private> solution: Solution;
// What is left to remove from each rate, but for what the points have changed in this iteration.
var<private> remaining: Rates;
// The change in their push and tilting torques.
var<private> pushed: vec3<f32>;
var<private> roll: Roll;
// Its friction, as forces at the centre of pressure.
var<private> forces: vec3<f32>;
// How far that slips, from 0 to 1.
var<private> slips: f32;

fn apply_friction(stiffness: InverseEffectiveMass, change: vec3<f32>) {
    remaining.normal += stiffness.mixed * change;
    remaining.friction += stiffness.friction * change;
}

fn normal_rates(stiffness: InverseEffectiveMass) -> vec3<f32> {
    return remaining.normal + stiffness.normal * pushed;
}

fn friction_rates(stiffness: InverseEffectiveMass) -> vec3<f32> {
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

fn is_within(impulse: vec3<f32>, limit: f32, unit: f32) -> bool {
    return dot(impulse * unit, impulse * unit) <= (limit * unit) * (limit * unit);
}

// Sliding and twisting share one limit. While they slip, friction moves with the centre of pressure, and one step length
// serves all three rows, so that the impulse opposes the motion in every direction.
fn solve_friction(problem: Problem, pressure: Pressure) {
    let stiffness = problem.stiffness;
    let push = sum(solution.normal + problem.holds);
    let limit = friction_limit(problem.friction, push);
    let rates = friction_rates(stiffness);
    var found = friction_at(pressure, solution.friction - rates * problem.friction_steps.xxy);
    // The step for sticking gives way to that for slipping over the last quarter of the limit, so as not to jump.
    slips = clamp(4.0 * length(found * problem.unit) / max(limit * problem.unit, 1e-20) - 3.0, 1.0 - pressure.breadth, 1.0);
    if slips > 0.0 {
        let block = stiffness.friction;
        let arms = pressure.arms;
        let coupling = block[2].xy + arms.xy * block[2].z;
        let diagonal = vec2(block[0].x, block[1].y) + arms.xy * (block[2].xy + coupling);
        let shear = block[0].y + arms.x * block[2].y + arms.y * coupling.x;
        let step = 1.0 / max(stiffest_of(diagonal.x, diagonal.y, shear), block[2].z * arms.z * arms.z);
        let moved = rates + block[2] * (dot(arms, forces) - solution.friction.z);
        let slipping = forces - step * (vec3(moved.xy, 0.0) + arms * moved.z);
        let slipped = within(slipping, slipping * problem.unit, limit * problem.unit);
        found = select(slipped, mix(found, slipped, slips), slips < 1.0);
    }
    forces = found;
    let next = friction_from(pressure, found);
    apply_friction(stiffness, next - solution.friction);
    solution.friction = next;

    @if(ROLLING || IN_ARTICULATIONS) if TAKEN_ROLLING != 0u || roll.lever > 0.0 {
        // The rolling torque tilts and twists as the others do, but does not give way.
        let tilts = stiffness.normal;
        let steps = vec2(1.0 / stiffest_of(tilts[1].y, tilts[2].z, tilts[1].z), problem.friction_steps.y);
        let spins = vec3(normal_rates(stiffness).yz - problem.yielding, friction_rates(stiffness).z);
        let most = rolling_limit(roll.lever, push);
        var torque = roll.torque - spins * steps.xxy;
        if !is_within(torque, most, tilts[1].y) {
            let slipping = roll.torque - spins * min(steps.x, steps.y);
            torque = within(slipping, slipping * tilts[1].y, most * tilts[1].y);
        }
        remaining.normal += tilts * vec3(0.0, torque.xy - roll.torque.xy);
        remaining.friction += vec3(0.0, torque.xy - roll.torque.xy) * stiffness.mixed;
        apply_friction(stiffness, vec3(0.0, 0.0, torque.z - roll.torque.z));
        roll.torque = torque;
    }
}

// Goes `weight` times as far as the rows have, and back within the limits with the push unchanged. Were the weight on the
// residuals, a point that it lifts would raise the others' push, and pry a grip open. `ends` are the friction before and after, as
// `carried_to` takes it: in slipping, each twist is about its own centre of pressure, or a sliding body would be given one.
fn stride(problem: Problem, start: Solution, ends: mat2x4<f32>, torque: vec3<f32>, weight: f32, size: f32) {
    let wanted = (solution.normal + problem.holds) + (weight - 1.0) * (solution.normal - start.normal);
    let push = max(sum(wanted), 0.0);
    let pressed = max(wanted, vec4(0.0)) * (push / max(sum(max(wanted, vec4(0.0))), 1e-37));
    let pressure = pressure_of(problem.at, pressed, problem.holds, size);
    let before = carried_to(pressure, ends[0]);
    let sticking = friction_at(pressure, start.friction + weight * (solution.friction - start.friction));
    let friction = mix(sticking, before + weight * (carried_to(pressure, ends[1]) - before), max(slips, 1.0 - pressure.breadth));
    let allowed = within(friction, friction * problem.unit, friction_limit(problem.friction, push) * problem.unit);
    solution = Solution(pressed - problem.holds, friction_from(pressure, allowed));
    @if(ROLLING || IN_ARTICULATIONS) {
        roll.torque = limited(torque + weight * (roll.torque - torque), rolling_limit(roll.lever, push));
    }
}

// The weights make up for mass splitting. With none, they would only magnify what the passes have left.
fn is_alone(manifold: Manifold) -> bool {
    @if(IN_ARTICULATIONS) return false;
    @else return max(solver_bodies[manifold.first].mass.contacts, solver_bodies[manifold.second].mass.contacts) <= 1.0;
}

fn index_of(number: u32) -> u32 {
    @if(IN_ARTICULATIONS || ROLLING) let index = manifold_in_substep(number, manifold_index(number_among_all(number)));
    @else let index = manifold_in_substep(number, wide_manifold_index(number_among_all(number)));
    @if(IN_ARTICULATIONS) let telling = vec2(ARTICULATED);
    @elif(ROLLING) let telling = vec2(ARTICULATED | RESISTS_ROLLING, RESISTS_ROLLING);
    @else let telling = vec2(ARTICULATED | RESISTS_ROLLING | POINT_CONTACT, 0u);
    return select(NONE, index, index != NONE && (traits_at(index) & telling.x) == telling.y);
}

fn k_of(rows: Rows) -> InverseEffectiveMass {
    @if(IN_ARTICULATIONS) return articulated_k(rows.manifold, solver_bodies[rows.manifold.first], solver_bodies[rows.manifold.second]);
    @else return lasting_k(rows.manifold, solver_bodies[rows.manifold.first], solver_bodies[rows.manifold.second]);
}

// The normal rate and the tilting rates by which the contact gives under its load.
fn yield_of(rows: Rows, k: InverseEffectiveMass) -> vec3<f32> {
    return pace.compliance * (k.normal * total_of(rows.at, rows.pushes));
}

fn loads_of(rows: Rows, k: InverseEffectiveMass) -> vec4<f32> {
    return yield_of(rows, k) * point_rows(rows.at);
}

// The loads that its points keep, and the greatest with which they push their way out. Joints may hold bodies inside each other, which
// the friction of a hard push would jam. So those that cannot give way keep and push nothing, and two links of one articulation push
// only with the force that would part the lighter by its size in the time of recovery.
fn relief_of(contact: Rows, k: InverseEffectiveMass) -> mat2x4<f32> {
    let pair = contact.normal.sorted_indices;
    if is_immovable(contact.manifold, contact.at, k) {
        return mat2x4<f32>();
    }
    let mass = 1.0 / max(solver_bodies[pair.x].mass.inverse_mass, solver_bodies[pair.y].mass.inverse_mass);
    let recovery = min(pace.recovery, LIMIT_RECOVERY);
    let gentle = point_ks(k, contact.at) * (pace.compliance * mass * contact.normal.size * recovery * recovery * pace.substep);
    return mat2x4(loads_of(contact, k), select(vec4(NO_LIMIT), gentle, are_kin(pair)));
}

fn solve(index: u32, contact: Rows, k: InverseEffectiveMass, biases: vec4<f32>, holds: vec4<f32>) {
    let at = contact.at;
    let friction = friction_of(index);
    let rows = point_rows(at);
    let start = total_of(at, contact.pushes);
    let load = yield_of(contact, k);
    let stiffness = InverseEffectiveMass(k.normal * (1.0 + pace.compliance), k.friction, k.mixed);
    // One point takes the iteration's weight on its residual, as a ball does.
    let is_wide = any((at.u != vec4(0.0)) | (at.v != vec4(0.0)));
    let weight = select(iteration.weight, 1.0, is_wide);
    let bias = biases * weight;
    solution = Solution(contact.pushes, friction.impulses);
    remaining = Rates(weight * (contact.rates.normal + load), weight * (contact.rates.friction + vec3(contact.conveying, 0.0)));

    // The points that push are first moved together. Taken only in turn, they would tip a body that lands flat.
    let residuals = remaining.normal * rows + bias;
    let pushing = vec4<f32>((solution.normal > 0.0 - holds) | (residuals < vec4(0.0)));
    let together = total_of(at, pushing);
    solution.normal = allowed_pushes(solution.normal - pushing * (dot(pushing, residuals) / max(dot(together, stiffness.normal * together), 1e-37)), holds);
    pushed = total_of(at, solution.normal) - start;

    @if(ROLLING || IN_ARTICULATIONS) if has(contact.manifold.traits, RESISTS_ROLLING) {
        roll = roll_of(contact.normal.number);
    }
    let torque = roll.torque;
    let columns = stiffness.normal * rows;
    let steps = 1.0 / vec4(dot(rows[0], columns[0]), dot(rows[1], columns[1]), dot(rows[2], columns[2]), dot(rows[3], columns[3]));
    let block = stiffness.friction;
    let friction_steps = 1.0 / vec2(stiffest_of(block[0].x, block[1].y, block[0].y), block[2].z);
    let problem = Problem(stiffness, at, bias, steps, friction_steps, block[0].x, friction.coefficient, weight * load.yz, start, holds);
    // The passes are written out, so that no driver keeps the loop.
    const_assert ROW_PASSES == 2u;
    // Points that answered friction's torque would fight those on the far side of what a link grips.
    @if(IN_ARTICULATIONS) let may_grip = is_wide && has(adjacencies[contact.manifold.first].flags | adjacencies[contact.manifold.second].flags, HAS_MOBILITY);
    @else let may_grip = false;
    let size = contact.normal.size;
    let pressed = max(contact.pushes + holds, vec4(0.0));
    let earlier = pressure_of(at, pressed, holds, size);
    let before = vec4(friction_at(earlier, solution.friction), earlier.arms.z);
    solve_points(problem);
    // A little of the earlier push keeps the centre from jumping as the push vanishes.
    let pressure = pressure_of(at, solution.normal + holds + pressed / 16.0, holds, size);
    forces = carried_to(pressure, before);
    if !may_grip {
        solve_friction(problem, pressure);
    }
    solve_points(problem);
    solve_friction(problem, pressure);
    @if(!FIRST) stride(problem, Solution(contact.pushes, friction.impulses), mat2x4(before, vec4(forces, pressure.arms.z)), torque, select(1.0, iteration.weight, is_wide && !is_alone(contact.manifold)), size);
    keep(index, contact, biases, solution.normal, solution.friction);
    @if(ROLLING || IN_ARTICULATIONS) if has(contact.manifold.traits, RESISTS_ROLLING) {
        add_roll(index, contact.manifold.normal, roll);
    }
}
